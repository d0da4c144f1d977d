//! The log, which is standard error. A thread of its own writes it, so that a reader that stalls
//! costs lines and never holds up a query.

use std::io::{self, Write};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tracing::level_filters::LevelFilter;
use tracing::warn;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Registry, fmt, reload};

use super::options::{LogFormat, LogLevel};

/// How many lines may wait to be written.
const MOST_WAITING: usize = 1_024;
/// How long the last lines have to get out.
const FLUSH_TIME: Duration = Duration::from_secs(1);

pub struct Log {
    queue: Arc<Queue>,
    level: reload::Handle<LevelFilter, Registry>,
}

/// tracing-appender has such a queue, but when it is full at exit it prints to standard output,
/// which is often the same stalled pipe.
struct Queue {
    lines: SyncSender<Vec<u8>>,
    unwritten: AtomicU64,
    dropped: AtomicU64,
}

impl Log {
    /// Takes all of the process's `tracing` events from now on.
    pub fn start(level: LogLevel, format: LogFormat) -> io::Result<Log> {
        let (lines, receiver) = sync_channel(MOST_WAITING);
        let queue = Arc::new(Queue { lines, unwritten: 0.into(), dropped: 0.into() });
        let (filter, level) = reload::Layer::new(filter_of(level));
        let layer = fmt::layer().with_target(false).with_writer(queue.clone());
        let layer = match format {
            LogFormat::Text => layer.boxed(),
            LogFormat::Json => layer.json().flatten_event(true).boxed(),
        };
        tracing_subscriber::registry().with(filter).with(layer).init();
        let writer = queue.clone();
        thread::Builder::new().name("log".to_owned()).spawn(move || writer.write_out(receiver))?;
        Ok(Log { queue, level })
    }

    pub fn set_level(&self, level: LogLevel) {
        // It fails only if the subscriber has been dropped, and a global one never is.
        let _ = self.level.reload(filter_of(level));
    }

    pub fn dropped_lines(&self) -> u64 {
        self.queue.dropped.load(SeqCst)
    }

    /// Waits a short while for the lines so far to be written.
    pub fn flush(&self) {
        let start = Instant::now();
        while self.queue.unwritten.load(SeqCst) > 0 && start.elapsed() < FLUSH_TIME {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

fn filter_of(level: LogLevel) -> LevelFilter {
    match level {
        LogLevel::Error => LevelFilter::ERROR,
        LogLevel::Warn => LevelFilter::WARN,
        LogLevel::Info => LevelFilter::INFO,
        LogLevel::Debug => LevelFilter::DEBUG,
    }
}

impl Queue {
    fn write_out(&self, lines: Receiver<Vec<u8>>) {
        let mut reported = 0;
        for line in lines {
            if io::stderr().write_all(&line).is_err() {
                self.dropped.fetch_add(1, SeqCst);
            } else if let dropped = self.dropped.load(SeqCst)
                && dropped > reported
                && self.unwritten.load(SeqCst) == 1
            {
                warn!("{} lines were dropped while the log was not being read", dropped - reported);
                reported = dropped;
            }
            self.unwritten.fetch_sub(1, SeqCst);
        }
    }
}

/// The subscriber writes each line with one call.
impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.unwritten.fetch_add(1, SeqCst);
        if self.lines.try_send(line.to_vec()).is_err() {
            self.unwritten.fetch_sub(1, SeqCst);
            self.dropped.fetch_add(1, SeqCst);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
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
