//! Who and where a session really is, as the server tells it.

use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::sql::{Answer, EQUALS};

#[derive(Clone, Copy)]
pub(crate) struct Identity {
    /// A hash of the server, the database, the role and the schemas that are searched. Sessions
    /// that agree on it get the same plans.
    pub scope: u64,
    /// A hash of the role, and of the settings that a guard can depend on but that the server does
    /// not report.
    pub settings: u64,
    pub backend_pid: u32,
    /// Whether our statements reach the server under their own names. Some poolers rename them.
    pub keeps_names: bool,
    pub is_standby: bool,
    /// `client_connection_check_interval`, or zero if the server does not look for lost clients.
    pub check_interval: Duration,
}

impl Identity {
    /// The query to send as the statement with the given name.
    pub fn question(own_name: &str) -> String {
        format!(
            "SELECT pg_catalog.concat_ws(' ', \
                 EXTRACT(epoch FROM pg_catalog.pg_postmaster_start_time()), \
                 pg_catalog.current_database(), CURRENT_USER, pg_catalog.current_schemas(false)), \
             pg_catalog.concat_ws(' ', CURRENT_USER, pg_catalog.current_setting('search_path'), \
                 pg_catalog.current_setting('timezone_abbreviations'), \
                 pg_catalog.current_setting('array_nulls'), \
                 pg_catalog.current_setting('transform_null_equals')), \
             pg_catalog.pg_backend_pid(), \
             EXISTS (SELECT FROM pg_catalog.pg_prepared_statement() \
                 WHERE name {EQUALS} '{own_name}'), \
             pg_catalog.pg_is_in_recovery(), \
             pg_catalog.current_setting('client_connection_check_interval')"
        )
    }

    pub fn read(answer: &Answer) -> Option<Identity> {
        let [scope, settings, pid, keeps_names, is_standby, interval] = answer.first()?.as_slice()
        else {
            return None;
        };
        Some(Identity {
            scope: xxh3_64(scope.as_bytes()),
            settings: xxh3_64(settings.as_bytes()),
            backend_pid: pid.parse().ok()?,
            keeps_names: keeps_names == "t",
            is_standby: is_standby == "t",
            check_interval: duration(interval)?,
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
