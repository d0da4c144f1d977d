//! What is known about one shape, and how a newly parsed statement adds to it.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::lex::{Class, Lexeme, Token};
use crate::param::Reason;
use crate::param::forms::Treatment;
use crate::param::site::Reading;
use crate::param::template::{Hole, Template};
use crate::param::walker::Analysis;
use crate::{Dialect, Tree, ast};

/// A position stays inline while it has shown at most this many different values.
const FEW: usize = 3;
pub(super) const MOST_VARIANTS: usize = 16;

/// The values that one literal position has shown, as hashes.
#[derive(Clone, Copy, Default, PartialEq)]
struct History {
    values: [u32; FEW],
    count: u8,
    varies: bool,
}

impl History {
    fn record(&mut self, value: u32) {
        let count = usize::from(self.count);
        if self.values[..count].contains(&value) {
            return;
        }
        if count < FEW {
            (self.values[count], self.count) = (value, self.count + 1);
        } else {
            self.varies = true;
        }
    }
}

/// Statements that differ only in the values of their literals.
#[derive(Clone, Default)]
pub(super) struct Shape {
    /// They differ in the literals that are left inline. The oldest is first.
    pub variants: SmallVec<[Arc<Template>; 1]>,
    /// One for each site, under the policy `Varying`.
    histories: SmallVec<[History; 2]>,
}

impl Shape {
    /// Records the statement's values, and marks the sites that are to stay inline for now.
    pub fn keep_steady(&mut self, analysis: &mut Analysis, sql: &str, hash: impl Fn(&str) -> u32) {
        self.histories.resize(analysis.sites.len(), History::default());
        // With no room for another combination of values, whatever has changed at all is lifted.
        let is_full = self.variants.len() >= MOST_VARIANTS;
        for (site, history) in analysis.sites.iter_mut().zip(&mut self.histories) {
            if site.kept.is_some() || history.varies {
                continue;
            }
            history.record(hash(&sql[site.span()]));
            history.varies |= site.names_the_clock(sql) || is_full && history.count > 1;
            if history.varies {
                self.variants.clear();
            } else {
                site.kept = Some(Reason::Steady);
            }
        }
    }

    /// As `keep_steady`, for the relay's forms, where this is a family and has no variants. A list
    /// has one history, and a stored value needs none. Returns whether anything was learned.
    pub fn keep_steady_slots(
        &mut self,
        analysis: &mut Analysis,
        sql: &str,
        hash: impl Fn(&str) -> u32,
    ) -> bool {
        let mut slots: Vec<std::ops::Range<usize>> = Vec::new();
        for (index, site) in analysis.sites.iter().enumerate() {
            match (analysis.treatment(site), slots.last_mut()) {
                (Some(Treatment::Stored { .. } | Treatment::Cell), _) => {}
                (Some(Treatment::LaterItem | Treatment::Padding { .. }), Some(list)) => {
                    list.end = index + 1
                }
                _ => slots.push(index..index + 1),
            }
        }
        let before = self.histories.clone();
        self.histories.resize(slots.len().max(before.len()), History::default());
        for (slot, history) in slots.into_iter().zip(&mut self.histories) {
            let sites = &mut analysis.sites[slot];
            history.record(hash(&sql[sites[0].lead as usize..sites[sites.len() - 1].end as usize]));
            history.varies |=
                sites.iter().any(|site| site.kept.is_none() && site.names_the_clock(sql));
            for site in sites.iter_mut().filter(|_| !history.varies) {
                site.kept.get_or_insert(Reason::Steady);
            }
        }
        self.histories != before
    }

    /// Makes room by dropping the oldest variants, but never the new one.
    pub fn add(&mut self, variant: Arc<Template>, most_bytes: usize) {
        self.variants.push(variant);
        while self.variants.len() > MOST_VARIANTS
            || self.variants.len() > 1 && self.size() > most_bytes
        {
            self.variants.remove(0);
        }
    }

    pub fn size(&self) -> usize {
        // The cache's own records for an entry, with room for their growth.
        const OVERHEAD: usize = 256;
        let lists = self.variants.capacity() * size_of::<usize>()
            + self.histories.capacity() * size_of::<History>();
        size_of::<Shape>()
            + lists
            + self.variants.iter().map(|variant| variant.size()).sum::<usize>()
            + OVERHEAD
    }
}

/// Whether each literal that the parser saw is one that our lexer found, with the same extent.
pub(super) fn lexers_agree(analysis: &Analysis, pieces: &[Token]) -> bool {
    let mut pieces = pieces.iter();
    let mut literals = analysis.sites.iter().filter(|site| site.reading.class != Class::Bool);
    literals.all(|site| pieces.any(|piece| piece.span() == site.span()))
}

/// Whether PostgreSQL's scanner finds the same comments.
pub(super) fn comments_agree(sql: &str, dialect: Dialect, comments: &[Token]) -> bool {
    use crate::ffi::sys::{C_COMMENT, SQL_COMMENT};
    let mut ours = comments.iter().peekable();
    let scanned = crate::ffi::scan(sql, dialect, |code, span| {
        ours.next_if(|comment| matches!(code, C_COMMENT | SQL_COMMENT) && comment.span() == span);
    });
    scanned.is_ok() && ours.next().is_none()
}

/// Gives a skip holes for every token that can change without changing the verdict or causing a
/// syntax error.
pub(super) fn widen_skip(
    template: &mut Template,
    tree: &Tree,
    analysis: &Analysis,
    sql: &str,
    dialect: Dialect,
    pieces: &[Token],
    drop_comments: bool,
) {
    // These two depend on the values of the literals that stay inline.
    let by_value =
        matches!(template.skipped, Some(Reason::ClockString | Reason::TooManyParameters));
    // The grammar takes only an integer in a type modifier, and checks the range of some.
    let mut in_types = Vec::new();
    for node in
        tree.walk().filter(|node| matches!(node, ast::Node::TypeName(_))).take_while(|_| !by_value)
    {
        in_types.extend(
            node.children()
                .filter_map(|n| if let ast::Node::AConst(c) = n { c.location() } else { None }),
        );
    }
    in_types.sort_unstable();
    for piece in pieces {
        let site = analysis
            .sites
            .binary_search_by_key(&piece.start, |site| site.start as usize)
            .map(|i| analysis.sites[i]);
        let reading = match (piece.kind, site) {
            (Lexeme::Comment, _) if drop_comments && !piece.is_hint(sql.as_bytes()) => None,
            (_, Ok(site)) if site.kept.is_none() => Some(site.reading),
            (Lexeme::Literal(class), site) if !by_value => {
                let is_free = class != Class::Number
                    || site.is_ok() && in_types.binary_search(&piece.start).is_err();
                let reading = Reading { class, negate: false, int4_only: false, is_cast: false };
                if !is_free {
                    continue;
                }
                Some(reading)
            }
            _ => continue,
        };
        // A spelling that no hole accepts has to be matched as it is.
        if reading.is_some_and(|reading| {
            reading.read(sql, piece.start, dialect, &mut String::new()).is_none()
        }) {
            continue;
        }
        template.holes.push(Hole {
            start: piece.start as u32,
            end: piece.end as u32,
            reading,
            sign_length: 0,
        });
    }
}
