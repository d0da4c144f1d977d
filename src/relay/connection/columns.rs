//! Remembers which type each column has been given, so that NULLs and the sizes of numbers among
//! stored values do not multiply the statements.
//!
//! A stored value is converted to its column's type on its own. So NULL may be declared as any type
//! that the column takes, and a number as any wider type, with the same result.

use ahash::AHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::request::Lifted;
use crate::lex::oid;

/// The most columns to remember, over all statements.
const MOST_COLUMNS: usize = 4_096;

#[derive(Default)]
pub(super) struct ColumnTypes {
    by_statement: AHashMap<u64, Vec<u32>>,
    columns: usize,
}

impl ColumnTypes {
    /// Replaces the types of the stored values among `lifted` with those of their columns.
    pub fn settle(&mut self, sql: &str, sql_hash: u64, lifted: &[Lifted], types: &mut [u32]) {
        let Some(last_column) = lifted.iter().filter_map(|value| value.column).max() else {
            return;
        };
        if self.columns > MOST_COLUMNS {
            *self = ColumnTypes::default();
        }
        let known = self.by_statement.entry(key_of(sql, sql_hash)).or_default();
        let lacking = (usize::from(last_column) + 1).saturating_sub(known.len());
        known.resize(known.len() + lacking, oid::UNSPECIFIED);
        self.columns += lacking;

        for (value, &own_type) in lifted.iter().zip(&*types) {
            if let (Some(column), Some(_)) = (value.column, &value.span) {
                let known = &mut known[usize::from(column)];
                *known = wider_number(*known, own_type).unwrap_or(own_type);
            }
        }
        for (value, own_type) in lifted.iter().zip(types) {
            let Some(known) = value.column.map(|column| known[usize::from(column)]) else {
                continue;
            };
            *own_type = match value.span {
                Some(_) => wider_number(known, *own_type).unwrap_or(*own_type),
                None => known,
            };
        }
    }
}

/// INSERTs that differ in their number of rows agree up to the first value.
fn key_of(sql: &str, sql_hash: u64) -> u64 {
    let is_insert = sql
        .as_bytes()
        .first_chunk()
        .is_some_and(|word: &[u8; 6]| word.eq_ignore_ascii_case(b"insert"));
    match sql.split_once('$') {
        Some((head, _)) if is_insert => xxh3_64(head.as_bytes()),
        _ => sql_hash,
    }
}

/// `None` unless both are types of numbers.
fn wider_number(first: u32, second: u32) -> Option<u32> {
    const NUMBERS: [u32; 3] = [oid::INT4, oid::INT8, oid::NUMERIC];
    let width = |oid| NUMBERS.iter().position(|&number| number == oid);
    Some(NUMBERS[width(first)?.max(width(second)?)])
}
