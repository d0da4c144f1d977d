//! What becomes of the bytes in each direction, from a connection's first byte on. It does no I/O.

use std::sync::Once;
use std::time::Instant;

use super::buffer::Buffer;
use super::warn_once;
use crate::{Error, Relay, Rewriter, Scratch};

const PROTOCOL_MAJOR: u32 = 3;
pub(super) const SSL_REQUEST: u32 = 80_877_103;
const GSS_REQUEST: u32 = 80_877_104;
/// The server's own limit.
const LONGEST_PACKET: usize = 10_000;
/// The first byte of a TLS handshake.
const TLS_HANDSHAKE: u8 = 0x16;
const TERMINATE: &[u8] = b"X\0\0\0\x04";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// The host's next bytes are a packet with no type byte.
    Opening,
    /// The host has asked for encryption, and the server's answer is its next byte.
    Negotiating,
    /// The start-up packet has been sent, and everything goes through the relay.
    Relaying,
    /// Everything passes unchanged. The connection is encrypted above us, or is for a cancel
    /// request or for replication, or began with bytes that the server will refuse.
    Transparent,
}

pub(super) struct Filter {
    pub stage: Stage,
    pub relay: Relay,
    rewriter: Rewriter,
    scratch: Scratch,
    /// What the host has written and the relay has not yet taken.
    pub from_host: Buffer,
    pub to_server: Buffer,
    pub to_host: Buffer,
}

impl Filter {
    pub fn new(stage: Stage, relay: Relay, rewriter: &Rewriter) -> Filter {
        Filter {
            stage,
            relay,
            rewriter: rewriter.clone(),
            scratch: Scratch::default(),
            from_host: Buffer::default(),
            to_server: Buffer::default(),
            to_host: Buffer::default(),
        }
    }

    /// Whether nothing more of the host's can be sent until the server has replied.
    pub fn awaits_server(&self) -> bool {
        self.stage == Stage::Negotiating || self.relay.is_busy()
    }

    /// Whether `from_host` holds anything that a shutdown must wait for. A Terminate says no more
    /// than the shutdown does, and half of a start-up packet will never be completed.
    pub fn has_more_to_say(&self) -> bool {
        let unsent = self.from_host.bytes();
        !unsent.is_empty() && unsent != TERMINATE && self.stage != Stage::Opening
    }

    /// Moves as much as it can from `from_host` to `to_server`.
    pub fn send(&mut self) -> Result<(), Error> {
        while !self.from_host.is_empty() {
            let (bytes, to_server) = (self.from_host.bytes(), self.to_server.tail());
            let taken = match self.stage {
                Stage::Opening => {
                    let Some((length, next)) = first_packet(bytes) else { break };
                    if bytes[0] == TLS_HANDSHAKE {
                        warn_of_encryption();
                    }
                    to_server.extend_from_slice(&bytes[..length]);
                    self.stage = next;
                    length
                }
                Stage::Negotiating => 0,
                Stage::Relaying => {
                    let now = Instant::now();
                    self.relay.send(bytes, &self.rewriter, &mut self.scratch, now, to_server)?
                }
                Stage::Transparent => {
                    to_server.extend_from_slice(bytes);
                    bytes.len()
                }
            };
            if taken == 0 {
                break;
            }
            self.from_host.consume(taken);
        }
        Ok(())
    }

    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let to_host = self.to_host.tail();
        match self.stage {
            Stage::Relaying => {
                let pass = |reply: &[u8]| to_host.extend_from_slice(reply);
                return self.relay.receive_at(bytes, Instant::now(), self.to_server.tail(), pass);
            }
            Stage::Negotiating if bytes == b"N" => self.stage = Stage::Opening,
            Stage::Negotiating if matches!(bytes, [b'S' | b'G', ..]) => {
                warn_of_encryption();
                self.stage = Stage::Transparent;
            }
            // The server is refusing the connection, or it was passing unchanged already.
            Stage::Opening | Stage::Negotiating | Stage::Transparent => {
                self.stage = Stage::Transparent;
            }
        }
        to_host.extend_from_slice(bytes);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.from_host.is_empty() && self.to_server.is_empty() && self.to_host.is_empty()
    }

    pub fn shrink_if_at_rest(&mut self) {
        if self.stage == Stage::Transparent || self.relay.is_ready() {
            self.from_host.shrink_if_empty();
            self.to_server.shrink_if_empty();
            self.to_host.shrink_if_empty();
        }
    }
}

fn warn_of_encryption() {
    static ONCE: Once = Once::new();
    let warning = "a connection is encrypted above its RelayStream, so nothing on it is prepared. \
        Wrap the encrypted stream instead, or use RelayConnector with tokio-postgres.";
    warn_once(&ONCE, warning);
}

/// How many bytes to send, and the stage that follows them. `None` if the packet is incomplete.
fn first_packet(bytes: &[u8]) -> Option<(usize, Stage)> {
    let length = u32::from_be_bytes(*bytes.first_chunk()?) as usize;
    // A direct TLS handshake reads as a huge length.
    if !(8..=LONGEST_PACKET).contains(&length) {
        return Some((bytes.len(), Stage::Transparent));
    }
    let (code, settings) = bytes.get(4..length)?.split_first_chunk()?;
    let next = match u32::from_be_bytes(*code) {
        SSL_REQUEST | GSS_REQUEST => Stage::Negotiating,
        code if code >> 16 == PROTOCOL_MAJOR && !asks_for_replication(settings) => Stage::Relaying,
        _ => Stage::Transparent,
    };
    Some((length, next))
}

/// The last value counts. The server takes "of", "off", "0" and any start of "false" or "no".
fn asks_for_replication(settings: &[u8]) -> bool {
    let words = Vec::from_iter(settings.split(|&byte| byte == 0));
    let Some(pair) = words.chunks_exact(2).rfind(|pair| pair[0] == b"replication") else {
        return false;
    };
    let value = pair[1].to_ascii_lowercase();
    let is_off = matches!(&value[..], b"of" | b"off" | b"0");
    !(is_off || b"false".starts_with(&value) || b"no".starts_with(&value))
}
