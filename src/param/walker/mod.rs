//! Walks a statement, tells the rule table where each expression stands, and records a verdict on
//! each literal.
//!
//! A verdict may depend on the tree, on that literal's own spelling, and on the value of one that
//! is marked as decisive. Anything else that it takes from a value must be recorded as that
//! literal's `Demand`.
//! The shape cache relies on this.

mod expression;
mod forms;
mod statement;

use smallvec::SmallVec;

use super::Reason;
use super::forms::{Forms, Treatment};
use super::rules::{self, Keep, Place};
use super::site::Site;
use crate::ast::{AConst, Constant, Node};
use crate::lex::Class;
use crate::{Dialect, Tree, stack};

/// The verdicts on one text.
pub(crate) struct Analysis<'a> {
    pub sql: &'a str,
    pub dialect: Dialect,
    /// In text order.
    pub sites: Vec<Site>,
    /// The values that needed decoding.
    pub buffer: String,
    pub skipped: Option<Reason>,
    pub forms: Forms,
    /// The highest `$n` that the text has already.
    pub own_params: usize,
    /// By the start of the site, in text order. Only the relay's forms have any.
    treatments: Vec<(u32, Treatment)>,
}

impl Analysis<'_> {
    /// The sites that become parameters.
    pub fn lifted(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter().filter(|site| site.kept.is_none())
    }

    /// Why the statement is to be skipped, with its sites lifted and kept as they are now.
    pub fn reason_to_skip(&self) -> Option<Reason> {
        const MOST_PARAMS: usize = u16::MAX as usize;
        let params_at_most = match self.forms {
            Forms::Public => self.lifted().count(),
            // Padding at most doubles a list.
            Forms::Query | Forms::Unnamed => self.own_params + 2 * self.lifted().count(),
        };
        self.skipped.or((params_at_most > MOST_PARAMS).then_some(Reason::TooManyParameters))
    }

    pub fn treatment(&self, site: &Site) -> Option<Treatment> {
        let index = self.treatments.binary_search_by_key(&site.start, |&(start, _)| start).ok()?;
        Some(self.treatments[index].1)
    }
}

pub(crate) fn analyze<'a>(
    tree: &Tree,
    sql: &'a str,
    dialect: Dialect,
    forms: Forms,
) -> Analysis<'a> {
    let analysis = Analysis {
        sql,
        dialect,
        sites: Vec::with_capacity(16),
        buffer: String::new(),
        skipped: None,
        forms,
        own_params: 0,
        treatments: Vec::new(),
    };
    let mut walker = Walker {
        analysis,
        open: SmallVec::new(),
        seen: Seen::default(),
        last_own_param: None,
        columns_seen: 0,
    };
    let statements = tree.statements();
    match statements.len() {
        0 => walker.skip(Reason::Empty),
        1 => {}
        _ => walker.skip(Reason::MultipleStatements),
    }
    for statement in statements {
        if !statement.is_query() {
            walker.skip(Reason::Utility);
        }
        walker.statement(statement, statement::Role::Top);
    }
    if walker.seen.fragile_full_join {
        walker.keep_from(0, Reason::FullJoin);
    }
    if walker.analysis.sites.iter().any(|site| site.kept.is_some() && site.names_the_clock(sql)) {
        walker.skip(Reason::ClockString);
    }
    if walker.last_own_param.is_some() {
        walker.analysis.sites.retain(|site| site.kept != Some(Reason::HasParameters));
    }
    walker.analysis.treatments.sort_unstable_by_key(|&(start, _)| start);
    walker.analysis.sites.sort_unstable_by_key(|site| site.start);
    walker.analysis
}

/// How much of an expression the planner can evaluate when its literals are inline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fold {
    /// A constant that may be NULL, for which the planner drops the other operands of a strict
    /// operator.
    Null,
    /// A literal, or something made of literals that cannot fail.
    Literal,
    /// A constant whose evaluation could raise an error.
    Computed,
    /// It uses a column, but a constant condition in it may fold that away.
    Partial,
    Variable,
}

impl Fold {
    fn is_constant(self) -> bool {
        self <= Fold::Computed
    }
}

/// Whether an expression is evaluated each time the statement runs. If so, an error that the
/// planner would have raised in it is still raised with parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reached {
    Always,
    Maybe,
}

/// Counts and flags that reach beyond one expression.
#[derive(Clone, Copy, Default)]
struct Seen {
    /// Constant expressions that could fail, lifted because they are always reached.
    computed: usize,
    set_functions: usize,
    /// PARTITION BY and ORDER BY items of windows that hold a literal.
    window_keys: usize,
    fragile_full_join: bool,
}

struct Walker<'a> {
    analysis: Analysis<'a>,
    /// The indices of the sites that can still be lifted, ascending.
    open: SmallVec<[u32; 16]>,
    seen: Seen,
    /// The index of the latest site that stands for a parameter of the text's own.
    last_own_param: Option<usize>,
    /// How many columns have been given a stored value.
    columns_seen: u16,
}

impl Walker<'_> {
    /// The first reason stands.
    fn skip(&mut self, reason: Reason) {
        self.analysis.skipped.get_or_insert(reason);
    }

    /// The literals met from now on are those at or after this mark.
    fn mark(&self) -> usize {
        self.analysis.sites.len()
    }

    fn keep_from(&mut self, mark: usize, reason: Reason) {
        if self.last_own_param >= Some(mark) && rules::is_about_planning(reason) {
            self.skip(reason);
        }
        while let Some(&index) = self.open.last()
            && index as usize >= mark
        {
            self.analysis.sites[index as usize].kept = Some(reason);
            self.open.pop();
        }
    }

    /// Records that something depends on the exact values of the literals from `mark` on.
    fn mark_decisive_from(&mut self, mark: usize) {
        for site in &mut self.analysis.sites[mark..] {
            site.is_decisive = true;
        }
    }

    fn visit<'t>(
        &mut self,
        node: impl Into<Option<Node<'t>>>,
        place: Place,
        reached: Reached,
    ) -> Fold {
        let Some(node) = node.into() else { return Fold::Literal };
        let mark = self.mark();
        let (fold, is_bare) = match node {
            Node::ColumnRef(_) => return Fold::Variable,
            Node::AConst(literal) => (self.literal(literal), true),
            _ => (stack::recurse(|| self.expression(node, place, reached)), false),
        };
        let is_string = || {
            self.analysis.sites.get(mark).is_some_and(|site| site.reading.class == Class::String)
        };
        match place.rule() {
            Keep::BareString(reason) if is_bare && is_string() => self.keep_from(mark, reason),
            Keep::BareLiteral(reason) if is_bare => self.keep_from(mark, reason),
            Keep::ColumnFree(reason) if fold.is_constant() => self.keep_from(mark, reason),
            Keep::Everything(reason) => self.keep_from(mark, reason),
            _ => {}
        }
        fold
    }

    fn visit_all<'t>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'t>>,
        place: Place,
        reached: Reached,
    ) {
        for node in nodes {
            self.visit(node, place, reached);
        }
    }

    fn literal(&mut self, literal: AConst<'_>) -> Fold {
        let value = literal.value();
        let Analysis { sql, dialect, ref mut buffer, .. } = self.analysis;
        if let Some(at) = literal.location() {
            // With a call for each, the quick site is written straight to the list.
            if let Some(site) = Site::locate_quickly(sql.as_bytes(), at, value) {
                self.add_site(site);
            } else if let Some(site) = Site::locate_in_full(sql, at, value, dialect, buffer) {
                self.add_site(site);
            }
        }
        if value == Constant::Null { Fold::Null } else { Fold::Literal }
    }

    #[inline(always)]
    fn add_site(&mut self, site: Site) {
        if site.kept.is_none() {
            self.open.push(self.mark() as u32);
        }
        self.analysis.sites.push(site);
    }

    /// Takes note of the name of a function or relation.
    fn name(&mut self, name: Option<&str>) {
        if name.is_some_and(rules::is_introspective) {
            self.skip(Reason::Introspection);
        }
    }
}
