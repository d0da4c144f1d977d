//! The shim's entry point for PL/pgSQL.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use super::call::{Call, call};
use super::{Arena, sys};
use crate::{Dialect, Error, ErrorKind, ParseMode};

/// Mirrors `Job` in the shim.
#[repr(C)]
struct Job {
    sql: *const u8,
    length: usize,
    guesses_types: bool,
    steps_left: u64,
    host: *mut c_void,
    found_sql: unsafe extern "C" fn(*mut c_void, *const c_char, sys::RawParseMode, c_int),
    line_at: unsafe extern "C" fn(*mut c_void, c_int) -> c_int,
    has_fields: unsafe extern "C" fn(*mut c_void, *const c_char) -> bool,
    json: *const c_char,
}

unsafe extern "C" {
    #[link_name = symbol!("pgp_plpgsql")]
    fn pgp_plpgsql(call: &mut Call, job: &mut Job) -> bool;
}

/// What the compiler asks about the function's body, and tells of it. Offsets count its bytes. No
/// method may call into C.
pub(crate) trait Host {
    /// The body has this piece of SQL, which the compiler has not checked.
    fn found_sql(&mut self, sql: &str, mode: ParseMode, offset: usize);
    /// The number of the line, from 1.
    fn line_at(&self, offset: usize) -> usize;
    /// Whether to guess that a variable of an unknown type is a record.
    fn has_fields(&self, variable: &str) -> bool;
}

/// What to make of the types that only a catalog could explain.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UnknownTypes {
    AsLibpgQuery,
    /// See `libpg_query/plpgsql/guess.c`.
    Guessed,
}

/// Returns the JSON of the one function or DO block in `sql`, which must be in PL/pgSQL. The
/// statement and its body must be within the limits. An error's position is in the body.
pub(crate) fn compile<H: Host>(
    sql: &str,
    dialect: Dialect,
    unknown_types: UnknownTypes,
    host: &mut H,
) -> Result<String, Error> {
    /// Writing the JSON recurses for each nested statement, without checking the stack. Each takes
    /// more than ten bytes of text, and the grammar's own stack holds fewer than 5,000.
    const STACK_PER_BYTE: usize = 100;
    const MOST_STACK: usize = 5 << 20;
    /// A step takes a few nanoseconds, so looking up names takes under a second for each megabyte.
    const FREE_STEPS: u64 = 100_000_000;
    const STEPS_PER_BYTE: u64 = 100;

    unsafe extern "C" fn found_sql<H: Host>(
        host: *mut c_void,
        sql: *const c_char,
        mode: sys::RawParseMode,
        offset: c_int,
    ) {
        // SAFETY: the shim hands back the host, which nothing else uses meanwhile, and a
        // NUL-terminated string.
        let (host, sql) = unsafe { (&mut *host.cast::<H>(), CStr::from_ptr(sql)) };
        host.found_sql(&sql.to_string_lossy(), ParseMode::from_raw(mode), offset as usize);
    }

    unsafe extern "C" fn line_at<H: Host>(host: *mut c_void, offset: c_int) -> c_int {
        // SAFETY: as above.
        unsafe { &*host.cast::<H>() }.line_at(offset as usize) as c_int
    }

    unsafe extern "C" fn has_fields<H: Host>(host: *mut c_void, name: *const c_char) -> bool {
        // SAFETY: as above.
        let (host, name) = unsafe { (&*host.cast::<H>(), CStr::from_ptr(name)) };
        host.has_fields(&name.to_string_lossy())
    }

    let arena = Arena::new()?;
    let mut job = Job {
        sql: sql.as_ptr(),
        length: sql.len(),
        guesses_types: unknown_types == UnknownTypes::Guessed,
        steps_left: FREE_STEPS + STEPS_PER_BYTE * sql.len() as u64,
        host: ptr::from_mut(host).cast(),
        found_sql: found_sql::<H>,
        line_at: line_at::<H>,
        has_fields: has_fields::<H>,
        json: ptr::null(),
    };
    let stack = sql.len().saturating_mul(STACK_PER_BYTE).min(MOST_STACK);
    // SAFETY: `call` and the job are fully set up, and their pointers outlive the call. Each
    // callback has returned before PostgreSQL can raise an error, so no longjmp crosses one.
    call(&arena, dialect, stack, ErrorKind::Syntax, |call| unsafe { pgp_plpgsql(call, &mut job) })?;
    // SAFETY: on success this is a NUL-terminated string in the arena.
    Ok(unsafe { CStr::from_ptr(job.json) }.to_string_lossy().into_owned())
}
