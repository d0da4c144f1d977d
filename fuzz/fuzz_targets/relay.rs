//! Any messages from either side give the same output and outcome whole as they do byte by byte.
//!
//! Each line is one message: `>` from the client or anything else from the server, then its type
//! and its body with `~` for NUL. A line that starts with `!` is raw bytes from the server.
#![no_main]

use std::time::Instant;

use pg_parameterize::{
    Dialect, Literals, Relay, RelayConfig, RelayGroup, Rewriter, RewriterConfig, Scratch,
};

/// How many bytes the server got, since names are random, and what the client got. `None` after a
/// protocol error.
fn play(script: &[u8], chunk: usize) -> Option<(usize, Vec<u8>)> {
    let rewriter = Rewriter::new(RewriterConfig::default().literals(Literals::All).max_shapes(8));
    let group = RelayGroup::new(RelayConfig::default().hot_after(1).capacity(2).max_bytes(1024));
    let (mut relay, mut scratch, now) =
        (Relay::after_startup(&group, Dialect::default()), Scratch::default(), Instant::now());
    let (mut unsent, mut to_server, mut to_client) = (Vec::new(), Vec::new(), Vec::new());
    for line in script.split(|&byte| byte == b'\n') {
        let [side, kind, body @ ..] = line else { continue };
        let body = Vec::from_iter(body.iter().map(|&byte| if byte == b'~' { 0 } else { byte }));
        let length = (body.len() as u32 + 4).to_be_bytes();
        let message = [&[*kind][..], if *side == b'!' { &[][..] } else { &length }, &body].concat();
        for bytes in message.chunks(chunk) {
            match side {
                b'>' => unsent.extend_from_slice(bytes),
                _ => relay
                    .receive(bytes, &mut to_server, |bytes| to_client.extend_from_slice(bytes))
                    .ok()?,
            }
            if *side == b'>' {
                unsent.drain(
                    ..relay.send(&unsent, &rewriter, &mut scratch, now, &mut to_server).ok()?,
                );
            }
        }
        unsent.drain(..relay.send(&unsent, &rewriter, &mut scratch, now, &mut to_server).ok()?);
    }
    // A message that is cut short may have been passed on in part, or not yet.
    Some((to_server.len(), if relay.is_ready() { to_client } else { Vec::new() }))
}

libfuzzer_sys::fuzz_target!(|script: &[u8]| assert_eq!(play(script, usize::MAX), play(script, 1)));
