//! Reads an expression as EXPLAIN writes it. The server puts parentheses around every operation and
//! writes every keyword in capitals, so no grammar is needed.

use crate::Dialect;
use crate::lex::{Lexeme, Token, Tokens};

/// The reader and all that walks its result are recursive.
const MOST_DEPTH: usize = 64;
const TYPE_WORDS: [&str; 13] = [
    "varying",
    "precision",
    "with",
    "without",
    "time",
    "zone",
    "year",
    "month",
    "day",
    "hour",
    "minute",
    "second",
    "to",
];

/// An operand, with the casts that follow it.
pub(super) struct Term {
    pub kind: Kind,
    /// The names of the types, without their modifiers.
    pub casts: Vec<String>,
    /// Its SQL, if it reads no row.
    pub sql: String,
    /// It has a column or a subquery in it.
    pub reads_a_row: bool,
}

pub(super) enum Kind {
    /// The alias is empty if the plan has only one relation.
    Column {
        alias: String,
        name: String,
    },
    /// The index of a parameter, from 0.
    Param(usize),
    Constant,
    /// A subquery. One that is run again for each row can fail for some of them.
    Subquery {
        runs_for_each_row: bool,
    },
    /// Anything in parentheses or brackets, with the name or keyword that comes right before them.
    Group {
        callee: Option<String>,
        parts: Vec<Part>,
    },
}

pub(super) enum Part {
    Term(Term),
    /// An operator, a keyword or a comma.
    Sign(String),
}

impl Term {
    /// `None` if it makes no sense, or is too deep.
    pub fn read(text: &str) -> Option<Term> {
        let tokens = Vec::from_iter(Tokens::new(text.as_bytes(), Dialect::default()));
        let mut reader = Reader { text, tokens: &tokens };
        let mut parts = reader.parts(0)?;
        match (parts.pop()?, parts.is_empty() && reader.tokens.is_empty()) {
            (Part::Term(only), true) => Some(only),
            (last, _) => {
                parts.push(last);
                Some(Term::new(Kind::Group { callee: None, parts }, Vec::new(), text))
            }
        }
    }

    fn new(kind: Kind, casts: Vec<String>, sql: &str) -> Term {
        let mut term = Term { kind, casts, sql: String::new(), reads_a_row: false };
        term.reads_a_row = matches!(term.kind, Kind::Column { .. } | Kind::Subquery { .. })
            || term.children().any(|child| child.reads_a_row);
        if !term.reads_a_row {
            term.sql = sql.to_owned();
        }
        term
    }

    pub fn parts(&self) -> &[Part] {
        if let Kind::Group { parts, .. } = &self.kind { parts } else { &[] }
    }

    pub fn children(&self) -> impl Iterator<Item = &Term> {
        self.parts()
            .iter()
            .filter_map(|part| if let Part::Term(term) = part { Some(term) } else { None })
    }

    pub fn signs(&self) -> impl Iterator<Item = &str> {
        self.parts()
            .iter()
            .filter_map(|part| if let Part::Sign(sign) = part { Some(&**sign) } else { None })
    }

    /// The name of the function that it calls. `COALESCE`, `ARRAY` and the like are not functions.
    pub fn callee(&self) -> Option<&str> {
        let Kind::Group { callee: Some(name), .. } = &self.kind else { return None };
        name.contains(|character: char| !character.is_ascii_uppercase()).then_some(name)
    }

    /// Whether it or anything in it passes the test.
    pub fn any(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// The indices of the parameters in it.
    pub fn params(&self) -> Vec<usize> {
        match self.kind {
            Kind::Param(index) => vec![index],
            _ => self.children().flat_map(Term::params).collect(),
        }
    }

    /// What is left without its casts and any parentheses around the whole.
    pub fn bare(&self) -> &Term {
        match &self.kind {
            Kind::Group { callee: None, parts } if parts.len() == 1 => {
                self.children().next().map_or(self, Term::bare)
            }
            _ => self,
        }
    }

    /// The alias and the name of the column, if this is a key to sort by that is nothing more.
    pub fn sorted_column(&self) -> Option<(&str, &str)> {
        let is_a_direction = |sign| matches!(sign, "DESC" | "NULLS" | "FIRST" | "LAST");
        let is_directed = self.signs().next().is_some() && self.signs().all(is_a_direction);
        let key = if is_directed { self.children().next()? } else { self };
        let Kind::Column { alias, name } = &key.kind else { return None };
        key.casts.is_empty().then_some((alias, name))
    }

    /// Its text with `?` for whatever reads no row, which is all that a constant's plan and a
    /// parameter's can have in common.
    pub fn skeleton(&self) -> String {
        let part = |part: &Part| match part {
            Part::Term(term) => term.skeleton(),
            Part::Sign(sign) => sign.clone(),
        };
        let core = match &self.kind {
            _ if !self.reads_a_row => return "?".to_owned(),
            Kind::Column { alias, name } => format!("{alias}.{name}"),
            Kind::Group { callee, parts } => {
                let parts = Vec::from_iter(parts.iter().map(part)).join(" ");
                format!("{}({parts})", callee.as_deref().unwrap_or_default())
            }
            _ => "subquery".to_owned(),
        };
        core + &self.casts.concat()
    }
}

struct Reader<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl<'a> Reader<'a> {
    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(ahead).and_then(|token| self.text.get(token.span())).unwrap_or_default()
    }

    fn take(&mut self) -> Option<Token> {
        self.tokens.split_off_first().copied()
    }

    /// Whether the next token is one of `signs`, with no space before it.
    fn touches(&self, end: usize, signs: &[&str]) -> bool {
        self.tokens.first().is_some_and(|next| next.start == end) && signs.contains(&self.peek(0))
    }

    /// Reads up to a closing parenthesis or bracket, or to the end.
    fn parts(&mut self, depth: usize) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        while !matches!(self.peek(0), "" | ")" | "]") {
            parts.push(self.part(depth)?);
        }
        (depth < MOST_DEPTH).then_some(parts)
    }

    fn part(&mut self, depth: usize) -> Option<Part> {
        let (spelling, start) = (self.peek(0), self.tokens.first()?.start);
        let kind = match (self.tokens[0].kind, spelling) {
            (_, "(" | "[") => self.group(None, depth)?,
            (Lexeme::Symbol, _) => return Some(Part::Sign(self.operator()?)),
            (Lexeme::Param, _) => {
                self.take();
                // `$0` is always the result of a subquery.
                spelling[1..]
                    .parse::<usize>()
                    .ok()?
                    .checked_sub(1)
                    .map_or(Kind::Constant, Kind::Param)
            }
            (Lexeme::Literal(_), _) | (_, "true" | "false" | "NULL") => {
                self.take().map(|_| Kind::Constant)?
            }
            (_, "SubPlan" | "InitPlan" | "hashed" | "rescan") if self.peek(1) != "." => {
                while self.take()?.kind == Lexeme::Word {}
                Kind::Subquery { runs_for_each_row: matches!(spelling, "SubPlan" | "rescan") }
            }
            _ => {
                let (qualifier, name, end) = self.name()?;
                if self.touches(end, &["("]) || name == "ARRAY" {
                    self.group(Some(name), depth)?
                } else if spelling.starts_with(|first: char| first.is_ascii_uppercase()) {
                    return Some(Part::Sign(name));
                } else {
                    Kind::Column { alias: qualifier, name }
                }
            }
        };
        let mut casts = Vec::new();
        while [self.peek(0), self.peek(1)] == [":", ":"] {
            self.tokens = &self.tokens[2..];
            casts.push(self.type_name(depth)?);
        }
        let end = self.tokens.first().map_or(self.text.len(), |next| next.start);
        Some(Part::Term(Term::new(kind, casts, self.text.get(start..end)?.trim_end())))
    }

    fn group(&mut self, callee: Option<String>, depth: usize) -> Option<Kind> {
        self.take().filter(|_| depth < MOST_DEPTH)?;
        let parts = self.parts(depth + 1)?;
        self.take().map(|_| Kind::Group { callee, parts })
    }

    fn operator(&mut self) -> Option<String> {
        const CHARACTERS: [&str; 17] =
            ["+", "-", "*", "/", "<", ">", "=", "~", "!", "@", "#", "%", "^", "&", "|", "`", "?"];
        let first = self.take()?;
        let mut end = first.end;
        while self.touches(end, &CHARACTERS) {
            end = self.take()?.end;
        }
        Some(self.text.get(first.start..end)?.to_owned())
    }

    /// Reads `a` or `a.b`. Returns the qualifier or nothing, the name, and where it ends.
    fn name(&mut self) -> Option<(String, String, usize)> {
        let unquoted = |name: &str| match name.strip_prefix('"') {
            Some(rest) => rest.strip_suffix('"').unwrap_or(rest).replace("\"\"", "\""),
            None => name.to_owned(),
        };
        let mut qualifier = String::new();
        if self.peek(1) == "." {
            qualifier = unquoted(self.peek(0));
            self.tokens = &self.tokens[2..];
        }
        Some((qualifier, unquoted(self.peek(0)), self.take()?.end))
    }

    fn type_name(&mut self, depth: usize) -> Option<String> {
        let (_, name, mut end) = self.name()?;
        loop {
            if self.touches(end, &["(", "["]) {
                let before = self.tokens;
                self.group(None, depth)?;
                end = before[before.len() - self.tokens.len() - 1].end;
            } else if TYPE_WORDS.contains(&self.peek(0)) {
                end = self.take()?.end;
            } else {
                return Some(name);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skeleton(text: &str) -> String {
        Term::read(text).unwrap().skeleton()
    }

    #[test]
    fn a_constant_and_a_parameter_give_the_same_skeleton() {
        for (literal, generic) in [
            ("(t.id = '-5'::integer)", "(t.id = $1)"),
            ("(t.a > '9'::double precision)", "(t.a > ($1)::double precision)"),
            ("(t.id = ANY ('{1,2}'::integer[]))", "(t.id = ANY (ARRAY[$1, $2]))"),
            ("((\"T\".c)::text ~~ 'a)%'::text)", "((\"T\".c)::text ~~ ($1 || '%'::text))"),
            ("(t.at < '2030-01-01'::timestamp(3) with time zone)", "(t.at < (now() - $1))"),
        ] {
            assert_eq!(skeleton(literal), skeleton(generic));
        }
    }

    #[test]
    fn the_order_of_conditions_and_their_casts_count() {
        assert_ne!(skeleton("((t.a = 1) AND (t.b = 2))"), skeleton("((t.b = 2) AND (t.a = 1))"));
        assert_ne!(skeleton("((t.a)::integer = 1)"), skeleton("((t.a)::text = 1)"));
        assert_ne!(skeleton("(t.a ->> 'k'::text)"), skeleton("(t.a -> 'k'::text)"));
    }

    #[test]
    fn nonsense_and_great_depth_are_refused() {
        for text in ["", "(t.a = ", "t.a::", &"(".repeat(100_000), &"a::b(".repeat(100_000)] {
            assert!(Term::read(text).is_none(), "{text:.20}");
        }
    }
}
