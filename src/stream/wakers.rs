//! Lets a reading task and a writing task both wait on either direction of one socket.
//!
//! A socket remembers one waker for each direction, but a read may have to write a fallback, and a
//! write may have to wait for a reply. So the socket is only ever given a waker that wakes both.

use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Wake, Waker};

#[derive(Clone, Copy)]
pub(super) enum Side {
    Reader,
    Writer,
}

/// The task that is waiting on each side, if any.
#[derive(Default)]
pub(super) struct Wakers(Mutex<[Option<Waker>; 2]>);

impl Wakers {
    /// Returns the waker that was there.
    pub fn replace(&self, side: Side, waker: Option<Waker>) -> Option<Waker> {
        let mut wakers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut wakers[side as usize], waker)
    }

    pub fn wake_other(&self, side: Side) {
        self.wake_side(match side {
            Side::Reader => Side::Writer,
            Side::Writer => Side::Reader,
        });
    }

    fn wake_side(&self, side: Side) {
        if let Some(waker) = self.replace(side, None) {
            waker.wake();
        }
    }
}

impl Wake for Wakers {
    fn wake(self: Arc<Self>) {
        self.wake_side(Side::Reader);
        self.wake_side(Side::Writer);
    }
}
