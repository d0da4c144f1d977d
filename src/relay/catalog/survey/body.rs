//! Reads the body of a function in SQL or PL/pgSQL.
//!
//! The planner copies a simple SQL function into the plan, and reads its text only then, so a cached
//! plan keeps what its names and strings meant at that moment. Any other body is read as it runs,
//! and matters only if it can reach something that tells how the query was sent.

use std::collections::BTreeSet;

use crate::lex::{Lexeme, Token, Tokens};
use crate::param::builtins::{builtin, is_builtin_type};
use crate::param::rules::{is_introspective, names_the_clock};
use crate::{Dialect, Reason, keyword_category};

/// A name with its schema, if it has one.
pub(super) type Name = (Option<String>, String);

const NOT_CALLS: [&str; 22] = [
    "all", "and", "any", "array", "as", "cast", "coalesce", "else", "exists", "from", "greatest",
    "in", "least", "not", "nullif", "on", "or", "select", "then", "values", "when", "where",
];

/// Whether a name before a parenthesis is built in, or is a word of SQL or PL/pgSQL.
pub(super) fn is_always_known(name: &str) -> bool {
    builtin(name).is_some()
        || is_builtin_type(name)
        || keyword_category(name).is_some()
        || matches!(name, "assert" | "elseif" | "elsif" | "perform" | "query" | "while")
}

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

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| token.is_any(self.text.as_bytes(), words))
    }

    pub fn mentions(&self, operator: &str) -> bool {
        self.text.contains(operator)
    }

    pub fn may_write(&self) -> bool {
        self.has_any(&["insert", "update", "delete", "merge", "truncate"])
    }

    /// Whether a client could tell how often it has run.
    pub fn has_effects(&self) -> bool {
        const LEVELS: [&str; 5] = ["debug", "log", "info", "notice", "warning"];
        let is_a_notice = |pair: &[Token]| {
            self.is(&pair[0], "raise") && pair[1].is_any(self.text.as_bytes(), &LEVELS)
        };
        let has_an_effect = |(_, name): &Name| {
            matches!(&**name, "nextval" | "setval" | "pg_notify") || name.contains("_advisory_")
        };
        self.may_write()
            || self.has_any(&["notify"])
            || self.tokens.windows(2).any(is_a_notice)
            || self.calls().iter().any(has_an_effect)
    }

    pub fn is_introspective(&self) -> bool {
        self.tokens.iter().filter_map(|token| self.name(token)).any(|name| is_introspective(&name))
    }

    /// The name that starts with the first of `tokens`, and what follows it.
    fn qualified<'t>(&self, tokens: &'t [Token]) -> Option<(Name, &'t [Token])> {
        match tokens {
            [schema, dot, name, rest @ ..] if self.is(dot, ".") => {
                Some(((Some(self.name(schema)?), self.name(name)?), rest))
            }
            [name, rest @ ..] => Some(((None, self.name(name)?), rest)),
            [] => None,
        }
    }

    /// Every name that a parenthesis follows, apart from keywords that cannot name a function.
    pub fn calls(&self) -> BTreeSet<Name> {
        let call_at = |at: usize| {
            let is_qualified = at > 0 && self.is(&self.tokens[at - 1], ".");
            let is_keyword = self.tokens[at].is_any(self.text.as_bytes(), &NOT_CALLS);
            let (name, rest) = self.qualified(&self.tokens[at..])?;
            (self.is(rest.first()?, "(") && !is_qualified && !is_keyword).then_some(name)
        };
        (0..self.tokens.len()).filter_map(call_at).collect()
    }

    /// Every name that a dot precedes, which may be a call on the row before the dot.
    pub fn fields(&self) -> impl Iterator<Item = String> {
        let pairs = self.tokens.windows(2).filter(|pair| self.is(&pair[0], "."));
        pairs.filter_map(|pair| self.name(&pair[1]))
    }

    /// Every name that could be that of a relation.
    pub fn relations(&self) -> BTreeSet<Name> {
        const LEADS: [&str; 8] =
            ["from", "join", "into", "update", "using", "table", "only", "truncate"];
        let mut is_in_from = false;
        let mut names = BTreeSet::new();
        for (at, token) in self.tokens.iter().enumerate() {
            let is_any = |words: &[&str]| token.is_any(self.text.as_bytes(), words);
            is_in_from = is_any(&["from", "using"]) || is_in_from && !is_any(&["where", ";"]);
            if is_any(&LEADS) || is_in_from && is_any(&[","]) {
                names.extend(self.qualified(&self.tokens[at + 1..]).map(|(name, _)| name));
            }
        }
        names
    }

    /// Every name that could be that of a type: in a cast, before a string, or as a call.
    pub fn possible_types(&self) -> Vec<String> {
        let type_name = |pair: &[Token]| match pair {
            [before, name] if self.is(before, ":") || self.is(before, "as") => self.name(name),
            [name, next] if self.is_string(next) => self.name(name),
            _ => None,
        };
        let calls = self.calls().into_iter().map(|(_, name)| name);
        let names = self.tokens.windows(2).filter_map(type_name);
        names.chain(calls.filter(|name| builtin(name).is_none())).collect()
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
        let has_qualified_type = (self.tokens.windows(3))
            .any(|run| (self.is(&run[0], ":") || self.is(&run[0], "as")) && self.is(&run[2], "."));
        let has_lookup = has_qualified_type
            || self.tokens.iter().filter_map(|token| self.name(token)).any(looks_a_name_up);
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
