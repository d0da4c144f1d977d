//! Checks our lexer against PostgreSQL's scanner, as the grammar sees the two. The property tests
//! and a fuzz target call this.

use std::ffi::{CStr, c_void};
use std::ptr;

use super::call::{Call, call};
use super::lexer::{DECLINED, END, Lexer, Token};
use super::{Arena, sys};
use crate::{Dialect, ErrorKind, Limits};

unsafe extern "C" {
    #[link_name = symbol!("pgp_read_tokens")]
    fn pgp_read_tokens(
        call: &mut Call,
        sql: *const u8,
        length: usize,
        emit: unsafe extern "C" fn(*mut c_void, Token),
        sink: *mut c_void,
    ) -> bool;
}

/// A token's code, location and value.
type Described = (u32, u64, String);

/// # Safety
///
/// The arena that holds the token's string must be live.
unsafe fn describe(token: Token) -> Described {
    let code = token.location_and_code as u32;
    let value = match code {
        sys::ICONST | sys::PARAM => (token.value as i32).to_string(),
        sys::IDENT..=sys::Op | sys::ABORT_P.. => {
            // SAFETY: these tokens have a NUL-terminated string, which the caller vouches for.
            format!("{:?}", unsafe { CStr::from_ptr(ptr::with_exposed_provenance(token.value)) })
        }
        _ => String::new(),
    };
    (code, token.location_and_code >> 32, value)
}

/// If our lexer reads the whole text, the scanner accepts it and gives the same tokens, values and
/// locations. Returns whether our lexer did read it.
pub fn grammar_gets_the_scanners_tokens(sql: &str, dialect: Dialect) -> bool {
    unsafe extern "C" fn collect(sink: *mut c_void, token: Token) {
        // SAFETY: the shim hands back the list below, during a call that keeps the arena live.
        unsafe { (*sink.cast::<Vec<Described>>()).push(describe(token)) }
    }

    if Limits::default().check_text(sql, dialect).is_err() {
        return false;
    }
    let arena = Arena::new().unwrap();
    let mut lexer = Lexer::new(sql, dialect, &arena);
    let mut ours = Vec::new();
    loop {
        let token = lexer.next_token();
        ours.push(token);
        match token.location_and_code as u32 {
            DECLINED => return false,
            END => break,
            _ => {}
        }
    }
    // The strings are read only now, which shows if a later token has written over one.
    // SAFETY: the arena is live.
    let ours = Vec::from_iter(ours.into_iter().map(|token| unsafe { describe(token) }));

    let mut theirs = Vec::<Described>::new();
    // SAFETY: `call` is fully set up and the list outlives it. `collect` has returned before the
    // scanner can raise an error, so no longjmp crosses it.
    let scanned = call(&arena, dialect, 0, ErrorKind::Syntax, |call| unsafe {
        pgp_read_tokens(call, sql.as_ptr(), sql.len(), collect, (&raw mut theirs).cast())
    });
    assert_eq!((ours, Ok(())), (theirs, scanned), "{sql:?}");
    true
}
