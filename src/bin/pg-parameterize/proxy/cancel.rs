//! Sends a cancel request to the server that has its session. The upstream's name may have several
//! addresses, or another by now, and SIGHUP may have changed the upstream itself.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::upstream::{Server, Upstream};

/// A process ID and a secret, as BackendKeyData and a cancel request both hold them.
type Key = Arc<[u8]>;

#[derive(Default)]
pub struct Routes(Mutex<HashMap<Key, Route>>);

#[derive(Clone)]
struct Route {
    upstream: Arc<Upstream>,
    /// `None` for a Unix socket.
    peer: Option<SocketAddr>,
}

/// A session's route, which is forgotten when this is dropped.
pub struct Registration<'a> {
    routes: &'a Routes,
    key: Key,
}

impl Routes {
    pub fn register(
        &self,
        key: &[u8],
        upstream: Arc<Upstream>,
        peer: Option<SocketAddr>,
    ) -> Registration<'_> {
        let key = Key::from(key);
        self.table().insert(key.clone(), Route { upstream, peer });
        Registration { routes: self, key }
    }

    /// A key that is not known here may be that of another proxy's client, behind one load
    /// balancer. It goes where a new session would.
    pub async fn connect(&self, key: &[u8], current: &Upstream) -> io::Result<Server> {
        let route = self.table().get(key).cloned();
        match route {
            None => current.connect().await,
            // The certificates may have been renewed since the session began.
            Some(route) if route.upstream.address == current.address => {
                current.connect_to(route.peer).await
            }
            Some(route) => route.upstream.connect_to(route.peer).await,
        }
    }

    fn table(&self) -> MutexGuard<'_, HashMap<Key, Route>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        self.routes.table().remove(&self.key);
    }
}
