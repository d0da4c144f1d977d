//! What the relays of a process share: settings, counters and the list of statements.

use std::ffi::c_char;

use pg_parameterize::{Reason, RelayGroup, StatementReport, StatementState};

use crate::error::{Error, guard};
use crate::owned::{self, Store};
use crate::{arguments, settings};

/// The settings, counters and verdicts that relays share. Make one for the process.
pub struct Group(pub(crate) RelayGroup);

/// How many queries were sent as they came for one reason.
#[repr(C)]
pub struct ReasonCount {
    /// The reason's name, such as "cold".
    pub reason: *const c_char,
    /// The number of queries.
    pub runs: u64,
}

/// A group's counters at one moment.
#[repr(C)]
pub struct Stats {
    /// Queries that ran as prepared statements.
    pub prepared_runs: u64,
    /// Queries sent as they came, fallbacks included.
    pub simple_runs: u64,
    /// Statements that the server has prepared.
    pub prepares: u64,
    /// Queries sent as they came after an attempt to bind them.
    pub fallbacks: u64,
    /// The server's time that prepared runs have saved, in seconds.
    pub saved_seconds: f64,
    /// The server's time that preparing has cost, in seconds.
    pub spent_seconds: f64,
    /// The length of `reasons`.
    pub reason_count: usize,
    /// The simple runs, for each reason that has occurred.
    pub reasons: *const ReasonCount,
}

/// One statement that has repeated. It holds no values.
#[repr(C)]
pub struct Report {
    /// Its text, with `$n` for every value.
    pub text: *const c_char,
    /// Its fingerprint, which the setting `forbid` takes.
    pub fingerprint: u64,
    /// "warming", "prepared" or "simple". More may be added.
    pub state: *const c_char,
    /// NULL, or the name of the reason for which it stays simple.
    pub reason: *const c_char,
    /// How often it was sent as it came.
    pub simple_runs: u64,
    /// How often it ran as a prepared statement.
    pub prepared_runs: u64,
    /// The server's time that its prepared runs have saved, in seconds.
    pub saved_seconds: f64,
    /// The server's time that preparing it has cost, in seconds.
    pub spent_seconds: f64,
}

/// A group's statements, with the most runs first.
#[repr(C)]
pub struct Reports {
    /// The length of `items`.
    pub count: usize,
    /// A pointer to each.
    pub items: *const *const Report,
}

/// Makes a group. Free it with pgparam_group_free.
///
/// `settings` is NULL, or any of these with spaces between them. The values shown are the defaults.
/// `forbid` takes fingerprints with commas between them.
///
///     capacity=512 max_server_bytes=16777216 max_query_bytes=24576 observe=off eager=off forbid=
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_group_new(
    settings: *const c_char,
    group: *mut *mut Group,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let group = arguments::new(group, "group")?;
        let config = settings::read(settings, settings::group_setting)?;
        *group = Box::into_raw(Box::new(Group(RelayGroup::new(config))));
        Ok(())
    })
}

/// Replaces all the settings, which each relay follows from its next query on. One that is left out
/// returns to its default. It makes nothing to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_group_reconfigure(
    group: *const Group,
    settings: *const c_char,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let config = settings::read(settings, settings::group_setting)?;
        arguments::object(group, "group")?.0.reconfigure(config);
        Ok(())
    })
}

/// Frees a group. Its relays stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_group_free(group: *mut Group) {
    // SAFETY: by the header's contract it is NULL or came from `pgparam_group_new`.
    unsafe { owned::free_box(group) }
}

/// Gives the counters of all the group's relays together. Free them with pgparam_stats_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_group_stats(
    group: *const Group,
    stats: *mut *mut Stats,
) -> *mut Error {
    guard(|| {
        // SAFETY: the pointers meet the header's contract.
        let (stats, group) =
            unsafe { (arguments::new(stats, "stats")?, arguments::object(group, "group")?) };
        let (counters, mut store) = (group.0.stats(), Store::default());
        let count =
            |(reason, runs): (Reason, u64)| ReasonCount { reason: store.text(reason.name()), runs };
        let reasons = Vec::from_iter(counters.reasons().map(count));
        let view = Stats {
            prepared_runs: counters.prepared_runs(),
            simple_runs: counters.simple_runs(),
            prepares: counters.prepares(),
            fallbacks: counters.fallbacks(),
            saved_seconds: counters.saved_time().as_secs_f64(),
            spent_seconds: counters.spent_time().as_secs_f64(),
            reason_count: reasons.len(),
            reasons: store.array(reasons),
        };
        *stats = owned::give(view, store);
        Ok(())
    })
}

/// Frees counters, with their reasons.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_stats_free(stats: *mut Stats) {
    // SAFETY: by the header's contract it is NULL or came from `pgparam_group_stats`.
    unsafe { owned::free::<_, Store>(stats) }
}

/// Lists the statements that have repeated. The first listing of each parses it, so call this away
/// from the threads that relay queries. Free the list with pgparam_reports_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_group_statements(
    group: *const Group,
    reports: *mut *mut Reports,
) -> *mut Error {
    guard(|| {
        // SAFETY: the pointers meet the header's contract.
        let (reports, group) =
            unsafe { (arguments::new(reports, "reports")?, arguments::object(group, "group")?) };
        let (statements, mut store) = (group.0.statements(), Store::default());
        let items = statements.iter().map(|statement| report(statement, &mut store)).collect();
        let view = Reports { count: statements.len(), items: store.array(items) };
        *reports = owned::give(view, store);
        Ok(())
    })
}

fn report(statement: &StatementReport, store: &mut Store) -> *const Report {
    let state = match statement.state() {
        StatementState::Warming => "warming",
        StatementState::Prepared => "prepared",
        _ => "simple",
    };
    let report = Report {
        text: store.text(statement.text()),
        fingerprint: statement.fingerprint().value(),
        state: store.text(state),
        reason: store.optional_text(statement.reason().map(Reason::name)),
        simple_runs: statement.simple_runs(),
        prepared_runs: statement.prepared_runs(),
        saved_seconds: statement.saved_time().as_secs_f64(),
        spent_seconds: statement.spent_time().as_secs_f64(),
    };
    store.array(vec![report])
}

/// Frees a list, with its reports and their strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_reports_free(reports: *mut Reports) {
    // SAFETY: by the header's contract it is NULL or came from `pgparam_group_statements`.
    unsafe { owned::free::<_, Store>(reports) }
}
