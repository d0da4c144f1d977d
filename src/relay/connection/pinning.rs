//! Writes the values of some parameters back into a request's text.
//!
//! The parameters stay declared and are still bound, though nothing uses them. So the numbering
//! does not change, and the client's own values are checked and described as they would have been.

use super::request::Request;
use crate::footprint::Footprint;
use crate::lex::oid;
use crate::param::rules::names_the_clock;
use crate::relay::catalog::{FIRST_ADDED_TYPE, literal};
use crate::relay::policy::Pins;
use crate::relay::protocol::write::Value;

const LONGEST_VALUE: usize = 256;

/// Pins what `pins` chooses. Returns false, having changed nothing, if the query must stay simple.
pub(super) fn pin(request: &mut Request, footprint: &Footprint, pins: &Pins) -> bool {
    let Some(constants) = constants(request, footprint, pins) else { return false };
    let mut sql = String::with_capacity(request.sql.len() + 32 * constants.len());
    let (mut copied, mut previous_end) = (0, 0);
    for param in &footprint.params {
        let follows_a_constant = std::mem::replace(&mut previous_end, param.span.end) == copied;
        let Some((_, constant)) = constants.iter().find(|(index, _)| *index == param.index) else {
            continue;
        };
        if request.is_copy(param.index) && follows_a_constant {
            // A list of constants needs no padding, which would change the planner's estimates.
            request.pinning.push(copied..param.span.end, sql.len()..sql.len());
        } else {
            sql.push_str(&request.sql[copied..param.span.start]);
            let start = sql.len();
            // The spaces keep a quote from joining what is beside it.
            sql.extend([" ", constant, " "]);
            request.pinning.push(param.span.clone(), start..sql.len());
        }
        copied = param.span.end;
    }
    sql.push_str(&request.sql[copied..]);
    request.sql = sql;
    for (index, _) in constants {
        let is_own = index < request.sources.len();
        request.types[index] = if is_own { pins.types[index] } else { oid::TEXT };
    }
    request.rekey();
    true
}

/// The index of each parameter to pin, with the SQL that is to stand for it.
fn constants(
    request: &Request,
    footprint: &Footprint,
    pins: &Pins,
) -> Option<Vec<(usize, String)>> {
    let values = request.values();
    let constant = |index: usize| {
        let declared = request.types[index];
        let mut uses = footprint.params.iter().filter(|param| param.index == index);
        let may_name_a_column = uses.next()?.may_name_a_column;
        let is_bare =
            declared == oid::UNSPECIFIED || declared == oid::TEXT && index >= request.sources.len();
        if may_name_a_column && !is_bare {
            return None;
        }
        let Value { bytes, is_binary } = values[index];
        if index >= request.sources.len() {
            // A lifted string that is declared as `text` was a bare string too.
            let declared = if is_bare { oid::UNSPECIFIED } else { declared };
            return spell(bytes.map(str::from_utf8).transpose().ok()?, declared);
        }
        // Each copy of a bare string would be given a type on its own.
        let inferred = *pins.types.get(index)?;
        let is_plain = type_name(inferred).is_some() || inferred >= FIRST_ADDED_TYPE;
        if uses.next().is_some() || !is_plain {
            return None;
        }
        match bytes {
            Some(bytes) if is_binary => spell(Some(&from_binary(bytes, inferred)?), declared),
            value => spell(value.map(str::from_utf8).transpose().ok()?, declared),
        }
    };
    let chosen = pins
        .choose(&Vec::from_iter(values.iter().map(|value| value.bytes)))
        .into_iter()
        .map(|index| Some((index, constant(index)?)));
    chosen.collect::<Option<Vec<_>>>().filter(|constants| !constants.is_empty())
}

fn spell(value: Option<&str>, declared: u32) -> Option<String> {
    let constant = match value {
        Some(text) if text.len() > LONGEST_VALUE || text.contains('\0') => return None,
        // An inline `'now'` would keep the time at which it was prepared.
        Some(text) if names_the_clock(text) => return None,
        Some(text) => literal(text),
        None => "NULL".to_owned(),
    };
    if declared == oid::UNSPECIFIED {
        return Some(constant);
    }
    Some(format!("CAST({constant} AS pg_catalog.{})", type_name(declared)?))
}

fn type_name(oid: u32) -> Option<&'static str> {
    match oid {
        oid::BOOL => Some("bool"),
        oid::INT2 => Some("int2"),
        oid::INT4 => Some("int4"),
        oid::INT8 => Some("int8"),
        oid::NUMERIC => Some("numeric"),
        oid::TEXT => Some("text"),
        oid::VARCHAR => Some("varchar"),
        _ => None,
    }
}

pub(super) fn from_binary(bytes: &[u8], oid: u32) -> Option<String> {
    match oid {
        oid::BOOL => Some((u8::from_be_bytes(bytes.try_into().ok()?) != 0).to_string()),
        oid::INT2 => Some(i16::from_be_bytes(bytes.try_into().ok()?).to_string()),
        oid::INT4 => Some(i32::from_be_bytes(bytes.try_into().ok()?).to_string()),
        oid::INT8 => Some(i64::from_be_bytes(bytes.try_into().ok()?).to_string()),
        oid::TEXT | oid::VARCHAR => String::from_utf8(bytes.to_vec()).ok(),
        _ => None,
    }
}
