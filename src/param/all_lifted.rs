//! The template that a statement would have if its steady literals were lifted too.

use std::sync::Arc;

use super::forms::Forms;
use super::hole::{Fillings, Hole, HoleKind};
use super::pattern::Pattern;
use super::template::Template;
use super::walker;
use crate::{Dialect, Error, Limits, Tree};

/// What a template with steady literals keeps, so that only the first request for this parses.
pub(super) struct AllLifted {
    pattern: Pattern,
    template: Arc<Template>,
}

/// Rewrites `sql` again with no literal held steady. `template` and `fillings` are its result.
pub(super) fn lift_all(
    sql: &str,
    dialect: Dialect,
    limits: Limits,
    template: &Template,
    fillings: &Fillings,
) -> Result<(Arc<Template>, Fillings), Error> {
    let mut new_fillings = Fillings::default();
    if let Some(known) = template.all_lifted.get()
        && known.pattern.matches(sql, dialect, &mut new_fillings)
    {
        known.template.assemble(sql, &mut new_fillings);
        return Ok((known.template.clone(), new_fillings));
    }

    // With the same comments and inline holes, the new template serves every text that the old one
    // does.
    let mut other_holes = Vec::new();
    for (hole, filling) in template.holes.iter().zip(&fillings.holes) {
        if !matches!(hole.kind, HoleKind::Lifted(_)) {
            other_holes.push(Hole::new(filling.span(), hole.kind));
        }
    }
    let tree = Tree::parse(sql, dialect, limits)?;
    let analysis = walker::analyze(&tree, sql, dialect, Forms::Public);
    let lifted = Arc::new(Template::build(&analysis, &other_holes, &mut new_fillings));
    let pattern = Pattern::new(sql, dialect, lifted.holes());
    if size_of::<AllLifted>() + pattern.size() + lifted.size() <= template.all_lifted_allowance {
        let known = AllLifted { pattern, template: lifted.clone() };
        template.all_lifted.get_or_init(|| Box::new(known));
    }
    Ok((lifted, new_fillings))
}
