//! One safe function for each call into libpg_query. Errors are caught in `libpg_query/shim.c`.

/// The name that the linker knows a C symbol by. The build script gives each a prefix, so that no
/// other libpg_query in the program can be mistaken for ours.
macro_rules! symbol {
    ($name:literal) => {
        concat!(env!("LIBPG_QUERY_PREFIX"), $name)
    };
}

mod arena;
mod call;
mod keywords;
mod lexer;
mod mode;
#[cfg(feature = "plpgsql")]
pub(crate) mod plpgsql;
#[cfg(any(test, fuzzing))]
pub(crate) mod twin;

#[allow(dead_code, non_camel_case_types, non_snake_case, non_upper_case_globals, clippy::all)]
#[allow(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]
pub(crate) mod sys {
    include!("../../libpg_query/bindings.rs");
}

pub(crate) use arena::Arena;
pub(crate) use call::{deparse, parse, scan};
#[cfg(any(test, fuzzing))]
pub(crate) use call::{parse_with_lexer, parse_with_scanner};
pub(crate) use keywords::{Keyword, keyword};
pub use keywords::{KeywordCategory, keyword_category};
pub use mode::ParseMode;
