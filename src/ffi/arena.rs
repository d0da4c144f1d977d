//! A PostgreSQL memory context that belongs to no thread.

use std::cell::Cell;
use std::ffi::c_int;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::sys;
use crate::Error;

unsafe extern "C" {
    #[link_name = symbol!("pgp_arena_new")]
    safe fn pgp_arena_new() -> sys::MemoryContext;
}

/// A memory context, deleted when dropped.
struct Context(NonNull<sys::MemoryContextData>);

// SAFETY: the context has no parent and is never on one of PostgreSQL's per-thread free lists, so
// no thread-local state refers to it between calls.
unsafe impl Send for Context {}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: we own the context, and it is only ever current during a shim call. Deleting
        // raises no error.
        unsafe { sys::MemoryContextDelete(self.0.as_ptr()) }
    }
}

thread_local! {
    /// An empty context of 8 KiB. Reusing it makes a short parse a few percent faster.
    static SPARE: Cell<Option<Context>> = const { Cell::new(None) };
}

/// Frees all that was allocated in it when dropped, and nothing before. Not `Sync`: allocating
/// changes it.
pub(crate) struct Arena(ManuallyDrop<Context>);

impl Arena {
    pub fn new() -> Result<Arena, Error> {
        let create = || NonNull::new(pgp_arena_new()).map(Context);
        let context = SPARE.try_with(Cell::take).ok().flatten().or_else(create);
        context.map(|context| Arena(ManuallyDrop::new(context))).ok_or_else(Error::out_of_memory)
    }

    pub(super) fn context(&self) -> sys::MemoryContext {
        self.0.0.as_ptr()
    }

    /// Zeroed memory, aligned for any node.
    pub fn allocate(&self, size: usize) -> Result<NonNull<u8>, Error> {
        const LARGEST: usize = (1 << 30) - 1;
        if size > LARGEST {
            return Err(Error::out_of_memory());
        }
        let flags = (sys::MCXT_ALLOC_ZERO | sys::MCXT_ALLOC_NO_OOM) as c_int;
        // SAFETY: the context is live and not shared between threads. The call cannot longjmp: the
        // size is one that PostgreSQL accepts, and NO_OOM turns a failure into NULL.
        let memory = unsafe { sys::MemoryContextAllocExtended(self.context(), size, flags) };
        NonNull::new(memory.cast()).ok_or_else(Error::out_of_memory)
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        // SAFETY: nothing borrows from the arena any more, resetting raises no error, and the field
        // is not used again.
        let context = unsafe {
            sys::MemoryContextReset(self.context());
            ManuallyDrop::take(&mut self.0)
        };
        // While the thread is ending there is no slot, and the context is dropped instead.
        let _ = SPARE.try_with(|spare| spare.set(Some(context)));
    }
}
