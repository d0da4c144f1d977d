//! Decides how each requested change is made, makes them, and checks the result.

use std::collections::BTreeMap;

use ahash::AHashSet;

use super::patch::{Content, Patches, Side};
use super::respell::{Change, Respelling, respell};
use super::{Edits, Request, refuse};
use crate::ast::Node;
use crate::ast::frames::{self, Frame};
use crate::ast::kinds::{holds_only_constants, takes_any_expression};
use crate::ast::place::{Locator, Spot, Trail};
use crate::ast::raw::{Raw, Value};
use crate::deparse::{is_written_in_rust, statement_text};
use crate::ffi::sys;
use crate::{Dialect, Error, ErrorKind, Limits, Tree};

/// The fields of utility statements that hold any expression or nothing.
const OPTIONAL_EXPRESSIONS: [&str; 6] =
    ["defexpr", "qual", "whenClause", "whereClause", "where_clause", "with_check"];

/// Returns the new root.
pub(super) fn carry_out<'a>(
    tree: &'a Tree,
    mut edits: Edits<'a>,
) -> Result<Option<Raw<'a>>, Error> {
    let requests = std::mem::take(&mut edits.requests);
    if requests.is_empty() {
        return Ok(tree.root());
    }
    let mut plan = Plan {
        locator: Locator::new(tree.root()),
        patches: Patches::new(edits.builder),
        edits,
        statements: BTreeMap::new(),
        taken: AHashSet::new(),
        needed: AHashSet::new(),
    };
    for (place, request) in requests {
        let trail = plan.locator.find(place).map_err(refuse)?;
        // A statement and the `RawStmt` around it are one place.
        plan.add(trail.up().filter(|_| trail.is_statement()).unwrap_or(trail), request)?;
    }
    if !plan.taken.is_disjoint(&plan.needed) {
        return Err(refuse("one change is inside a part that another replaces or removes"));
    }
    tree.root().map_or(Ok(None), |root| plan.finish(root))
}

struct Plan<'a> {
    edits: Edits<'a>,
    locator: Locator<'a>,
    patches: Patches<'a>,
    /// The statements with changes inside them, each with those that are made in its text.
    statements: BTreeMap<usize, Vec<Respelling>>,
    /// The spots whose content goes.
    taken: AHashSet<Spot<'a>>,
    /// The spots that hold something which is being changed.
    needed: AHashSet<Spot<'a>>,
}

impl<'a> Plan<'a> {
    fn add(&mut self, trail: Trail<'a>, request: Request<'a>) -> Result<(), Error> {
        let spot = trail.last();
        check_fit(&trail, &request)?;
        self.needed.extend(&trail.spots()[..trail.spots().len() - 1]);
        match request {
            Request::InsertBefore(_) | Request::InsertAfter(_) => {}
            Request::Push(_) => _ = self.needed.insert(spot),
            _ if self.taken.insert(spot) => {}
            _ => return Err(refuse(format!("two changes are for one {}", trail.describe()))),
        }
        if !trail.is_statement() {
            self.statements.entry(trail.statement()).or_default();
        }
        match request {
            Request::Put(node) => self.set(spot, vec![node]),
            Request::PutNumber(number) => self.patches.set_field(spot, Content::Number(number)),
            Request::Rename(name) if spot.child().is_some() => {
                self.set(spot, vec![self.edits.builder.string(&name)?]);
            }
            Request::Rename(name) => self.patches.set_field(spot, Content::Text(Some(name))),
            _ if trail.is_statement() || is_inside_rust(&trail) => self.patch(&trail, request)?,
            Request::Replace(sql) => match hidden_part(&trail) {
                Some(frame) => self.set(spot, self.edits.parse(&[frame], &sql)?),
                None => self.respell(&trail, Change::Replace(sql)),
            },
            Request::Remove if is_optional_expression(spot) => self.set(spot, Vec::new()),
            Request::Remove => self.respell(&trail, Change::Remove),
            Request::InsertBefore(sql) => self.respell(&trail, Change::InsertBefore(sql)),
            Request::InsertAfter(sql) => self.respell(&trail, Change::InsertAfter(sql)),
            Request::Push(sql) => match spot.child().and_then(|list| Spot::all_in(list).last()) {
                Some(last) => self.respell(&trail.down(last), Change::InsertAfter(sql)),
                None => self.respell(&trail, Change::Push(sql)),
            },
        }
        Ok(())
    }

    fn respell(&mut self, trail: &Trail<'a>, change: Change) {
        let respelling = Respelling { path: trail.path_alone(), change };
        self.statements.entry(trail.statement()).or_default().push(respelling);
    }

    /// Puts nodes in place of an item, or at most one into a field.
    fn set(&mut self, spot: Spot<'a>, nodes: Vec<Raw<'a>>) {
        let twin = spot.child().and_then(|old| self.locator.twin_of(old));
        for spot in std::iter::once(spot).chain(twin.filter(|&twin| twin != spot)) {
            if spot.is_item() {
                self.patches.add_items(spot.holder, spot.index, Side::Instead, nodes.clone());
            } else {
                self.patches.set_field(spot, Content::Node(nodes.first().copied()));
            }
        }
    }

    /// Plans a change to the list of statements, or inside a part that Rust deparses.
    fn patch(&mut self, trail: &Trail<'a>, request: Request<'a>) -> Result<(), Error> {
        let (spot, lists) = (trail.last(), trail.lists());
        match request {
            Request::Remove if matches!(spot.value(), Value::Text(_)) => {
                self.patches.set_field(spot, Content::Text(None));
            }
            Request::Replace(sql) if spot.holds_list() && !spot.is_item() => {
                let items = self.parse(trail, lists + 1, &sql)?;
                self.patches.set_field(spot, Content::Items(items));
            }
            Request::Replace(sql) => match self.parse(trail, lists, &sql)? {
                nodes if nodes.len() == 1 || spot.is_item() => self.set(spot, nodes),
                _ => return Err(refuse(format!("{} takes only one node", trail.describe()))),
            },
            Request::InsertBefore(sql) => {
                let items = self.parse(trail, lists, &sql)?;
                self.patches.add_items(spot.holder, spot.index, Side::Before, items);
            }
            Request::InsertAfter(sql) => {
                let items = self.parse(trail, lists, &sql)?;
                self.patches.add_items(spot.holder, spot.index + 1, Side::Before, items);
            }
            Request::Push(sql) => match (spot.child(), self.parse(trail, lists + 1, &sql)?) {
                (Some(list), items) => {
                    self.patches.add_items(list, list.items().len(), Side::Before, items);
                }
                (None, items) => self.patches.set_field(spot, Content::Items(items)),
            },
            _ => self.set(spot, Vec::new()),
        }
        Ok(())
    }

    /// The parts in `sql`, for the last field of the trail, inside this number of lists.
    fn parse(&self, trail: &Trail<'a>, lists: usize, sql: &str) -> Result<Vec<Raw<'a>>, Error> {
        if let Some((_, slot)) = trail.slots().last() {
            return self.edits.parse(&frames::for_slot(slot, lists), sql);
        }
        let root = self.edits.builder.parse(sql, Dialect::default(), self.edits.limits)?;
        let root = root.ok_or_else(|| refuse("the text holds no statement"))?;
        Ok(root.children().collect())
    }

    fn finish(mut self, root: Raw<'a>) -> Result<Option<Raw<'a>>, Error> {
        let (builder, limits) = (self.edits.builder, self.edits.limits);
        let mut wrappers = root.items().to_vec();
        for (index, mut respellings) in self.statements {
            let Some(old) = wrappers[index] else { continue };
            let mut new = builder.map(old, &mut self.patches)?;
            if new != old {
                check_statement(new, limits)?;
            }
            // Working backwards leaves the paths of the changes still to come as they were.
            respellings.sort_by_cached_key(Respelling::position);
            for respelling in respellings.iter().rev() {
                new = respell(builder, new, respelling, limits)?;
                check_statement(new, limits)?;
            }
            wrappers[index] = Some(new);
        }
        builder.list(&self.patches.patch_list(root, &wrappers)?)
    }
}

/// Refuses a request that means nothing for its place.
fn check_fit(trail: &Trail<'_>, request: &Request<'_>) -> Result<(), Error> {
    let spot = trail.last();
    let is_text = matches!(spot.value(), Value::Text(_));
    let is_child = matches!(spot.value(), Value::Child(_));
    // libpg_query's deparser takes these names as the types of the values beside them.
    let names_option =
        is_text && matches!(spot.holder.tag(), sys::T_DefElem | sys::T_VariableSetStmt);
    let why = match request {
        Request::Put(_) | Request::PutNumber(_) => return Ok(()),
        _ if !is_text && !is_child => "is not a node or a name; replace the node that has it",
        Request::Rename(_) if names_option => "cannot be renamed; replace the node that has it",
        Request::Rename(_) if !is_text && spot.text().is_none() => "does not hold a name",
        Request::Rename(name) if name.contains('\0') => "cannot hold a NUL",
        Request::Replace(_) if is_text => "holds a name; rename it",
        Request::Remove if !spot.is_item() && spot.child().is_none() && spot.text().is_none() => {
            "is empty already"
        }
        Request::InsertBefore(_) | Request::InsertAfter(_) if !spot.is_item() => "is not in a list",
        Request::Push(_) if !spot.holds_list() => "is not a list",
        _ => return Ok(()),
    };
    Err(refuse(format!("this {} {why}", trail.describe())))
}

/// Whether the last spot is inside a part that libpg_query's deparser never sees.
fn is_inside_rust(trail: &Trail<'_>) -> bool {
    let outer = trail.slots().take(trail.spots().len().saturating_sub(2));
    let mut outside_set = outer.take_while(|(_, slot)| slot.parent.tag() != sys::T_VariableSetStmt);
    outside_set
        .any(|(spot, slot)| spot.child().is_some_and(|it| is_written_in_rust(it.node(), slot)))
}

fn is_optional_expression(spot: Spot<'_>) -> bool {
    spot.field().is_some_and(|field| OPTIONAL_EXPRESSIONS.contains(&field.name))
}

/// The frame for a place in a utility statement where one query, expression or type is as good as
/// another to libpg_query's deparser.
fn hidden_part(trail: &Trail<'_>) -> Option<Frame> {
    let (spot, slot) = trail.slots().last()?;
    let is_constants_only = trail.spots().iter().any(|it| holds_only_constants(it.holder.node()));
    match spot.child().map(Raw::node) {
        _ if is_constants_only => None,
        _ if is_optional_expression(spot) => Some(frames::EXPRESSION),
        Some(Node::TypeName(_)) => Some(frames::TYPE),
        Some(node) if node.is_query() => Some(frames::QUERY),
        Some(node) if node.is_expression() && takes_any_expression(slot) => {
            Some(frames::EXPRESSION)
        }
        _ => None,
    }
}

/// The grammar could have produced a statement if it does so from the statement's own SQL.
fn check_statement(wrapper: Raw<'_>, limits: Limits) -> Result<(), Error> {
    if wrapper.depth() > limits.depth {
        return Err(limits.too_deep());
    }
    let Some(statement) = wrapper.node().children().next() else { return Ok(()) };
    let reads_back = statement_text(statement, limits).and_then(|sql| {
        // The deparser has checked a utility statement itself.
        if !statement.is_query() {
            return Ok(true);
        }
        let again = Tree::parse(&sql, Dialect::default(), limits.max_bytes(usize::MAX))?;
        Ok(again.statements().len() == 1 && again.statements().all(|it| it.is_same_as(statement)))
    });
    match reads_back {
        Ok(true) => Ok(()),
        Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::OutOfMemory) => {
            Err(error.at(None))
        }
        _ => Err(refuse(format!(
            "the edited {} has no SQL that the grammar reads back as it",
            statement.type_name()
        ))),
    }
}
