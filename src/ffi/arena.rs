//! The memory that a tree is built in. `libpg_query/arena.c` has the allocator.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use crate::Error;

unsafe extern "C" {
    #[link_name = symbol!("pgp_arena_new")]
    safe fn pgp_arena_new() -> *mut c_void;
    #[link_name = symbol!("pgp_arena_allocate")]
    fn pgp_arena_allocate(arena: *mut c_void, size: usize) -> *mut u8;
    #[link_name = symbol!("pgp_arena_clear")]
    fn pgp_arena_clear(arena: *mut c_void);
    #[link_name = symbol!("pgp_arena_delete")]
    fn pgp_arena_delete(arena: *mut c_void);
}

/// The C arena, which is deleted when this is dropped.
struct Owned(NonNull<c_void>);

// SAFETY: the arena is plain memory from malloc, and no thread uses a pointer to it between calls.
unsafe impl Send for Owned {}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: we own the arena, and no call is using it. Deleting raises no error.
        unsafe { pgp_arena_delete(self.0.as_ptr()) }
    }
}

thread_local! {
    /// An empty arena of 8 KiB. Reusing it makes a short parse a few percent faster.
    static SPARE: Cell<Option<Owned>> = const { Cell::new(None) };
}

/// Frees all that was allocated in it when dropped, and nothing before. Not `Sync`: allocating
/// changes it.
pub(crate) struct Arena(ManuallyDrop<Owned>);

impl Arena {
    pub fn new() -> Result<Arena, Error> {
        let create = || NonNull::new(pgp_arena_new()).map(Owned);
        let owned = SPARE.try_with(Cell::take).ok().flatten().or_else(create);
        owned.map(|owned| Arena(ManuallyDrop::new(owned))).ok_or_else(Error::out_of_memory)
    }

    pub(super) fn as_ptr(&self) -> *mut c_void {
        self.0.0.as_ptr()
    }

    /// Zeroed memory, aligned for any node.
    pub fn allocate(&self, size: usize) -> Result<NonNull<u8>, Error> {
        // SAFETY: the arena is live and not shared between threads. The call raises no error.
        let memory = unsafe { pgp_arena_allocate(self.as_ptr(), size) };
        let memory = NonNull::new(memory).ok_or_else(Error::out_of_memory)?;
        // SAFETY: the allocation has that size.
        unsafe { memory.write_bytes(0, size) };
        Ok(memory)
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        // SAFETY: nothing borrows from the arena any more, clearing raises no error, and the field
        // is not used again.
        let owned = unsafe {
            pgp_arena_clear(self.as_ptr());
            ManuallyDrop::take(&mut self.0)
        };
        // While the thread is ending there is no slot, and the arena is deleted instead.
        let _ = SPARE.try_with(|spare| spare.set(Some(owned)));
    }
}
