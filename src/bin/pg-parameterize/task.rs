//! What to do with each statement.

use pg_parameterize::{
    Dialect, Error, Fingerprint, Literals, NormalizeOptions, Parameterized, Parser, Rewriter,
    RewriterConfig, Scratch, Tree,
};

use crate::args::{Input, NormalizeFlags};

pub enum Task {
    Rewrite { dialect: Dialect, cache: Option<Box<(Rewriter, Scratch)>>, explain: bool },
    Normalize { parser: Parser, options: NormalizeOptions, lexer_only: bool },
    Fingerprint(Parser),
    Tree(Parser),
}

pub enum Answer<'a> {
    Rewritten { statement: Parameterized<'a>, explain: bool },
    Normalized(String),
    Fingerprint(Fingerprint),
    Tree(Tree),
}

impl Task {
    pub fn rewrite(input: &Input, cached: bool, explain: bool) -> Task {
        let cache = || {
            Box::new((
                Rewriter::new(RewriterConfig::default().literals(Literals::All)),
                Scratch::default(),
            ))
        };
        Task::Rewrite { dialect: input.dialect(), cache: cached.then(cache), explain }
    }

    pub fn normalize(input: &Input, flags: &NormalizeFlags) -> Task {
        let options = NormalizeOptions::default()
            .strip_comments(flags.strip_comments)
            .squash_lists(flags.squash_lists);
        Task::Normalize { parser: input.parser(), options, lexer_only: flags.lexer_only }
    }

    pub fn run<'a>(&'a mut self, sql: &'a str) -> Result<Answer<'a>, Error> {
        match self {
            Task::Rewrite { dialect, cache, explain } => {
                let statement = match cache.as_deref_mut() {
                    Some((rewriter, scratch)) => rewriter.rewrite(sql, *dialect, scratch)?,
                    None => Parser::new().dialect(*dialect).parameterize(sql)?,
                };
                Ok(Answer::Rewritten { statement, explain: *explain })
            }
            Task::Normalize { parser, options, lexer_only: true } => {
                Ok(Answer::Normalized(parser.redact(sql, *options)))
            }
            Task::Normalize { parser, options, .. } => {
                parser.normalize(sql, *options).map(Answer::Normalized)
            }
            Task::Fingerprint(parser) => parser.fingerprint(sql).map(Answer::Fingerprint),
            Task::Tree(parser) => parser.parse(sql).map(Answer::Tree),
        }
    }
}
