//! Parses a statement that no variant matches, and adds one for it to its shape.

use std::sync::Arc;

use super::cache::Cache;
use super::history::{Recorder, Room};
use super::record::Record;
use super::variant::{Input, Keys, Variant};
use super::{Literals, RewriterConfig, agreement, family_hash, holes};
use crate::lex::Token;
use crate::param::forms::Forms;
use crate::param::hole::Fillings;
use crate::param::pattern::Pattern;
use crate::param::template::Template;
use crate::param::walker::{self, Analysis};
use crate::{Error, Tree};

/// Returns the statement's template, and sets `fillings` to its own. There are no `keys` if our
/// lexer gave up on it.
pub(super) fn learn(
    cache: &Cache,
    config: &RewriterConfig,
    input: Input<'_>,
    keys: Option<Keys>,
    pieces: &[Token],
    fillings: &mut Fillings,
) -> Result<Arc<Template>, Error> {
    let Input { sql, dialect, forms } = input;
    let tree = Tree::parse(sql, dialect, config.limits)?;
    let mut analysis = walker::analyze(&tree, sql, dialect, forms);
    let mut other_holes =
        if config.drop_comments { holes::for_comments(sql, pieces) } else { Vec::new() };
    let lexers_agree = agreement::literals_agree(&analysis, pieces)
        && agreement::comments_agree(sql, dialect, &other_holes);
    let Some(keys) = keys.filter(|_| lexers_agree) else {
        return Ok(Arc::new(Template::build(&analysis, &[], fillings)));
    };

    let keeps_steady = config.literals == Literals::Varying && analysis.skipped.is_none();
    let mut varying_in_family = 0;
    if keeps_steady && forms != Forms::Public {
        let room = cache.inspect(keys.shape_hash, Record::room).unwrap_or(Room::Left);
        varying_in_family = keep_steady_in_family(cache, &mut analysis, room);
    }

    let mut draft = cache.draft(keys.shape_hash);
    let record = &mut draft.record;
    let recorder = Recorder { keys: &cache.hash_keys, room: record.room() };
    if keeps_steady && forms == Forms::Public {
        record.liftable.keep_steady(&mut analysis, recorder);
    }
    let reason_to_skip = analysis.reason_to_skip();
    if let Some(reason) = reason_to_skip {
        holes::add_for_skip(reason, &tree, &analysis, pieces, &mut other_holes);
    } else {
        record.inline.open_varying(&analysis, recorder, &mut other_holes);
        let varying = varying_in_family + record.liftable.varying() + record.inline.varying();
        record.drop_outdated(varying);
    }
    other_holes.sort_unstable_by_key(|hole| hole.start);

    let template = Arc::new(Template::build(&analysis, &other_holes, fillings));
    // A skipped statement is sent as it is, so only its pattern needs the holes.
    let holes = if reason_to_skip.is_some() { &other_holes } else { template.holes() };
    let pattern = Pattern::new(sql, dialect, holes);
    let variant = Variant::new(template.clone(), pattern, forms, keys);
    record.add(Arc::new(variant), cache.most_record_bytes);
    draft.commit();
    Ok(template)
}

/// Under the relay's forms the values are recorded for the whole family, so that a new length of
/// list does not start from nothing. Returns how many of the family's histories vary.
fn keep_steady_in_family(cache: &Cache, analysis: &mut Analysis<'_>, room: Room) -> usize {
    // A comment has no bearing on which values vary.
    let hash = family_hash(analysis.sql, analysis.dialect, true);
    // No hit ever uses a family's record, so this is all that keeps it in the cache.
    cache.touch(hash);
    let mut draft = cache.draft(hash);
    let histories = &mut draft.record.liftable;
    let before = histories.clone();
    histories.keep_steady_in_family(analysis, Recorder { keys: &cache.hash_keys, room });
    let varying = histories.varying();
    if *histories != before {
        draft.commit();
    }
    varying
}
