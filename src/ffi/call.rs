//! The shim's entry points.

use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::{mem, ptr};

use super::lexer::{Lexer, Token};
use super::{Arena, sys};
use crate::{Dialect, Error, ErrorKind, ParseMode, stack};

/// Mirrors `Call` in the shim.
#[repr(C)]
pub(super) struct Call {
    arena: *mut c_void,
    error: *mut sys::ErrorData,
    stack_kib: c_int,
    standard_strings: bool,
}

unsafe extern "C" {
    #[link_name = symbol!("pgp_parse_tokens")]
    fn pgp_parse_tokens(
        call: &mut Call,
        next: unsafe extern "C" fn(*mut c_void) -> Token,
        lexer: *mut c_void,
        statements: &mut *mut sys::List,
    ) -> bool;
    #[link_name = symbol!("pgp_parse")]
    fn pgp_parse(
        call: &mut Call,
        sql: *const u8,
        length: usize,
        mode: sys::RawParseMode,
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

/// The SQLSTATE 54001, "statement too complex", as PostgreSQL packs it: six bits for a character.
const TOO_COMPLEX: c_int = 5 | 4 << 6 | 1 << 24;

/// Makes one shim call that allocates in `arena`. An error that PostgreSQL raises becomes one of
/// `kind`.
pub(super) fn call(
    arena: &Arena,
    dialect: Dialect,
    extra_stack: usize,
    kind: ErrorKind,
    entry: impl FnOnce(&mut Call) -> bool,
) -> Result<(), Error> {
    let stack = BASE_STACK.saturating_add(extra_stack);
    let mut call = Call {
        arena: arena.as_ptr(),
        error: ptr::null_mut(),
        stack_kib: c_int::try_from(stack >> 10).unwrap_or(c_int::MAX),
        standard_strings: dialect.standard_strings,
    };
    if stack::with_room(stack, || Ok(entry(&mut call)))? {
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
    } else if data.sqlerrcode == TOO_COMPLEX {
        Error::new(ErrorKind::Limit, message)
    } else {
        Error::new(kind, message)
    };
    // An error in a function's body has an internal position, which counts from the body's start.
    let position = data.cursorpos.max(data.internalpos);
    Err(error.at(usize::try_from(position).ok().filter(|&position| position > 0)))
}

/// Returns a list of `RawStmt` in the arena, or NULL for no statements. The text must hold no NUL.
///
/// Our lexer is tried first. If it meets a spelling that it leaves to PostgreSQL's scanner, or if
/// anything fails, the text is parsed again with the scanner, which so words every error.
pub(crate) fn parse(arena: &Arena, sql: &str, dialect: Dialect) -> Result<*mut sys::List, Error> {
    if dialect.mode == ParseMode::Statements
        && let Some(statements) = parse_with_lexer(arena, sql, dialect)
    {
        return Ok(statements);
    }
    parse_with_scanner(arena, sql, dialect)
}

pub(crate) fn parse_with_lexer(
    arena: &Arena,
    sql: &str,
    dialect: Dialect,
) -> Option<*mut sys::List> {
    unsafe extern "C" fn next(lexer: *mut c_void) -> Token {
        // SAFETY: the shim hands back the `Lexer` below, which nothing else uses meanwhile.
        unsafe { &mut *lexer.cast::<Lexer<'_>>() }.next_token()
    }

    let mut lexer = Lexer::new(sql, dialect, arena);
    let mut statements = ptr::null_mut();
    // SAFETY: `call` is fully set up and the lexer outlives it. `next` has returned before the
    // grammar can raise an error, so no longjmp crosses it. After a failure the shim may clear the
    // arena, but only if it was empty, and the lexer is not used again.
    let entry = |call: &mut Call| unsafe {
        pgp_parse_tokens(call, next, (&raw mut lexer).cast(), &mut statements)
    };
    call(arena, dialect, 0, ErrorKind::Syntax, entry).ok()?;
    Some(statements)
}

pub(crate) fn parse_with_scanner(
    arena: &Arena,
    sql: &str,
    dialect: Dialect,
) -> Result<*mut sys::List, Error> {
    let mut statements = ptr::null_mut();
    let mode = dialect.mode.as_raw();
    // SAFETY: `call` is fully set up, and the shim reads exactly `sql.len()` bytes.
    let entry = |call: &mut Call| unsafe {
        pgp_parse(call, sql.as_ptr(), sql.len(), mode, &mut statements)
    };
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
