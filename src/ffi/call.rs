//! The shim's entry points.

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::{mem, ptr};

use super::{Arena, sys};
use crate::{Dialect, Error, ErrorKind, stack};

/// Mirrors `Call` in the shim.
#[repr(C)]
struct Call {
    arena: sys::MemoryContext,
    reserve: sys::MemoryContext,
    error: *mut sys::ErrorData,
    stack_kib: c_int,
    standard_strings: bool,
}

unsafe extern "C" {
    #[link_name = symbol!("pgp_parse")]
    fn pgp_parse(
        call: &mut Call,
        sql: *const u8,
        length: usize,
        statements: &mut *mut sys::List,
    ) -> bool;
    #[link_name = symbol!("pgp_scan")]
    fn pgp_scan(
        call: &mut Call,
        sql: *const u8,
        length: usize,
        state: *mut sys::core_yy_extra_type,
        emit: unsafe extern "C" fn(*mut c_void, c_int, c_int),
        sink: *mut c_void,
    ) -> bool;
    #[link_name = symbol!("pgp_deparse")]
    fn pgp_deparse(
        call: &mut Call,
        statement: *const sys::RawStmt,
        options: &mut sys::PostgresDeparseOpts,
        out: &mut sys::StringInfoData,
    ) -> bool;
}

/// Enough for the scanner and the grammar, which recurse only in a few helpers that check against
/// this.
const BASE_STACK: usize = 64 << 10;

thread_local! {
    /// Where PostgreSQL formats errors, kept so that one can be reported when memory has run out.
    static RESERVE: Cell<Option<Arena>> = const { Cell::new(None) };
}

/// Makes one shim call that allocates in `arena`. An error that PostgreSQL raises becomes one of
/// `kind`.
fn call(
    arena: &Arena,
    dialect: Dialect,
    extra_stack: usize,
    kind: ErrorKind,
    entry: impl FnOnce(&mut Call) -> bool,
) -> Result<(), Error> {
    let reserve = RESERVE.try_with(Cell::take).ok().flatten().map_or_else(Arena::new, Ok)?;
    let stack = BASE_STACK.saturating_add(extra_stack);
    let mut call = Call {
        arena: arena.context(),
        reserve: reserve.context(),
        error: ptr::null_mut(),
        stack_kib: c_int::try_from(stack >> 10).unwrap_or(c_int::MAX),
        standard_strings: dialect.standard_strings,
    };
    let succeeded = stack::with_room(stack, || Ok(entry(&mut call)));
    // While the thread is ending there is no slot, and the reserve is dropped instead.
    let _ = RESERVE.try_with(|slot| slot.set(Some(reserve)));
    if succeeded? {
        return Ok(());
    }
    // SAFETY: the shim left the pointer NULL or pointed it at a complete copy in the arena.
    let Some(data) = (unsafe { call.error.as_ref() }).filter(|data| !data.message.is_null()) else {
        return Err(Error::out_of_memory());
    };
    // SAFETY: the message is a NUL-terminated string in the arena.
    let message = unsafe { CStr::from_ptr(data.message) }.to_string_lossy();
    let error = if message == "out of memory" {
        Error::out_of_memory()
    } else if message.starts_with("memory exhausted") || message == "stack depth limit exceeded" {
        Error::new(ErrorKind::Limit, "the statement nests deeper than PostgreSQL's parser allows")
    } else {
        Error::new(kind, message)
    };
    Err(error.at(usize::try_from(data.cursorpos).ok().filter(|&position| position > 0)))
}

/// Returns a list of `RawStmt` in the arena, or NULL for no statements.
pub(crate) fn parse(arena: &Arena, sql: &str, dialect: Dialect) -> Result<*mut sys::List, Error> {
    let mut statements = ptr::null_mut();
    // SAFETY: `call` is fully set up, and the shim reads exactly `sql.len()` bytes.
    let entry =
        |call: &mut Call| unsafe { pgp_parse(call, sql.as_ptr(), sql.len(), &mut statements) };
    call(arena, dialect, 0, ErrorKind::Syntax, entry)?;
    Ok(statements)
}

/// Runs PostgreSQL's scanner, and passes each token's code and span to `emit`, comments included.
pub(crate) fn scan<F: FnMut(u32, Range<usize>)>(
    sql: &str,
    dialect: Dialect,
    emit: F,
) -> Result<(), Error> {
    struct Sink<F> {
        state: *const sys::core_yy_extra_type,
        emit: F,
    }

    unsafe extern "C" fn on_token<F: FnMut(u32, Range<usize>)>(
        sink: *mut c_void,
        code: c_int,
        start: c_int,
    ) {
        // SAFETY: the shim hands back the `Sink` below, which nothing else uses meanwhile, and the
        // scanner is at rest between tokens.
        let (sink, state) =
            unsafe { (&mut *sink.cast::<Sink<F>>(), &*(*sink.cast::<Sink<F>>()).state) };
        let (code, start) = (code as u32, start as usize);
        let end = match code {
            sys::SCONST
            | sys::USCONST
            | sys::BCONST
            | sys::XCONST
            | sys::IDENT
            | sys::UIDENT
            | sys::C_COMMENT => state.yyllocend as usize,

            // SAFETY: `start` is inside the scanner's buffer, in which flex has put a NUL after the
            // current token.
            _ => start + unsafe { CStr::from_ptr(state.scanbuf.add(start)) }.count_bytes(),
        };
        (sink.emit)(code, start..end);
    }

    // SAFETY: the struct holds only integers, booleans and raw pointers.
    let mut state: sys::core_yy_extra_type = unsafe { mem::zeroed() };
    let state = &raw mut state;
    let mut sink = Sink { state, emit };
    // SAFETY: `call` is fully set up and the pointers outlive it. `on_token` has returned before
    // the scanner can raise an error, so no longjmp crosses it.
    call(&Arena::new()?, dialect, 0, ErrorKind::Syntax, |call| unsafe {
        pgp_scan(call, sql.as_ptr(), sql.len(), state, on_token::<F>, (&raw mut sink).cast())
    })
}

/// Runs libpg_query's deparser, whose output is not to be trusted.
///
/// # Safety
///
/// `statement` must be a live tree of a shape that the grammar produces, at most `depth` nodes
/// deep. The deparser checks most of its casts, but not all those of expressions and type
/// modifiers, so it must hold only plain ones.
pub(crate) unsafe fn deparse(
    statement: *const sys::RawStmt,
    depth: usize,
) -> Result<String, Error> {
    // An unoptimized build uses under 1 KiB for each level.
    const STACK_PER_LEVEL: usize = 4 << 10;
    let arena = Arena::new()?;
    // SAFETY: both structs hold only integers, booleans and raw pointers.
    let (mut options, mut out): (sys::PostgresDeparseOpts, sys::StringInfoData) =
        unsafe { mem::zeroed() };
    // Packing list items into lines takes quadratic time, and makes no difference to one-line
    // output.
    options.max_line_length = 1;
    // SAFETY: `call` is fully set up, the caller vouches for the tree, and the deparser only reads
    // it.
    let entry = |call: &mut Call| unsafe { pgp_deparse(call, statement, &mut options, &mut out) };
    call(
        &arena,
        Dialect::default(),
        depth.saturating_mul(STACK_PER_LEVEL),
        ErrorKind::Deparse,
        entry,
    )?;
    // SAFETY: on success `out.data` is a NUL-terminated string in the arena.
    Ok(unsafe { CStr::from_ptr(out.data) }.to_string_lossy().into_owned())
}
