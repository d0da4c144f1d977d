//! The threads that relay queries. Each has a runtime of its own, so one system call finds a
//! client's bytes and the same thread deals with them, with no other thread to wake.

use std::future::pending;
use std::{io, thread};

use tokio::runtime::{Builder, Handle};

/// More would seldom be busy, and each holds file descriptors that clients could have.
const MOST_BY_DEFAULT: usize = 16;

pub struct Workers(Vec<Handle>);

impl Workers {
    /// One for each core. With fewer, cheap queries queue for the proxy while backends on the same
    /// machine go idle, and waking those again costs the server more.
    pub fn usual_count() -> usize {
        thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_BY_DEFAULT))
    }

    /// The threads run until the process exits.
    pub fn start(count: usize) -> io::Result<Workers> {
        let start_one = |_| {
            let runtime = Builder::new_current_thread().enable_all().build()?;
            let handle = runtime.handle().clone();
            let builder = thread::Builder::new().name("relay".to_owned());
            builder.spawn(move || runtime.block_on(pending::<()>()))?;
            Ok(handle)
        };
        let handles: io::Result<_> = (0..count).map(start_one).collect();
        handles
            .map(Workers)
            .map_err(|error| io::Error::other(format!("cannot start {count} threads: {error}")))
    }

    /// Gives a session to the thread that has the fewest.
    pub fn spawn(&self, session: impl Future<Output = ()> + Send + 'static) {
        if let Some(worker) = self.0.iter().min_by_key(|one| one.metrics().num_alive_tasks()) {
            worker.spawn(session);
        }
    }
}
