//! The log, which is standard error.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

macro_rules! log {
    ($($arguments:tt)*) => {
        $crate::proxy::log::write_line(format_args!($($arguments)*))
    };
}
pub(super) use log;

/// The line is formatted first, so that it takes one write. A closed log does not stop the proxy.
pub fn write_line(line: std::fmt::Arguments<'_>) {
    let _ = io::stderr().write_all(format!("pg-parameterize: {line}\n").as_bytes());
}

/// Keeps a line that every connection may cause from flooding the log.
#[derive(Default)]
pub struct Throttle {
    latest: Mutex<Option<Instant>>,
}

impl Throttle {
    /// It says yes at most once a minute.
    pub fn allows(&self) -> bool {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = latest.is_none_or(|time| time.elapsed() >= Duration::from_secs(60));
        if is_due {
            *latest = Some(Instant::now());
        }
        is_due
    }
}
