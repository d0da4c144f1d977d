//! Keeps recursion off the end of the caller's stack, so that results never depend on its size.

use crate::Error;

const RED_ZONE: usize = 48 << 10;
const SEGMENT: usize = 1 << 20;

/// Runs one level of a recursion, on a new stack segment if this one is nearly full.
#[inline]
pub(crate) fn recurse<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(RED_ZONE, SEGMENT, level)
}

/// Runs C code, which cannot move to a new segment half-way, with at least `bytes` of stack.
pub(crate) fn with_room<R>(
    bytes: usize,
    work: impl FnOnce() -> Result<R, Error>,
) -> Result<R, Error> {
    let size = bytes.saturating_add(RED_ZONE);
    if stacker::remaining_stack().is_some_and(|left| left >= size) {
        return work();
    }
    // stacker panics if it cannot map the segment, so ask the allocator for as much first.
    let mut probe = Vec::<u8>::new();
    probe.try_reserve_exact(size).map_err(|_| Error::out_of_memory())?;
    drop(std::hint::black_box(probe));
    stacker::grow(size, work)
}
