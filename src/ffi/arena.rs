//! A PostgreSQL memory context that belongs to no thread.

use std::ffi::c_int;
use std::ptr::NonNull;

use super::sys;
use crate::Error;

unsafe extern "C" {
    safe fn pgp_arena_new(context_tag: sys::NodeTag) -> sys::MemoryContext;
}

/// Frees all that was allocated in it when dropped, and nothing before. Not `Sync`: allocating changes it.
pub(crate) struct Arena(NonNull<sys::MemoryContextData>);

// SAFETY: the context has no parent and is never on a per-thread free list, so no thread-local state refers to it
// between calls.
unsafe impl Send for Arena {}

impl Arena {
    pub fn new() -> Result<Arena, Error> {
        NonNull::new(pgp_arena_new(sys::T_AllocSetContext)).map(Arena).ok_or_else(Error::out_of_memory)
    }

    pub(super) fn context(&self) -> sys::MemoryContext {
        self.0.as_ptr()
    }

    /// Zeroed memory, aligned for any node.
    pub fn allocate(&self, size: usize) -> Result<NonNull<u8>, Error> {
        const LARGEST: usize = (1 << 30) - 1;
        if size > LARGEST {
            return Err(Error::out_of_memory());
        }
        let flags = (sys::MCXT_ALLOC_ZERO | sys::MCXT_ALLOC_NO_OOM) as c_int;
        // SAFETY: the context is live and not shared between threads. The call cannot longjmp: the size is one
        // that PostgreSQL accepts, and NO_OOM turns a failure into NULL.
        let memory = unsafe { sys::MemoryContextAllocExtended(self.context(), size, flags) };
        NonNull::new(memory.cast()).ok_or_else(Error::out_of_memory)
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        // SAFETY: we own the context, and it is only ever current during a shim call. Deleting raises no error.
        unsafe { sys::MemoryContextDelete(self.context()) }
    }
}
