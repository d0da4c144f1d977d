//! Rewriting one statement, with and without a cache.

use std::ffi::c_char;
use std::sync::{Mutex, PoisonError};

use pg_parameterize::{OwnedParameterized, Parameterized, Parser, Reason, Scratch};

use crate::error::{Error, Failure, guard};
use crate::owned::{self, Store};
use crate::{arguments, settings};

/// The server settings that change how SQL is read. Wherever one is taken, NULL is right for any
/// server from 15 to 18 that uses UTF-8 and standard-conforming strings.
pub struct Dialect(pg_parameterize::Dialect);

/// A cache of rewrites, so that a repeated shape never reaches the parser.
pub struct Rewriter {
    pub(crate) cache: pg_parameterize::Rewriter,
    /// Each call borrows one, so threads wait for each other only to take and return them.
    scratches: Mutex<Vec<Scratch>>,
}

/// A statement as `$n` text and bind values, in the form that libpq's PQexecParams takes.
#[repr(C)]
pub struct Statement {
    /// The text to prepare.
    pub sql: *const c_char,
    /// NULL, or the name of the reason for which you must send the original instead.
    pub skipped: *const c_char,
    /// The length of the next two arrays, which are NULL if it is 0.
    pub param_count: usize,
    /// The type to declare for each parameter. It is 0 for a string, whose type the server infers.
    pub param_types: *const u32,
    /// The value of each parameter, to be bound in text format.
    pub param_values: *const *const c_char,
}

type Backing = (OwnedParameterized, Store);

fn give(statement: Parameterized<'_>) -> *mut Statement {
    let mut store = Store::default();
    let values = statement.params().map(|param| store.text(param.value())).collect();
    let view = Statement {
        sql: store.text(statement.sql()),
        skipped: store.optional_text(statement.skipped().map(Reason::name)),
        param_count: statement.params().len(),
        param_types: store.array(statement.params().map(|param| param.type_oid()).collect()),
        param_values: store.array(values),
    };
    owned::give::<_, Backing>(view, (statement.into_owned(), store))
}

/// `statement` must meet the header's contract.
unsafe fn read_statement<'a>(statement: *const Statement) -> Result<Parameterized<'a>, Failure> {
    // SAFETY: passed on from the caller. Every statement comes from `give`.
    unsafe {
        arguments::object(statement, "statement")?;
        Ok(owned::backing::<_, Backing>(statement).0.as_parameterized())
    }
}

/// `dialect` must meet the header's contract.
pub(crate) unsafe fn read_dialect(
    dialect: *const Dialect,
) -> Result<pg_parameterize::Dialect, Failure> {
    if dialect.is_null() {
        return Ok(pg_parameterize::Dialect::default());
    }
    // SAFETY: passed on from the caller.
    Ok(unsafe { arguments::object(dialect, "dialect") }?.0)
}

/// Makes the default dialect. Free it with pgparam_dialect_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_dialect_new(dialect: *mut *mut Dialect) -> *mut Error {
    guard(|| {
        // SAFETY: the pointer meets the header's contract.
        let dialect = unsafe { arguments::new(dialect, "dialect") }?;
        *dialect = Box::into_raw(Box::new(Dialect(pg_parameterize::Dialect::default())));
        Ok(())
    })
}

/// Takes in one ParameterStatus of the server's. Those that matter are server_version,
/// standard_conforming_strings, client_encoding and server_encoding. It makes nothing to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_dialect_set_parameter(
    dialect: *mut Dialect,
    name: *const c_char,
    value: *const c_char,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let (name, value) = (arguments::string(name, "name")?, arguments::string(value, "value")?);
        arguments::object_mut(dialect, "dialect")?.0.set_parameter(name, value);
        Ok(())
    })
}

/// Frees a dialect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_dialect_free(dialect: *mut Dialect) {
    // SAFETY: by the header's contract it is NULL or came from `pgparam_dialect_new`.
    unsafe { owned::free_box(dialect) }
}

/// Turns every literal that is safe to lift into a parameter. Each call parses. A statement that
/// cannot be prepared is not an error: see `skipped`. Free the result with pgparam_statement_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_parameterize(
    sql: *const c_char,
    length: usize,
    dialect: *const Dialect,
    statement: *mut *mut Statement,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let statement = arguments::new(statement, "statement")?;
        let parser = Parser::new().dialect(read_dialect(dialect)?);
        *statement = give(parser.parameterize(arguments::sql(sql, length)?)?);
        Ok(())
    })
}

/// Makes a rewriter. Free it with pgparam_rewriter_free.
///
/// `settings` is NULL, or any of these with spaces between them. The values shown are the defaults.
///
///     literals=varying drop_comments=off skip_first_sight=off max_shapes=16384 max_bytes=33554432
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_rewriter_new(
    settings: *const c_char,
    rewriter: *mut *mut Rewriter,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let rewriter = arguments::new(rewriter, "rewriter")?;
        let config = settings::read(settings, settings::rewriter_setting)?;
        let cache = pg_parameterize::Rewriter::new(config);
        *rewriter = Box::into_raw(Box::new(Rewriter { cache, scratches: Mutex::default() }));
        Ok(())
    })
}

/// As pgparam_parameterize, from the cache. With `literals=varying`, a literal is lifted only once
/// it has shown more than three values. Free the result with pgparam_statement_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_rewriter_rewrite(
    rewriter: *const Rewriter,
    sql: *const c_char,
    length: usize,
    dialect: *const Dialect,
    statement: *mut *mut Statement,
) -> *mut Error {
    guard(|| {
        // SAFETY: the pointers meet the header's contract.
        let (statement, rewriter, sql, dialect) = unsafe {
            (
                arguments::new(statement, "statement")?,
                arguments::object(rewriter, "rewriter")?,
                arguments::sql(sql, length)?,
                read_dialect(dialect)?,
            )
        };
        let scratches = || rewriter.scratches.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = scratches().pop().unwrap_or_default();
        let outcome = rewriter.cache.rewrite(sql, dialect, &mut scratch).map(give);
        scratches().push(scratch);
        *statement = outcome?;
        Ok(())
    })
}

/// Frees a rewriter. Its statements and its relays stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_rewriter_free(rewriter: *mut Rewriter) {
    // SAFETY: by the header's contract it is NULL or came from `pgparam_rewriter_new`.
    unsafe { owned::free_box(rewriter) }
}

/// Says whether binding is still exact, given the types in the server's ParameterDescription. If
/// not, send the original. It makes nothing to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_statement_is_exact_with(
    statement: *const Statement,
    inferred_types: *const u32,
    count: usize,
    is_exact: *mut bool,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let is_exact = arguments::result(is_exact, "is_exact", false)?;
        let types = arguments::array(inferred_types, count, "inferred_types")?;
        *is_exact = read_statement(statement)?.is_exact_with(types);
        Ok(())
    })
}

/// Maps a position in the statement's `sql`, such as an error's, to the original text. Both count
/// characters from 1. It makes nothing to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_statement_original_position(
    statement: *const Statement,
    position: usize,
    original: *mut usize,
) -> *mut Error {
    // SAFETY: the pointers meet the header's contract.
    guard(|| unsafe {
        let original = arguments::result(original, "original", 0)?;
        *original = read_statement(statement)?.original_position(position);
        Ok(())
    })
}

/// Frees a statement, with its strings and arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pgparam_statement_free(statement: *mut Statement) {
    // SAFETY: by the header's contract it is NULL or came from `give`.
    unsafe { owned::free::<_, Backing>(statement) }
}
