//! Takes out of an error's CONTEXT what shows that the query was bound with parameters.
//!
//! Under `log_parameter_max_length_on_error` the last line of the context names the portal and
//! lists its values, which may hold line breaks themselves. The words around them may be in any
//! language.

use std::borrow::Cow;

use memchr::memmem;

/// For a simple query: everything from the line that names our portal goes.
pub(super) fn without_portal<'a>(context: &'a [u8], portal: &str) -> Cow<'a, [u8]> {
    match memmem::find(context, portal.as_bytes()) {
        Some(at) => before_line(context, at).into(),
        None => context.into(),
    }
}

/// For an unnamed statement: of the `total` parameters, only those with the indices in `kept` stay,
/// and they are numbered from 1 again.
pub(super) fn with_params<'a>(context: &'a [u8], total: usize, kept: &[usize]) -> Cow<'a, [u8]> {
    let list = |at: usize| Some((at, values(&context[at..], total)?));
    let Some((at, (values, rest))) =
        memmem::rfind_iter(context, b": $1 = ").find_map(|at| list(at + 2))
    else {
        return context.into();
    };
    if kept.is_empty() {
        return before_line(context, at).into();
    }
    let entry = |(&index, number): (&usize, usize)| {
        [format!("${number} = ").as_bytes(), values[index]].concat()
    };
    let entries = Vec::from_iter(kept.iter().zip(1..).map(entry));
    [&context[..at], &entries.join(&b", "[..]), rest].concat().into()
}

fn before_line(context: &[u8], at: usize) -> &[u8] {
    &context[..memchr::memrchr(b'\n', &context[..at]).unwrap_or(0)]
}

/// Reads `$1 = 'a', $2 = NULL` and so on up to `count`. Gives the values and the rest of the line.
fn values(mut text: &[u8], count: usize) -> Option<(Vec<&[u8]>, &[u8])> {
    let mut values = Vec::with_capacity(count);
    for number in 1..=count {
        let separator = if number == 1 { "" } else { ", " };
        text = text.strip_prefix(format!("{separator}${number} = ").as_bytes())?;
        let mut length = if text.starts_with(b"NULL") { 4 } else { 0 };
        // A quote inside a value is doubled, which reads as two quoted pieces in a row.
        while text.get(length) == Some(&b'\'') {
            length += 2 + memchr::memchr(b'\'', &text[length + 1..])?;
        }
        values.push(text.split_off(..length)?);
    }
    (!text.contains(&b'\n') && !text.contains(&b'\'')).then_some((values, text))
}
