//! One safe function for each call into libpg_query. Errors are caught in `libpg_query/shim.c`.

mod arena;
mod call;
mod keywords;

#[allow(dead_code, non_camel_case_types, non_snake_case, non_upper_case_globals, clippy::all)]
#[allow(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]
pub(crate) mod sys {
    include!("../../libpg_query/bindings.rs");
}

// Nothing names an item of this crate, but without it the C library is not linked.
extern crate pg_query;

pub(crate) use arena::Arena;
pub(crate) use call::{deparse, parse, scan};
pub(crate) use keywords::{Keyword, keyword};
