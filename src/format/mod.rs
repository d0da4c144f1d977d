//! Lays SQL out in indented lines.
//!
//! Only the space between tokens and the case of keywords change. `words` reads the tokens, `roles`
//! learns from the tree what each is, the methods of `Layout` group them, and `doc` chooses where
//! the lines break.

mod doc;
mod expression;
mod layout;
mod query;
mod roles;
mod utility;
mod words;

use layout::Layout;
use words::{Comment, Word};

use crate::ast::Node;
use crate::{Error, ErrorKind, Parser, TokenKind};

/// Options for [`Parser::format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatOptions {
    width: usize,
}

impl Default for FormatOptions {
    fn default() -> FormatOptions {
        FormatOptions { width: 80 }
    }
}

impl FormatOptions {
    /// The most characters in a line. The default is 80. A line is longer only if it cannot be
    /// broken, as where a string or comment is too long.
    #[must_use]
    pub fn width(self, width: usize) -> FormatOptions {
        FormatOptions { width }
    }
}

/// The statements in indented lines of up to 80 characters, with their keywords in upper case.
///
/// Every comment is kept, in order. The result parses to an equal tree, or else this is an error,
/// and formatting it again changes nothing. It has no line break at its end.
///
/// ```
/// let sql = "select u.name, count(*) -- all of them\nfrom users u join orders using (id) group by 1";
/// let expected = "\
/// SELECT u.name, count(*) -- all of them
/// FROM users u
/// JOIN orders USING (id)
/// GROUP BY 1";
/// assert_eq!(pg_parameterize::format(sql)?, expected);
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub fn format(sql: &str) -> Result<String, Error> {
    Parser::new().format(sql, FormatOptions::default())
}

impl Parser {
    /// See [`format`](fn@crate::format).
    ///
    /// ```
    /// use pg_parameterize::{FormatOptions, Parser};
    ///
    /// let text = Parser::new().format("select a from t", FormatOptions::default().width(10))?;
    /// assert_eq!(text, "SELECT a\nFROM t");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn format(&self, sql: &str, options: FormatOptions) -> Result<String, Error> {
        let tree = self.parse(sql)?;
        let (leading, mut words) = words::read(sql, &self.scan(sql)?);
        // Indentation can take the text past the limit that its input met.
        let parser = self.limits(tree.limits.max_bytes(usize::MAX));
        let mut page = Page { comments: leading, ..Page::default() };
        let mut wrappers = tree.root().into_iter().flat_map(|root| root.node().children());
        let mut rest = &mut words[..];
        while let Some(first) = rest.first() {
            // A semicolon that ends nothing is laid out as a statement of its own.
            let wrapper = if first.key() == ";" { None } else { wrappers.next() };
            let (statement, length) = statement_and_length(wrapper, rest);
            let (own, later) = rest.split_at_mut(length);
            if let Some(statement) = statement {
                roles::assign(own, statement, sql, parser);
            }
            let (ops, comments) = Layout::of(own, statement);
            page.add(&doc::print(&ops, options.width), own[0].follows_blank_line);
            page.comments = comments.to_vec();
            rest = later;
        }
        let text = page.finish();
        match parser.parse(&text) {
            Ok(again) if again == tree && comments(parser, &text)? == comments(parser, sql)? => {
                Ok(text)
            }
            Err(error) if error.kind() != ErrorKind::Syntax => Err(error.at(None)),
            _ => Err(Error::new(ErrorKind::Deparse, "formatting would change what the text means")),
        }
    }
}

/// The statement in a `RawStmt`, and how many of the words are its own, with its semicolon.
fn statement_and_length<'a>(
    wrapper: Option<Node<'a>>,
    words: &[Word<'_>],
) -> (Option<Node<'a>>, usize) {
    let Some(Node::RawStmt(wrapper)) = wrapper else { return (None, 1) };
    let length = wrapper.stmt_len().filter(|&length| length > 0);
    let semicolon = length.map_or(usize::MAX, |it| it + wrapper.stmt_location().unwrap_or(0));
    (wrapper.stmt(), words.partition_point(|word| word.start <= semicolon).max(1))
}

fn comments(parser: Parser, sql: &str) -> Result<Vec<&str>, Error> {
    let comments = parser.scan(sql)?.into_iter().filter(|token| token.kind() == TokenKind::Comment);
    Ok(comments.map(|comment| &sql[comment.span()]).collect())
}

/// Joins statements and the comments between them. An empty line stays, and one is added on each
/// side of a statement that has several lines.
#[derive(Default)]
struct Page<'a> {
    text: String,
    /// Those that come before the next statement.
    comments: Vec<Comment<'a>>,
    needs_blank_line: bool,
}

impl Page<'_> {
    fn add(&mut self, statement: &str, follows_blank_line: bool) {
        let is_tall = statement.contains('\n');
        self.needs_blank_line |= is_tall;
        self.write_comments();
        self.start_line(follows_blank_line);
        self.text.push_str(statement);
        self.needs_blank_line = is_tall;
    }

    fn finish(mut self) -> String {
        self.write_comments();
        self.text
    }

    fn write_comments(&mut self) {
        for comment in std::mem::take(&mut self.comments) {
            if comment.starts_line {
                self.start_line(comment.follows_blank_line);
            } else {
                self.text.push(' ');
            }
            self.text.push_str(comment.text);
        }
    }

    fn start_line(&mut self, follows_blank_line: bool) {
        let is_apart = std::mem::take(&mut self.needs_blank_line) || follows_blank_line;
        if !self.text.is_empty() {
            self.text.push_str(if is_apart { "\n\n" } else { "\n" });
        }
    }
}
