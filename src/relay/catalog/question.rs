//! The relay's questions to the server, and the rows that it gets back.

use super::Fixed;

/// The rows of one query, in text format. NULL is the empty string.
pub(crate) type Answer = Vec<Vec<String>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// One of the fixed statements, with the values of its parameters.
    Fixed(Fixed, Vec<String>),
    /// A query that is written for one statement. It means the same under any `search_path`.
    Written(String),
}

impl Question {
    pub fn about(subject: Fixed, value: impl ToString) -> Question {
        Question::Fixed(subject, vec![value.to_string()])
    }

    /// Whether it looks names up as the client would. The others are asked under `pg_catalog` alone.
    pub fn needs_the_clients_path(&self) -> bool {
        match self {
            Question::Fixed(subject, _) => subject.is_qualified(),
            Question::Written(_) => true,
        }
    }

    /// Roughly the memory that it takes with this answer.
    pub fn bytes_with(&self, answer: &Answer) -> usize {
        let own = match self {
            Question::Fixed(_, values) => values.as_slice(),
            Question::Written(sql) => std::slice::from_ref(sql),
        };
        128 + own.iter().chain(answer.iter().flatten()).map(|text| 32 + text.len()).sum::<usize>()
    }
}

/// A string literal that reads the same under any `standard_conforming_strings`.
pub(crate) fn literal(text: &str) -> String {
    let prefix = if text.contains('\\') { "E" } else { "" };
    format!("{prefix}'{}'", text.replace('\\', "\\\\").replace('\'', "''"))
}

/// The text of an array with these elements.
pub(super) fn array(elements: impl IntoIterator<Item = impl ToString>) -> String {
    let quote = |text: String| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let elements = elements.into_iter().map(|element| quote(element.to_string()));
    format!("{{{}}}", Vec::from_iter(elements).join(","))
}
