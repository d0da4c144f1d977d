//! Tells whether a value is sure to fit its column.
//!
//! The planner converts a constant to its column's type, so one that does not fit is an error
//! before anything has run. A generic plan converts a parameter only when a row needs it: after
//! drawing from a sequence, or never. So a query with such a value is sent as it came.

use super::ALIAS_TYPES;
use crate::lex::oid::{BPCHAR, FLOAT4, FLOAT8, INT2, INT4, INT8, NUMERIC, OID, TEXT, VARCHAR};

const MONEY: u32 = 790;
const DATE: u32 = 1082;
const TIMESTAMP: u32 = 1114;
/// The arrays of the types that have a limit, each with the type of its elements.
const ARRAYS: [(u32, u32); 11] = [
    (791, MONEY),
    (1005, INT2),
    (1007, INT4),
    (1014, BPCHAR),
    (1015, VARCHAR),
    (1016, INT8),
    (1021, FLOAT4),
    (1022, FLOAT8),
    (1028, OID),
    (1115, TIMESTAMP),
    (1231, NUMERIC),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    Characters(usize),
    Between(f64, f64),
    /// The column is a float, which also refuses a number that is too close to zero.
    Magnitude(f64, f64),
    /// The column is a `timestamp`, whose years end before those of a `date` do.
    Years,
    /// The column's modifier has a meaning that only its type knows, or the value is computed.
    Unknown,
}

/// The other types of dates and times, whose modifiers only round a value.
const ROUNDED_TYPES: [u32; 4] = [1083, 1184, 1186, 1266];

impl Limit {
    /// The limit of a column with this type and modifier.
    pub fn of(type_oid: u32, modifier: i32) -> Option<Limit> {
        let around_zero = |most: f64| Some(Limit::Between(-most, most));
        // A modifier counts the four bytes of a value's header.
        let has_modifier = modifier >= 0;
        let modifier = u32::try_from(modifier.saturating_sub(4)).ok();
        match (type_oid, modifier) {
            (VARCHAR | BPCHAR, Some(length)) => Some(Limit::Characters(length as usize)),
            (NUMERIC, Some(modifier)) => {
                let precision = (modifier >> 16) as i32;
                let scale = ((modifier as i32 & 0x7FF) ^ 0x400) - 0x400;
                let most = 10_f64.powi(precision - scale) - 10_f64.powi(-scale);
                // The margin is wider than any error in reading a value as a float.
                around_zero(most * (1.0 - 1e-12))
            }
            (INT2, _) => around_zero(i16::MAX.into()),
            (INT4, _) => around_zero(i32::MAX.into()),
            (INT8, _) => around_zero(9.2e18),
            (FLOAT4, _) => Some(Limit::Magnitude(1e-37, 3e38)),
            (FLOAT8, _) => Some(Limit::Magnitude(1e-307, 1e308)),
            (MONEY, _) => around_zero(9e14),
            (TIMESTAMP, _) => Some(Limit::Years),
            _ if type_oid == OID || ALIAS_TYPES.contains(&type_oid) => {
                Some(Limit::Between(0.0, u32::MAX.into()))
            }
            _ => (has_modifier && !ROUNDED_TYPES.contains(&type_oid)).then_some(Limit::Unknown),
        }
    }

    /// The limit of each element of a column with this type and modifier.
    pub fn of_elements(type_oid: u32, modifier: i32) -> Option<Limit> {
        let element = ARRAYS.iter().find(|(array, _)| *array == type_oid);
        Limit::of(element.map_or(type_oid, |&(_, element)| element), modifier)
    }

    /// Whether some value of this type could be beyond it.
    pub fn applies_to(self, type_oid: u32) -> bool {
        match (self, Limit::of(type_oid, -1)) {
            (Limit::Characters(_) | Limit::Unknown, _) => true,
            (Limit::Years, _) => type_oid == DATE,
            _ if !matches!(type_oid, INT2 | INT4 | INT8 | NUMERIC | FLOAT4 | FLOAT8) => false,
            (Limit::Between(least, most), Some(Limit::Between(own_least, own_most))) => {
                own_least < least || own_most > most
            }
            (Limit::Between(..), _) => true,
            (Limit::Magnitude(..), Some(Limit::Between(..))) => false,
            (Limit::Magnitude(_, most), Some(Limit::Magnitude(_, own_most))) => own_most > most,
            (Limit::Magnitude(..), _) => true,
        }
    }

    /// False if there is any doubt.
    pub fn admits(self, value: &[u8], type_oid: u32, is_binary: bool) -> bool {
        let number = || match is_binary {
            true => from_binary(value, type_oid),
            false => str::from_utf8(value).ok()?.parse().ok(),
        };
        match self {
            Limit::Characters(most) => {
                let is_text = !is_binary || matches!(type_oid, TEXT | VARCHAR | BPCHAR);
                let characters = || str::from_utf8(value).map(|text| text.chars().count());
                is_text && (value.len() <= most || characters().is_ok_and(|count| count <= most))
            }
            Limit::Between(least, most) => number().is_some_and(|n| (least..=most).contains(&n)),
            Limit::Magnitude(least, most) => {
                // A tiny number may itself have been read as zero.
                let is_zero = value.iter().all(|byte| [0, b'0', b'.', b'-'].contains(byte));
                is_zero || number().is_some_and(|n| (least..=most).contains(&n.abs()))
            }
            Limit::Years if is_binary => from_binary(value, INT4).is_some_and(|days| days < 1e8),
            Limit::Years => value.split(|byte| !byte.is_ascii_digit()).all(|run| run.len() < 6),
            Limit::Unknown => false,
        }
    }
}

/// The number, or for a `numeric` one that is a little further from zero.
fn from_binary(value: &[u8], type_oid: u32) -> Option<f64> {
    match type_oid {
        INT2 => Some(i16::from_be_bytes(value.try_into().ok()?).into()),
        INT4 => Some(i32::from_be_bytes(value.try_into().ok()?).into()),
        INT8 => Some(i64::from_be_bytes(value.try_into().ok()?) as f64),
        FLOAT4 => Some(f32::from_be_bytes(value.try_into().ok()?).into()),
        FLOAT8 => Some(f64::from_be_bytes(value.try_into().ok()?)),
        _ => {
            let [_count, weight, sign, _scale, digits @ ..] = value.as_chunks::<2>().0 else {
                return None;
            };
            let first = digits.first().map_or(0, |&digit| u16::from_be_bytes(digit));
            let size = (f64::from(first) + 1.0) * 1e4_f64.powi(i16::from_be_bytes(*weight).into());
            match sign {
                [0x00, 0] => Some(size),
                [0x40, 0] => Some(-size),
                _ => None,
            }
        }
    }
}
