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
use tracing::warn;

use super::log::Throttle;
use super::pages;

const DEFAULT_MAX_CLIENTS: usize = 10_000;
/// The places beyond those of the clients, if descriptors allow. This bounds newcomers' memory.
const MOST_SPARE_PLACES: usize = 4_096;
/// For the standard streams, listeners, signals, files, name look-ups and the health check.
const OTHER_DESCRIPTORS: usize = 32;
const DESCRIPTORS_PER_THREAD: usize = 4;

pub struct Admission {
    descriptors: usize,
    /// As many as the descriptors allow.
    most_places: usize,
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
    logins: u64,
    peak_clients: usize,
    max_clients: usize,
    /// Both free and taken.
    places: usize,
    refused: u64,
    dropped: u64,
}

pub struct Counts {
    pub clients: usize,
    /// All the clients that there have been.
    pub logins: u64,
    /// The most that there have been at once.
    pub peak_clients: usize,
    pub max_clients: usize,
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
        let descriptors = limit.min(u32::MAX.into()) as usize;
        let admission = Admission {
            descriptors,
            most_places: descriptors.saturating_sub(reserved) / 2,
            places: Arc::new(Semaphore::new(0)),
            state: Mutex::default(),
            refusal_warnings: Throttle::default(),
        };
        admission.set_max_clients(max_clients)?;
        Ok(Arc::new(admission))
    }

    /// A lower limit drops no client, and takes no place away.
    pub fn set_max_clients(&self, wanted: Option<NonZeroU32>) -> io::Result<()> {
        let most_clients = self.most_places - self.most_places.div_ceil(8);
        let max_clients = match wanted {
            Some(wanted) => wanted.get() as usize,
            None => most_clients.clamp(1, DEFAULT_MAX_CLIENTS),
        };
        if max_clients > most_clients {
            return Err(io::Error::other(format!(
                "the limit of {} open files allows only {most_clients} clients; \
                 raise it with ulimit -Hn, or lower --max-clients or --threads",
                self.descriptors
            )));
        }
        let mut state = self.state();
        let places = self.most_places.min(max_clients + MOST_SPARE_PLACES).max(state.places);
        self.places.add_permits(places - state.places);
        (state.max_clients, state.places) = (max_clients, places);
        Ok(())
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
        let state = self.state();
        state.clients >= state.max_clients
    }

    /// Returns what to tell the client.
    pub fn record_refusal(&self) -> String {
        let mut state = self.state();
        state.refused += 1;
        let limit = state.max_clients;
        if self.refusal_warnings.allows() {
            warn!("refusing clients, since the limit of {limit} has been reached");
        }
        format!("sorry, too many clients already: the proxy's limit is {limit}")
    }

    pub fn counts(&self) -> Counts {
        let state = self.state();
        Counts {
            clients: state.clients,
            logins: state.logins,
            peak_clients: state.peak_clients,
            max_clients: state.max_clients,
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
        self.is_client =
            state.clients < state.max_clients && state.newcomers.remove(&self.number).is_some();
        if self.is_client {
            state.clients += 1;
            state.logins += 1;
            state.peak_clients = state.peak_clients.max(state.clients);
        }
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
