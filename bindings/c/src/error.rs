//! Errors, and the guard that keeps a panic from crossing into C.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use crate::owned::{self, Store};

/// The cause of an error. More may be added.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorKind {
    /// An argument is NULL, misaligned or not UTF-8, or a setting is unknown or has a bad value.
    Argument = 1,
    /// PostgreSQL's scanner or grammar rejects the text, or it holds a NUL byte.
    Syntax = 2,
    /// The text is too long or too deeply nested.
    Limit = 3,
    /// The parser could not allocate memory.
    OutOfMemory = 4,
    /// A peer sent bytes that are not the PostgreSQL protocol. Close the connection.
    Protocol = 5,
    /// A fault in this library. If it came from a relay, close the connection.
    Internal = 6,
}

/// Why a call failed.
#[repr(C)]
pub struct Error {
    /// The cause.
    pub kind: ErrorKind,
    /// What went wrong. A syntax error has PostgreSQL's own message, which may quote the text.
    pub message: *const c_char,
    /// Where in the SQL, in characters from 1 as PostgreSQL counts, or 0 if nowhere.
    pub position: usize,
}

/// An error that has not been handed to C yet.
#[derive(Clone)]
pub(crate) struct Failure {
    kind: ErrorKind,
    message: String,
    position: usize,
}

impl Failure {
    pub fn argument(message: String) -> Failure {
        Failure { kind: ErrorKind::Argument, message, position: 0 }
    }

    pub fn internal(message: &str) -> Failure {
        Failure { kind: ErrorKind::Internal, message: message.to_owned(), position: 0 }
    }
}

impl From<pg_parameterize::Error> for Failure {
    fn from(error: pg_parameterize::Error) -> Failure {
        use pg_parameterize::ErrorKind as Cause;
        let kind = match error.kind() {
            Cause::Syntax | Cause::NulByte => ErrorKind::Syntax,
            Cause::Limit => ErrorKind::Limit,
            Cause::OutOfMemory => ErrorKind::OutOfMemory,
            Cause::Protocol => ErrorKind::Protocol,
            _ => ErrorKind::Internal,
        };
        let position = error.position().unwrap_or(0);
        Failure { kind, message: error.message().to_owned(), position }
    }
}

/// Runs the body of a function of the interface, and returns what that function returns.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> *mut Error {
    // What a panic could leave half changed is behind a lock, which it poisons.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied());
        Err(Failure::internal(message.unwrap_or("the library panicked")))
    });
    let Err(Failure { kind, message, position }) = outcome else { return ptr::null_mut() };
    let mut store = Store::default();
    let error = Error { kind, message: store.text(&message), position };
    owned::give(error, store)
}

/// Frees an error and its message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_error_free(error: *mut Error) {
    // SAFETY: by the header's contract it is NULL or came from `guard`.
    unsafe { owned::free::<Error, Store>(error) }
}

#[cfg(test)]
#[test]
fn a_panic_becomes_an_error() {
    let error = guard(|| panic!("{} went wrong", std::hint::black_box("something")));
    // SAFETY: the error came from `guard`, and is freed last.
    unsafe {
        assert_eq!((*error).kind, ErrorKind::Internal);
        assert_eq!(std::ffi::CStr::from_ptr((*error).message), c"something went wrong");
        pgparam_error_free(error);
    }
}
