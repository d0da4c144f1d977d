//! Decides who gets in when there is not room for all.
//!
//! Every connection has a place, and there are as many places as the descriptor limit allows. A
//! connection is a newcomer until it has logged in, and a client after that. There are fewer
//! clients than places, so when the places run out there is always an old newcomer to drop.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

use super::log::{Throttle, log};
use super::pages;

const DEFAULT_MAX_CLIENTS: usize = 10_000;
/// The places beyond those of the clients, if descriptors allow. This bounds newcomers' memory.
const MOST_SPARE_PLACES: usize = 4_096;
/// For the standard streams, listeners, signals, files and name look-ups.
const OTHER_DESCRIPTORS: usize = 32;
const DESCRIPTORS_PER_THREAD: usize = 4;

pub struct Admission {
    pub max_clients: usize,
    places: Arc<Semaphore>,
    state: Mutex<State>,
    refusal_warnings: Throttle,
}

#[derive(Default)]
struct State {
    /// By order of arrival, each with the means to tell it to go.
    newcomers: BTreeMap<u64, Arc<Notify>>,
    arrivals: u64,
    clients: usize,
    refused: u64,
    dropped: u64,
}

pub struct Counts {
    pub clients: usize,
    pub newcomers: usize,
    /// Connections that were told that there are too many clients.
    pub refused: u64,
    /// Newcomers that were closed to make room.
    pub dropped: u64,
}

/// One connection's place. It must outlive the connection's sockets.
pub struct Place {
    admission: Arc<Admission>,
    number: u64,
    is_client: bool,
    /// Notified when this newcomer must go.
    pub eviction: Arc<Notify>,
    _permit: OwnedSemaphorePermit,
}

impl Admission {
    /// Raises the soft limit on descriptors as far as it goes, and shares them out.
    pub fn new(max_clients: Option<NonZeroU32>, threads: usize) -> io::Result<Arc<Admission>> {
        let limit = rlimit::increase_nofile_limit(u32::MAX.into()).map_err(|error| {
            io::Error::other(format!("cannot raise the limit on open files: {error}"))
        })?;
        let reserved =
            OTHER_DESCRIPTORS + pages::MOST_CONNECTIONS + DESCRIPTORS_PER_THREAD * threads;
        let most_places = (limit.min(u32::MAX.into()) as usize).saturating_sub(reserved) / 2;
        let most_clients = most_places - most_places.div_ceil(8);
        let max_clients = match max_clients {
            Some(wanted) => wanted.get() as usize,
            None => most_clients.clamp(1, DEFAULT_MAX_CLIENTS),
        };
        if max_clients > most_clients {
            return Err(io::Error::other(format!(
                "the limit of {limit} open files allows only {most_clients} clients; \
                 raise it with ulimit -Hn, or lower --max-clients or --threads"
            )));
        }
        Ok(Arc::new(Admission {
            max_clients,
            places: Arc::new(Semaphore::new(most_places.min(max_clients + MOST_SPARE_PLACES))),
            state: Mutex::default(),
            refusal_warnings: Throttle::default(),
        }))
    }

    /// Finds a place for a new connection. If none is free, the oldest newcomer gives up its own.
    pub async fn enter(self: &Arc<Admission>) -> Place {
        if self.places.available_permits() == 0 {
            let mut state = self.state();
            if let Some((_, eviction)) = state.newcomers.pop_first() {
                eviction.notify_one();
                state.dropped += 1;
            }
        }
        let permit = self.places.clone().acquire_owned().await.expect("it is never closed");
        let eviction = Arc::new(Notify::new());
        let mut state = self.state();
        state.arrivals += 1;
        let number = state.arrivals;
        state.newcomers.insert(number, eviction.clone());
        Place { admission: self.clone(), number, is_client: false, eviction, _permit: permit }
    }

    pub fn is_full(&self) -> bool {
        self.state().clients >= self.max_clients
    }

    pub fn record_refusal(&self) {
        self.state().refused += 1;
        if self.refusal_warnings.allows() {
            log!("refusing clients, since the limit of {} has been reached", self.max_clients);
        }
    }

    pub fn counts(&self) -> Counts {
        let state = self.state();
        Counts {
            clients: state.clients,
            newcomers: state.newcomers.len(),
            refused: state.refused,
            dropped: state.dropped,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Place {
    /// Makes the newcomer a client, unless there are too many or it has been told to go.
    pub fn admit(&mut self) -> bool {
        let mut state = self.admission.state();
        self.is_client = state.clients < self.admission.max_clients
            && state.newcomers.remove(&self.number).is_some();
        state.clients += usize::from(self.is_client);
        self.is_client
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut state = self.admission.state();
        state.newcomers.remove(&self.number);
        state.clients -= usize::from(self.is_client);
    }
}
