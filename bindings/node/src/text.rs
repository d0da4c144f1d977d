//! The functions that take SQL.

use napi::{Env, JsValue, Result};
use napi_derive::napi;

/// One bind value.
#[napi(object, object_from_js = false)]
pub struct Param {
    /// The type to declare, or 0 to let the server infer it.
    pub oid: u32,
    /// The value in text format.
    pub value: String,
}

/// A statement as `$n` text and bind values.
#[napi(object, object_from_js = false)]
pub struct Parameterized {
    /// The text to prepare.
    pub sql: String,
    /// The values, in order.
    pub params: Vec<Param>,
    /// Why the original must be sent instead, if it must.
    pub skipped: Option<&'static str>,
}

/// See [`pg_parameterize::parameterize`].
#[napi(catch_unwind)]
pub fn parameterize(env: &Env, sql: String) -> Result<Parameterized> {
    let statement = or_throw(env, pg_parameterize::parameterize(&sql))?;
    let params = statement.params();
    Ok(Parameterized {
        sql: statement.sql().to_owned(),
        params: params.map(|p| Param { oid: p.type_oid(), value: p.value().to_owned() }).collect(),
        skipped: statement.skipped().map(|reason| reason.name()),
    })
}

/// See [`pg_parameterize::normalize`].
#[napi(catch_unwind)]
pub fn normalize(env: &Env, sql: String) -> Result<String> {
    or_throw(env, pg_parameterize::normalize(&sql))
}

/// See [`pg_parameterize::fingerprint`].
#[napi(catch_unwind)]
pub fn fingerprint(env: &Env, sql: String) -> Result<String> {
    Ok(or_throw(env, pg_parameterize::fingerprint(&sql))?.to_string())
}

/// Makes a failure an `Error` that has the position, if there is one.
fn or_throw<T>(env: &Env, outcome: std::result::Result<T, pg_parameterize::Error>) -> Result<T> {
    outcome.or_else(|error| {
        let mut thrown = env.create_error(napi::Error::from_reason(error.message()))?;
        thrown.set("code", format!("{:?}", error.kind()))?;
        if let Some(position) = error.position() {
            thrown.set("position", position as f64)?;
        }
        Err(thrown.to_unknown().into())
    })
}
