//! The output buffer, and how names and strings are spelled in it.

use crate::ast::{List, Node};
use crate::ffi::{Keyword, keyword};
use crate::{Error, ErrorKind};

pub(super) struct Writer {
    pub out: String,
    /// The first node that could not be written.
    unwritable: Option<&'static str>,
}

/// Whether the word reads back as itself, if it is not a keyword.
pub(super) fn is_plain(word: &str) -> bool {
    let [b'a'..=b'z' | b'_', rest @ ..] = word.as_bytes() else { return false };
    rest.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

pub(super) fn is_keyword_anywhere(word: &str) -> bool {
    // These are unreserved, and yet are taken as keywords in some places where a name can stand.
    const AMBIGUOUS: &str = "cube current escape format groups nested nulls operator partition \
        range recursive rollup rows set unbounded without";
    keyword(word).is_some_and(|kind| {
        kind == Keyword::Restricted || AMBIGUOUS.split(' ').any(|other| other == word)
    })
}

impl Writer {
    pub fn new() -> Writer {
        Writer { out: String::with_capacity(256), unwritable: None }
    }

    pub fn finish(self) -> Result<String, Error> {
        match self.unwritable {
            None => Ok(self.out),
            Some(node) => {
                Err(Error::new(ErrorKind::Deparse, format!("this {node} cannot be written as SQL")))
            }
        }
    }

    pub fn refuse<'a>(&mut self, node: impl Into<Node<'a>>) {
        self.unwritable.get_or_insert(node.into().type_name());
    }

    #[inline]
    pub fn push(&mut self, text: &str) -> &mut Writer {
        self.out.push_str(text);
        self
    }

    #[inline]
    pub fn push_if(&mut self, condition: bool, text: &str) -> &mut Writer {
        self.push(if condition { text } else { "" })
    }

    pub fn number(&mut self, number: i32) -> &mut Writer {
        use std::fmt::Write;
        let _ = write!(self.out, "{number}");
        self
    }

    fn quoted(&mut self, quote: char, text: &str) -> &mut Writer {
        self.out.push(quote);
        for character in text.chars() {
            self.out.push(character);
            self.out.extend(
                (character == quote || quote == '\'' && character == '\\').then_some(character),
            );
        }
        self.out.push(quote);
        self
    }

    /// The spelling reads the same whatever `standard_conforming_strings` is.
    pub fn string(&mut self, text: &str) -> &mut Writer {
        self.push_if(text.contains('\\'), "E").quoted('\'', text)
    }

    pub fn quoted_name(&mut self, name: &str) -> &mut Writer {
        self.quoted('"', name)
    }

    pub fn name<'a>(&mut self, name: impl Into<Option<&'a str>>) -> &mut Writer {
        let name = name.into().unwrap_or_default();
        if is_plain(name) && !is_keyword_anywhere(name) {
            self.push(name)
        } else {
            self.quoted_name(name)
        }
    }

    /// A name after a dot, where any keyword may stand.
    pub fn label(&mut self, name: &str) -> &mut Writer {
        if is_plain(name) { self.push(name) } else { self.quoted_name(name) }
    }

    pub fn dotted(&mut self, parts: List<'_>) -> &mut Writer {
        for (index, part) in parts.iter().enumerate() {
            match part.as_str() {
                Some(first) if index == 0 => self.name(first),
                Some(later) => self.push(".").label(later),
                None => self.push_if(index > 0, ".").push("*"),
            };
        }
        self
    }

    pub fn joined<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut write: impl FnMut(&mut Writer, T),
    ) -> &mut Writer {
        for (index, item) in items.into_iter().enumerate() {
            write(self.push_if(index > 0, separator), item);
        }
        self
    }

    /// `before`, the items with commas between, and `after`. Nothing for an empty list.
    pub fn list<'a>(
        &mut self,
        before: &str,
        items: List<'a>,
        after: &str,
        write: impl FnMut(&mut Writer, Node<'a>),
    ) -> &mut Writer {
        if items.is_empty() {
            self
        } else {
            self.push(before).joined(items, ", ", write).push(after)
        }
    }

    pub fn names(&mut self, before: &str, names: List<'_>, after: &str) -> &mut Writer {
        self.list(before, names, after, |writer, name| _ = writer.name(name.as_str()))
    }

    /// `before` and the name, if there is one.
    pub fn name_after(&mut self, before: &str, name: Option<&str>) -> &mut Writer {
        if name.is_some() { self.push(before).name(name) } else { self }
    }
}
