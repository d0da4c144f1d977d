//! Any messages from either side give the same bytes, in both directions, whether the server's come
//! whole or one byte at a time.
//!
//! Each line is one step. `>` is a message from the client and `<` one from the server: its type,
//! and its body with `~` for NUL. `!` is raw bytes from the server. `=` lets a mock server answer
//! all that it has been sent, and `?` only its first round. `#` makes the mock fail: the next byte
//! counts the messages until then, and the one after it picks the error.
#![no_main]

#[allow(dead_code)]
#[path = "../../tests/support/mock.rs"]
mod mock;

use pg_parameterize::RelayConfig;

const FAULTS: [&str; 6] = ["0A000", "22P02", "26000", "53200", "57014", "40P01"];

/// What the server and the client got. `None` after a protocol error.
fn play(script: &[u8], server_chunk: usize) -> Option<(Vec<u8>, Vec<u8>)> {
    let config = RelayConfig::default().capacity(2).max_bytes(1024).eager(script.len() % 4 > 0);
    let mut rig = mock::Rig::new(config, usize::MAX);
    for line in script.split(|&byte| byte == b'\n') {
        let body = line.iter().skip(2).map(|&byte| if byte == b'~' { 0 } else { byte });
        let body = Vec::from_iter(body);
        // How the client's bytes arrive may change whether they look like a pipeline.
        rig.chunk = if line.starts_with(b">") { usize::MAX } else { server_chunk };
        match *line {
            [b'>', kind, ..] => rig.send(&mock::message(kind, &body)).ok()?,
            [b'<', kind, ..] => rig.receive(&mock::message(kind, &body)).ok()?,
            [b'!', ..] => rig.receive(&body).ok()?,
            [b'=', ..] => rig.settle().ok()?,
            [b'?', ..] => {
                let replies = rig.next_replies();
                rig.receive(&replies).ok()?;
            }
            [b'#', after, which, ..] => {
                rig.mock.fault =
                    Some((usize::from(after % 48), FAULTS[usize::from(which) % FAULTS.len()]));
            }
            _ => {}
        }
    }
    Some((mock::without_names(&rig.to_server), rig.to_client))
}

libfuzzer_sys::fuzz_target!(|script: &[u8]| assert_eq!(play(script, usize::MAX), play(script, 1)));
