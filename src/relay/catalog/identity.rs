//! Who and where a session really is, as the server tells it.

use std::sync::Arc;
use std::time::Duration;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Answer;

pub(crate) struct Identity {
    /// A hash of the server and the database.
    pub database: u64,
    /// A hash of that, the role, the schemas and the settings. Sessions that agree on it read a text
    /// alike and get the same plans.
    pub scope: u64,
    /// The schemas that are searched, in order, with those that the path only implies.
    pub schemas: Vec<String>,
    /// The values of the planner's settings, and of a few like them, which no other check covers.
    pub tuning: Arc<str>,
    pub puts_the_day_first: bool,
    /// The session has told the server to plan every run afresh.
    pub forces_custom_plans: bool,
    /// Whether a transaction reads one snapshot throughout: by default, and as it was asked.
    pub keeps_snapshots: bool,
    pub has_kept_snapshot: bool,
    /// `client_connection_check_interval`, or zero if the server does not look for lost clients.
    pub check_interval: Duration,
    pub backend_pid: u32,
    pub is_standby: bool,
    /// Such as 180001.
    pub version: u32,
}

impl Identity {
    /// Reads the answer to [`Fixed::Session`](super::Fixed::Session).
    pub fn read(answer: &Answer) -> Option<Identity> {
        let (shared, own) = answer.first()?.split_at_checked(7)?;
        let [database, schemas, _, tuning, date_style, plan_mode, default_isolation] = shared
        else {
            return None;
        };
        let [isolation, check_interval, pid, is_standby, version] = own else { return None };
        Some(Identity {
            database: xxh3_64(database.as_bytes()),
            scope: shared.iter().fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash)),
            schemas: schemas.split('\t').map(str::to_owned).collect(),
            tuning: tuning.as_str().into(),
            puts_the_day_first: date_style.ends_with("DMY"),
            forces_custom_plans: plan_mode == "force_custom_plan",
            keeps_snapshots: !default_isolation.starts_with("read"),
            has_kept_snapshot: !isolation.starts_with("read"),
            check_interval: duration(check_interval)?,
            backend_pid: pid.parse().ok()?,
            is_standby: is_standby == "t",
            version: version.parse().ok()?,
        })
    }
}

/// Reads a setting such as `250ms` or `2min`.
fn duration(setting: &str) -> Option<Duration> {
    let digits = setting.trim_end_matches(char::is_alphabetic);
    let milliseconds = match &setting[digits.len()..] {
        "" | "ms" => 1,
        "s" => 1_000,
        "min" => 60_000,
        "h" => 3_600_000,
        "d" => 86_400_000,
        _ => return None,
    };
    Some(Duration::from_millis(u64::from(digits.parse::<u32>().ok()?) * milliseconds))
}
