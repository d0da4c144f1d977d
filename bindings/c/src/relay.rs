//! The relay for one server connection.

use std::ffi::c_char;
use std::sync::{Mutex, TryLockError};
use std::time::Instant;

use pg_parameterize::{Scratch, TransactionStatus};

use crate::error::{Error, Failure, guard};
use crate::group::Group;
use crate::statement::{Dialect, Rewriter, read_dialect};
use crate::{arguments, owned};

/// A buffer that has grown past this is not kept for the next call.
const KEPT: usize = 128 << 10;
/// This message says no more than a shutdown does, so a shutdown need not wait for it.
const TERMINATE: &[u8] = b"X\0\0\0\x04";

/// Runs a client's queries as prepared statements on one server connection, and turns the replies
/// back into what the client would have got. It does no I/O. Give it every byte in both directions,
/// in any chunks.
pub struct Relay(Mutex<Connection>);

/// What to write after one call, and where the relay stands. It belongs to the relay, and holds
/// until the next call on that relay. Do not pass its bytes back in.
#[repr(C)]
pub struct RelayState {
    /// Write these to the server.
    pub to_server: *const u8,
    /// How many there are.
    pub to_server_length: usize,
    /// Give these to the client.
    pub to_client: *const u8,
    /// How many there are.
    pub to_client_length: usize,
    /// How many of the client's bytes wait behind a prepared run. They are sent as its reply comes.
    /// To bound them, stop reading from the client while this is not 0.
    pub held_length: usize,
    /// Whether the server has answered everything that was sent.
    pub is_ready: bool,
    /// What the client was last told: 'I' for idle, 'T' in a transaction, 'E' in a failed one.
    pub transaction_status: c_char,
}

struct Connection {
    relay: pg_parameterize::Relay,
    rewriter: pg_parameterize::Rewriter,
    scratch: Scratch,
    held: Vec<u8>,
    to_server: Vec<u8>,
    to_client: Vec<u8>,
    state: Option<RelayState>,
    /// After bytes that are not the protocol, neither direction can be trusted.
    failure: Option<Failure>,
}

impl Connection {
    /// Takes bytes from either side, and returns the state that they lead to.
    fn exchange(&mut self, from_client: &[u8], from_server: &[u8]) -> Result<&RelayState, Failure> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        for buffer in [&mut self.to_server, &mut self.to_client] {
            buffer.clear();
            buffer.shrink_to(KEPT);
        }
        if let Err(error) = self.advance(from_client, from_server) {
            return Err(self.failure.insert(error.into()).clone());
        }
        let transaction_status = match self.relay.transaction_status() {
            TransactionStatus::Idle => b'I',
            TransactionStatus::InTransaction => b'T',
            _ => b'E',
        };
        Ok(self.state.insert(RelayState {
            to_server: self.to_server.as_ptr(),
            to_server_length: self.to_server.len(),
            to_client: self.to_client.as_ptr(),
            to_client_length: self.to_client.len(),
            held_length: self.held.len(),
            is_ready: self.held.is_empty() && self.relay.is_ready(),
            transaction_status: transaction_status as c_char,
        }))
    }

    fn advance(
        &mut self,
        from_client: &[u8],
        from_server: &[u8],
    ) -> Result<(), pg_parameterize::Error> {
        let Connection { relay, rewriter, scratch, held, to_server, to_client, .. } = self;
        let now = Instant::now();
        if !from_server.is_empty() {
            relay.receive_at(from_server, now, to_server, |bytes| to_client.extend(bytes))?;
        }
        held.extend(from_client);
        if !held.is_empty() {
            let taken = relay.send(held, rewriter, scratch, now, to_server)?;
            held.drain(..taken);
        }
        if held.is_empty() {
            held.shrink_to(KEPT);
        }
        Ok(())
    }
}

fn give(relay: pg_parameterize::Relay, rewriter: &Rewriter) -> *mut Relay {
    Box::into_raw(Box::new(Relay(Mutex::new(Connection {
        relay,
        rewriter: rewriter.cache.clone(),
        scratch: Scratch::default(),
        held: Vec::new(),
        to_server: Vec::new(),
        to_client: Vec::new(),
        state: None,
        failure: None,
    }))))
}

impl Relay {
    fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        match self.0.try_lock() {
            Ok(mut connection) => work(&mut connection),
            Err(TryLockError::WouldBlock) => {
                Err(Failure::argument("`relay` is in use on another thread".to_owned()))
            }
            Err(TryLockError::Poisoned(_)) => Err(Failure::internal("the relay failed earlier")),
        }
    }
}

/// Makes a relay for a connection whose start-up packet has just been sent. Authentication passes
/// through it, and TLS goes under it. Do not use one on a replication connection. Free it with
/// pgparam_relay_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_relay_new(
    group: *const Group,
    rewriter: *const Rewriter,
    relay: *mut *mut Relay,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let relay = arguments::new(relay, "relay")?;
        let group = &arguments::object(group, "group")?.0;
        *relay = give(pg_parameterize::Relay::new(group), arguments::object(rewriter, "rewriter")?);
        Ok(())
    })
}

/// Makes a relay for a connection that has logged in, is idle outside any transaction, and has
/// reported the settings in `dialect`. `backend_pid` is from its BackendKeyData, and lets the relay
/// notice a pooler behind it. Free it with pgparam_relay_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_relay_after_startup(
    group: *const Group,
    rewriter: *const Rewriter,
    dialect: *const Dialect,
    backend_pid: u32,
    relay: *mut *mut Relay,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let relay = arguments::new(relay, "relay")?;
        let group = &arguments::object(group, "group")?.0;
        let mut started = pg_parameterize::Relay::after_startup(group, read_dialect(dialect)?);
        started.set_backend_pid(backend_pid);
        *relay = give(started, arguments::object(rewriter, "rewriter")?);
        Ok(())
    })
}

/// Takes all these bytes from the client. Write out what `state` then holds, and do not free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_relay_send(
    relay: *mut Relay,
    from_client: *const u8,
    length: usize,
    state: *mut *const RelayState,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let state = arguments::result(state, "state", std::ptr::null())?;
        let bytes = arguments::array(from_client, length, "from_client")?;
        arguments::object(relay, "relay")?.with(|connection| {
            *state = connection.exchange(bytes, &[])?;
            Ok(())
        })
    })
}

/// Takes all these bytes from the server. Write out what `state` then holds, which may be bytes for
/// either side or for neither, and do not free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_relay_receive(
    relay: *mut Relay,
    from_server: *const u8,
    length: usize,
    state: *mut *const RelayState,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let state = arguments::result(state, "state", std::ptr::null())?;
        let bytes = arguments::array(from_server, length, "from_server")?;
        arguments::object(relay, "relay")?.with(|connection| {
            *state = connection.exchange(&[], bytes)?;
            Ok(())
        })
    })
}

/// Says that the client will send no more, and gives how long to wait before you shut down the
/// server's connection. With -1, receive more and call again: the relay may yet have to send the
/// client's query in another form. It makes nothing to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_relay_wind_down(
    relay: *mut Relay,
    milliseconds: *mut i64,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let milliseconds = arguments::result(milliseconds, "milliseconds", -1)?;
        arguments::object(relay, "relay")?.with(|connection| {
            if connection.held.is_empty() || connection.held == TERMINATE {
                let delay = connection.relay.wind_down();
                *milliseconds = delay.map_or(-1, |delay| delay.as_millis() as i64);
            }
            Ok(())
        })
    })
}

/// Frees a relay, with its state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_relay_free(relay: *mut Relay) {
    // SAFETY: by the header's contract it is NULL or came from `give`.
    unsafe { owned::free_box(relay) }
}
