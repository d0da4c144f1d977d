//! How callers name a part of a tree, and how that part is found from the root.

use std::fmt;

use ahash::AHashMap;

use super::build::Slot;
use super::raw::{Raw, Value};
use super::schema::{Field, FieldKind};
use super::{List, Node};
use crate::ffi::sys;

/// A part of a [`Tree`](crate::Tree) to edit, deparse or find in the text.
///
/// Any node or view converts to one. A field that may be empty, and a plain value such as a name,
/// are named through what holds them.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    start: Option<Raw<'a>>,
    step: Step<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    Itself,
    Field(&'a str),
    Item(usize),
}

impl<'a> Place<'a> {
    /// The field of `node` that its view's method `name` reads, such as `where_clause`.
    pub fn field(node: impl Into<Node<'a>>, name: &'a str) -> Place<'a> {
        Place { start: node.into().raw(), step: Step::Field(name) }
    }

    /// The item of `list` at `index`.
    pub fn item(list: List<'a>, index: usize) -> Place<'a> {
        Place { start: list.raw(), step: Step::Item(index) }
    }

    /// The node, if the place was made from one.
    pub(crate) fn as_node(self) -> Option<Node<'a>> {
        self.start.filter(|_| matches!(self.step, Step::Itself)).map(Raw::node)
    }
}

impl<'a, T: Into<Node<'a>>> From<T> for Place<'a> {
    fn from(node: T) -> Place<'a> {
        Place { start: node.into().raw(), step: Step::Itself }
    }
}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.start.map(|raw| raw.schema().name);
        f.debug_tuple("Place").field(&start).field(&self.step).finish()
    }
}

/// A field of a node or an item of a list, by its index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Spot<'a> {
    pub holder: Raw<'a>,
    pub index: usize,
}

impl<'a> Spot<'a> {
    fn new(holder: Raw<'a>, index: usize) -> Option<Spot<'a>> {
        let count = holder.items().len().max(holder.schema().fields.len());
        (index < count).then_some(Spot { holder, index })
    }

    /// Every field or item of `holder`.
    pub fn all_in(holder: Raw<'a>) -> impl Iterator<Item = Spot<'a>> {
        (0..).map_while(move |index| Spot::new(holder, index))
    }

    /// The field with this name, in PostgreSQL's spelling or in that of the views.
    pub fn named(node: Raw<'a>, name: &str) -> Option<Spot<'a>> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
        }
        let fields = node.schema().fields;
        // A foreign table starts with the fields of a table, and has `options` a second time.
        let index = match name.strip_prefix("base_") {
            Some(name) => fields.iter().position(|field| letters(field.name).eq(letters(name))),
            None => fields.iter().rposition(|field| letters(field.name).eq(letters(name))),
        };
        Spot::new(node, index?)
    }

    pub fn is_item(self) -> bool {
        self.holder.tag() == sys::T_List
    }

    pub fn field(self) -> Option<&'static Field> {
        self.holder.schema().fields.get(self.index)
    }

    pub fn value(self) -> Value<'a, 'a> {
        match self.holder.items().get(self.index) {
            Some(&item) => Value::Child(item),
            None => self.holder.get(self.index).1,
        }
    }

    pub fn child(self) -> Option<Raw<'a>> {
        if let Value::Child(child) = self.value() { child } else { None }
    }

    /// The text of a field or of a plain string.
    pub fn text(self) -> Option<&'a str> {
        match self.value() {
            Value::Text(text) => text,
            _ => self.child()?.node().as_str(),
        }
    }

    /// Whether there is a list here, or a field for one.
    pub fn holds_list(self) -> bool {
        self.child().is_some_and(|child| child.tag() == sys::T_List)
            || self.field().is_some_and(|field| matches!(field.kind, FieldKind::List))
    }
}

/// The spots from the root down to one, which is never empty. The first is a statement's.
#[derive(Clone)]
pub(crate) struct Trail<'a>(Vec<Spot<'a>>);

impl<'a> Trail<'a> {
    /// Follows indices from `root`.
    pub fn along(root: Option<Raw<'a>>, path: &[usize]) -> Option<Trail<'a>> {
        let (mut spots, mut holder) = (Vec::with_capacity(path.len()), root);
        for &index in path {
            let spot = Spot::new(holder?, index)?;
            holder = spot.child();
            spots.push(spot);
        }
        (!spots.is_empty()).then_some(Trail(spots))
    }

    pub fn spots(&self) -> &[Spot<'a>] {
        &self.0
    }

    pub fn last(&self) -> Spot<'a> {
        self.0[self.0.len() - 1]
    }

    /// The index of the statement.
    pub fn statement(&self) -> usize {
        self.0[0].index
    }

    /// Whether it ends at a whole statement.
    pub fn is_statement(&self) -> bool {
        self.0.len() <= 2
    }

    /// The indices that lead here in a tree of this statement alone.
    pub fn path_alone(&self) -> Vec<usize> {
        std::iter::once(0).chain(self.0[1..].iter().map(|spot| spot.index)).collect()
    }

    /// The trail to the holder of the last spot.
    pub fn up(&self) -> Option<Trail<'a>> {
        (self.0.len() > 1).then(|| Trail(self.0[..self.0.len() - 1].to_vec()))
    }

    pub fn down(&self, spot: Spot<'a>) -> Trail<'a> {
        Trail([&self.0[..], &[spot]].concat())
    }

    /// Each spot below the root, with the field that it is in, directly or within lists.
    pub fn slots(&self) -> impl Iterator<Item = (Spot<'a>, Slot<'a>)> {
        let mut owner = None;
        self.0.iter().filter_map(move |&spot| {
            owner = spot.field().map(|field| (spot.holder, field)).or(owner);
            let (parent, field) = owner?;
            Some((spot, Slot { parent, field, index: if spot.is_item() { spot.index } else { 0 } }))
        })
    }

    /// The number of lists between the last spot and the node that owns it.
    pub fn lists(&self) -> usize {
        self.0.iter().rev().take_while(|spot| spot.is_item()).count()
    }

    /// What messages call it, such as `SelectStmt.whereClause`.
    pub fn describe(&self) -> String {
        match self.slots().last() {
            Some((_, slot)) => format!("{}.{}", slot.parent.schema().name, slot.field.name),
            None => "the list of statements".to_owned(),
        }
    }
}

/// Knows where each node of a tree is.
pub(crate) struct Locator<'a> {
    spots: AHashMap<Raw<'a>, Spot<'a>>,
    /// The second spot of each node that the grammar puts in two, as it does an argument's type.
    twins: AHashMap<Raw<'a>, Spot<'a>>,
}

impl<'a> Locator<'a> {
    pub fn new(root: Option<Raw<'a>>) -> Locator<'a> {
        let mut locator = Locator { spots: AHashMap::new(), twins: AHashMap::new() };
        let mut pending = Vec::from_iter(root);
        while let Some(holder) = pending.pop() {
            for spot in Spot::all_in(holder).filter(|_| !holder.repeats_source()) {
                let Some(child) = spot.child() else { continue };
                if *locator.spots.entry(child).or_insert(spot) == spot {
                    pending.push(child);
                } else {
                    locator.twins.insert(child, spot);
                }
            }
        }
        locator
    }

    pub fn twin_of(&self, node: Raw<'a>) -> Option<Spot<'a>> {
        self.twins.get(&node).copied()
    }

    /// The error says why there is no such place.
    pub fn find(&self, place: Place<'a>) -> Result<Trail<'a>, String> {
        let start = place.start.ok_or(
            "a plain value or an empty list is not a place; name it with Place::field or Place::item",
        )?;
        let above = |node: Raw<'a>| self.spots.get(&node).copied();
        let own = above(start).ok_or("the node is not in this tree")?;
        let mut spots = Vec::from_iter(std::iter::successors(Some(own), |spot| above(spot.holder)));
        spots.reverse();
        match place.step {
            Step::Itself => {}
            Step::Field(name) => spots.push(
                Spot::named(start, name)
                    .filter(|_| !start.repeats_source())
                    .ok_or_else(|| format!("{} has no field {name}", start.schema().name))?,
            ),
            Step::Item(index) => spots.push(
                Spot::new(start, index).ok_or_else(|| format!("the list has no item {index}"))?,
            ),
        }
        Ok(Trail(spots))
    }
}
