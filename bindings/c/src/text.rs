//! The functions that take SQL and give a text or a number.

use std::ffi::{CString, c_char};

use pg_parameterize::{NormalizeOptions, Parser};

use crate::arguments;
use crate::error::{Error, Failure, guard};
use crate::statement::{Dialect, read_dialect};

fn give(text: String) -> Result<*mut c_char, Failure> {
    let text = CString::new(text).map_err(|_| Failure::internal("the result holds a NUL byte"))?;
    Ok(text.into_raw())
}

/// Replaces every value with `$n`, in any kind of statement. The result is for logs and statistics,
/// and not for running. Free it with pgparam_string_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_normalize(
    sql: *const c_char,
    length: usize,
    dialect: *const Dialect,
    text: *mut *mut c_char,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let text = arguments::new(text, "text")?;
        let parser = Parser::new().dialect(read_dialect(dialect)?);
        *text = give(parser.normalize(arguments::sql(sql, length)?, NormalizeOptions::default())?)?;
        Ok(())
    })
}

/// Gives a digest of the statements' structure, equal to libpg_query's. Its usual spelling is 16
/// hexadecimal digits. It makes nothing to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_fingerprint(
    sql: *const c_char,
    length: usize,
    dialect: *const Dialect,
    fingerprint: *mut u64,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let fingerprint = arguments::result(fingerprint, "fingerprint", 0)?;
        let parser = Parser::new().dialect(read_dialect(dialect)?);
        *fingerprint = parser.fingerprint(arguments::sql(sql, length)?)?.value();
        Ok(())
    })
}

/// Gives the parse tree as JSON, byte for byte as libpg_query's pg_query_parse writes it. Free it
/// with pgparam_string_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_parse_json(
    sql: *const c_char,
    length: usize,
    dialect: *const Dialect,
    json: *mut *mut c_char,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let json = arguments::new(json, "json")?;
        let parser = Parser::new().dialect(read_dialect(dialect)?);
        *json = give(parser.parse(arguments::sql(sql, length)?)?.to_json()?)?;
        Ok(())
    })
}

/// Frees a string that a function gave by itself, and not as a field of a struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_string_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: by the header's contract it came from `give` and has not been changed.
        drop(unsafe { CString::from_raw(text) });
    }
}
