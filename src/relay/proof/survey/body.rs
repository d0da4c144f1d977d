//! Reads the body of an SQL function. The planner copies a simple one into the plan, and reads its
//! text only then, so a cached plan keeps what its names and strings meant at that moment.

use crate::lex::{Lexeme, Token, Tokens};
use crate::param::builtins::{builtin, is_builtin_type};
use crate::param::rules::names_the_clock;
use crate::{Dialect, Reason};

pub(super) struct Body<'a> {
    text: &'a str,
    tokens: Vec<Token>,
}

impl<'a> Body<'a> {
    pub fn new(text: &'a str) -> Body<'a> {
        let tokens = Tokens::new(text.as_bytes(), Dialect::default()).without_comments().collect();
        Body { text, tokens }
    }

    fn is(&self, token: &Token, word: &str) -> bool {
        token.is(self.text.as_bytes(), word)
    }

    /// A function that returns one value is not inlined if it has a FROM or INTO of its own.
    pub fn reads_or_fills_a_table(&self) -> bool {
        let mut depth = 0;
        self.tokens.windows(2).any(|pair| {
            depth += i32::from(self.is(&pair[0], "(")) - i32::from(self.is(&pair[0], ")"));
            let is_clause = self.is(&pair[1], "from") || self.is(&pair[1], "into");
            depth == 0 && is_clause && !self.is(&pair[0], "distinct")
        })
    }

    fn name(&self, token: &Token) -> Option<String> {
        let spelling = self.text.get(token.span())?;
        match token.kind {
            Lexeme::Word => Some(spelling.to_ascii_lowercase()),
            Lexeme::QuotedName => Some(spelling.trim_matches('"').replace("\"\"", "\"")),
            _ => None,
        }
    }

    /// Every name that a parenthesis follows or a dot precedes, since either can be a call.
    pub fn calls(&self) -> Vec<String> {
        let callee = |pair: &[Token]| match pair {
            [name, next] if self.is(next, "(") => self.name(name),
            [dot, name] if self.is(dot, ".") => self.name(name),
            _ => None,
        };
        self.tokens.windows(2).filter_map(callee).collect()
    }

    /// Every name that could be that of an added type: in a cast, before a string, or as a call.
    pub fn possible_types(&self) -> Vec<String> {
        let type_name = |pair: &[Token]| match pair {
            [before, name] if self.is(before, ":") || self.is(before, "as") => self.name(name),
            [name, next] if self.is_string(next) => self.name(name),
            _ => None,
        };
        let calls = self.calls().into_iter().filter(|name| builtin(name).is_none());
        let names = self.tokens.windows(2).filter_map(type_name).chain(calls);
        names.filter(|name| !is_builtin_type(name)).collect()
    }

    pub fn collations(&self) -> Vec<String> {
        let clauses = self.tokens.windows(2).filter(|pair| self.is(&pair[0], "collate"));
        clauses.filter_map(|pair| self.name(&pair[1])).collect()
    }

    fn is_string(&self, token: &Token) -> bool {
        let spelling = self.text.get(token.span()).unwrap_or_default();
        matches!(token.kind, Lexeme::Literal(_)) && spelling.ends_with(['\'', '$'])
    }

    /// The strings that could be labels of an enum. It fails for one whose meaning could depend on
    /// anything else: the clock, a setting, or what a name refers to.
    pub fn strings(&self) -> Result<Vec<String>, Reason> {
        let looks_a_name_up = |name: String| {
            matches!(&*name, "nextval" | "currval" | "setval")
                || name.starts_with("reg") && is_builtin_type(&name)
        };
        let has_lookup =
            self.tokens.iter().filter_map(|token| self.name(token)).any(looks_a_name_up);
        let mut strings = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            let names_a_setting = at >= 2 && self.is(&self.tokens[at - 2], "current_setting");
            let spelling = self.text.get(token.span()).unwrap_or_default();
            if !self.is_string(token) || names_a_setting {
                continue;
            }
            let is_plain = |text: &&str| {
                !text.contains(|c: char| c.is_ascii_digit() || "'\\{[(<".contains(c))
                    && !names_the_clock(text)
            };
            let text = spelling.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
            let text = text.filter(is_plain).filter(|_| !has_lookup).ok_or(Reason::Unprovable)?;
            strings.push(text.to_owned());
        }
        Ok(strings)
    }
}
