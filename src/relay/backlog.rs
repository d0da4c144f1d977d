//! Follows the traffic that passes through untouched, to know when the server has answered all of
//! it.

use std::collections::VecDeque;

/// The types of the client's messages that the server has yet to answer, oldest first.
pub(super) struct Backlog {
    waiting: VecDeque<u8>,
    /// Extended-protocol messages have been sent with no Sync after them.
    unsynced: bool,
    /// After an error the server discards everything up to the next Sync.
    discarding: bool,
    /// During COPY FROM STDIN the server ignores Sync.
    copying: bool,
    /// From the last ReadyForQuery: `I` for idle, `T` in a transaction block, `E` in a failed one.
    pub status: u8,
}

const COPY_END: u8 = b'c';

fn is_extended(kind: u8) -> bool {
    matches!(kind, b'P' | b'B' | b'D' | b'E' | b'C')
}

impl Backlog {
    pub fn new(is_starting_up: bool) -> Backlog {
        // Start-up ends with a ReadyForQuery, as a Query does.
        let waiting = is_starting_up.then_some(b'Q').into_iter().collect();
        Backlog { waiting, unsynced: false, discarding: false, copying: false, status: b'I' }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && !self.unsynced && !self.discarding
    }

    pub fn client_sent(&mut self, kind: u8) {
        match kind {
            b'S' if self.copying => {}
            b'S' => {
                (self.unsynced, self.discarding) = (false, false);
                self.waiting.push_back(kind);
            }
            _ if self.discarding => {}
            b'c' | b'f' if self.copying => self.copying = false,
            b'c' | b'f' if !self.waiting.is_empty() => self.waiting.push_back(COPY_END),
            _ if is_extended(kind) || matches!(kind, b'Q' | b'F') => {
                self.unsynced = is_extended(kind);
                self.waiting.push_back(kind);
            }
            _ => {}
        }
    }

    pub fn server_sent(&mut self, kind: u8) {
        let Some(&oldest) = self.waiting.front() else { return };
        match (oldest, kind) {
            (b'P', b'1')
            | (b'B', b'2')
            | (b'C', b'3')
            | (b'D', b'T' | b'n')
            | (b'E', b'C' | b'I' | b's') => self.answered(1),
            (b'Q' | b'F' | b'S', b'Z') => self.answered(1),
            (_, b'E') if is_extended(oldest) => {
                let sync = self.waiting.iter().position(|&kind| kind == b'S');
                self.discarding = sync.is_none();
                self.answered(sync.unwrap_or(self.waiting.len()));
            }
            (_, b'G' | b'W') => self.copy_began(),
            _ => {}
        }
    }

    fn answered(&mut self, count: usize) {
        let stray = self.waiting.iter().skip(count).take_while(|&&kind| kind == COPY_END).count();
        self.waiting.drain(..count + stray);
        self.copying = false;
    }

    /// The client may have sent Syncs, and even the end of its data, before the server asked for
    /// any.
    fn copy_began(&mut self) {
        while let Some(&kind @ (b'S' | COPY_END)) = self.waiting.get(1) {
            self.waiting.remove(1);
            self.unsynced |= self.waiting.len() == 1 && is_extended(self.waiting[0]);
            if kind == COPY_END {
                return;
            }
        }
        self.copying = true;
    }
}
