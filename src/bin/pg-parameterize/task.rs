//! What to do with each statement.

use pg_parameterize::{
    Dialect, Error, Fingerprint, FormatOptions, Literals, NormalizeOptions, Parameterized,
    ParseMode, Parser, Plpgsql, Rewriter, RewriterConfig, Scratch, Tree,
};

use crate::args::NormalizeFlags;

pub enum Task {
    Rewrite { cache: Option<Box<(Rewriter, Scratch)>>, explain: bool },
    Normalize { options: NormalizeOptions, lexer_only: bool },
    Fingerprint,
    Tree,
    Parse(ParseMode),
    Plpgsql,
    Format(FormatOptions),
}

pub enum Answer<'a> {
    Rewritten {
        statement: Parameterized<'a>,
        explain: bool,
    },
    Normalized(String),
    Fingerprint(Fingerprint),
    Tree(Tree),
    /// The tree as JSON.
    Parse(String),
    Plpgsql(Plpgsql),
    Formatted(String),
}

impl Task {
    pub fn rewrite(cached: bool, explain: bool) -> Task {
        let cache = || {
            Box::new((
                Rewriter::new(RewriterConfig::default().literals(Literals::All)),
                Scratch::default(),
            ))
        };
        Task::Rewrite { cache: cached.then(cache), explain }
    }

    pub fn normalize(flags: &NormalizeFlags) -> Task {
        let options = NormalizeOptions::default()
            .strip_comments(flags.strip_comments)
            .squash_lists(flags.squash_lists);
        Task::Normalize { options, lexer_only: flags.lexer_only }
    }

    /// Whether no value may be printed, even in an error.
    pub fn hides_values(&self) -> bool {
        matches!(self, Task::Normalize { .. })
    }

    pub fn run<'a>(&'a mut self, sql: &'a str, dialect: Dialect) -> Result<Answer<'a>, Error> {
        let parser = Parser::new().dialect(dialect);
        match self {
            Task::Rewrite { cache, explain } => {
                let statement = match cache.as_deref_mut() {
                    Some((rewriter, scratch)) => rewriter.rewrite(sql, dialect, scratch)?,
                    None => parser.parameterize(sql)?,
                };
                Ok(Answer::Rewritten { statement, explain: *explain })
            }
            Task::Normalize { options, lexer_only: true } => {
                Ok(Answer::Normalized(parser.redact(sql, *options)))
            }
            Task::Normalize { options, lexer_only: false } => {
                parser.normalize(sql, *options).map(Answer::Normalized)
            }
            Task::Fingerprint => parser.fingerprint(sql).map(Answer::Fingerprint),
            Task::Tree => parser.parse(sql).map(Answer::Tree),
            Task::Parse(mode) => parser.parse_as(sql, *mode)?.to_json().map(Answer::Parse),
            Task::Plpgsql => parser.parse_plpgsql(sql).map(Answer::Plpgsql),
            Task::Format(options) => parser.format(sql, *options).map(Answer::Formatted),
        }
    }
}
