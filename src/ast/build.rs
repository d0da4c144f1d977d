//! Makes new nodes. Existing ones are never changed: an edit copies the path from the root to what
//! it replaces.

use std::ptr;

use super::raw::{Raw, Value};
use super::schema::{Field, FieldKind, NodeSchema, schema_of};
use super::{Node, tree};
use crate::ffi::{self, Arena, sys};
use crate::{Dialect, Error, ErrorKind, Limits, stack};

#[derive(Clone, Copy)]
pub(crate) struct Builder<'a>(&'a Arena);

/// Where a node is: in this field of this parent, directly or within lists.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    pub parent: Raw<'a>,
    pub field: &'static Field,
    /// Its index in the list that holds it, or 0.
    pub index: usize,
}

/// What [`Builder::map`] does at each node other than a list.
pub(crate) trait Mapper<'a> {
    /// Returns a node to use instead, which is not entered. It may be the same node.
    fn enter(&mut self, _node: Raw<'a>, _slot: Slot<'a>) -> Result<Option<Raw<'a>>, Error> {
        Ok(None)
    }

    /// `new` is `old`, or a copy of it if something below has changed.
    fn leave(&mut self, _old: Raw<'a>, new: Raw<'a>, _slot: Slot<'a>) -> Result<Raw<'a>, Error> {
        Ok(new)
    }
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Arena) -> Builder<'a> {
        Builder(arena)
    }

    /// The statements of `sql`, as a list of `RawStmt`.
    pub fn parse(
        self,
        sql: &str,
        dialect: Dialect,
        limits: Limits,
    ) -> Result<Option<Raw<'a>>, Error> {
        tree::parse_into(self.0, sql, dialect, limits)
    }

    /// A node with the given fields. Its locations are unknown and its other fields are zero.
    pub fn node(
        self,
        tag: sys::NodeTag,
        fields: &[(&str, Value<'a, '_>)],
    ) -> Result<Raw<'a>, Error> {
        let schema = schema_of(tag);
        let node = self.0.allocate(schema.size)?.as_ptr();
        // SAFETY: the memory is zeroed and has the size of the node with this tag. Zero is valid
        // for every field.
        unsafe {
            node.cast::<sys::NodeTag>().write(tag);
            for field in
                schema.fields.iter().filter(|field| matches!(field.kind, FieldKind::Location))
            {
                node.add(field.offset).cast::<i32>().write(-1);
            }
            self.finish(node, &by_index(schema, fields)?)
        }
    }

    /// A copy of `old`, which is not a list, with the given fields replaced.
    pub fn with(self, old: Raw<'a>, fields: &[(&str, Value<'a, '_>)]) -> Result<Raw<'a>, Error> {
        self.with_at(old, &by_index(old.schema(), fields)?)
    }

    /// The same, with each field given by its index in the schema.
    pub fn with_at(
        self,
        old: Raw<'a>,
        fields: &[(usize, Value<'a, '_>)],
    ) -> Result<Raw<'a>, Error> {
        let size = old.schema().size;
        let node = self.0.allocate(size)?.as_ptr();
        // SAFETY: both have the size of the node with this tag, and what `old` points to lives for
        // `'a`.
        unsafe {
            ptr::copy_nonoverlapping(old.as_ptr::<u8>(), node, size);
            self.finish(node, fields)
        }
    }

    /// # Safety
    ///
    /// `node` must be a valid node in the arena that nothing else refers to yet.
    unsafe fn finish(
        self,
        node: *mut u8,
        fields: &[(usize, Value<'a, '_>)],
    ) -> Result<Raw<'a>, Error> {
        // SAFETY: a node starts with its tag.
        let schema = schema_of(unsafe { *node.cast() });
        for &(index, value) in fields {
            let field = &schema.fields[index];
            // SAFETY: the schema gives the offset and C type of the field. Readers check the tag of
            // a child.
            unsafe {
                let at = node.add(field.offset);
                match (field.kind, value) {
                    (FieldKind::Node | FieldKind::Typed | FieldKind::List, Value::Child(child)) => {
                        at.cast::<Option<Raw<'a>>>().write(child);
                    }
                    (FieldKind::Text, Value::Text(text)) => {
                        at.cast::<*mut u8>().write(self.c_string(text)?)
                    }
                    (FieldKind::Int | FieldKind::Enum(_), Value::Number(n)) => {
                        at.cast::<i32>().write(n as i32)
                    }
                    (FieldKind::Char, Value::Number(n)) => at.write(n as u8),
                    _ => return Err(no_such_field(schema, field.name)),
                }
            }
        }
        // SAFETY: the node is complete, and is not changed from here on.
        unsafe { Raw::new(node) }.ok_or_else(Error::out_of_memory)
    }

    fn c_string(self, text: Option<&str>) -> Result<*mut u8, Error> {
        let Some(text) = text else { return Ok(ptr::null_mut()) };
        let copy = self.0.allocate(text.len() + 1)?.as_ptr();
        // SAFETY: the memory is new and one zeroed byte longer than the text.
        unsafe { ptr::copy_nonoverlapping(text.as_ptr(), copy, text.len()) };
        Ok(copy)
    }

    pub fn string(self, text: &str) -> Result<Raw<'a>, Error> {
        self.node(sys::T_String, &[("sval", Value::Text(Some(text)))])
    }

    /// PostgreSQL writes an empty list as NULL.
    pub fn list(self, items: &[Option<Raw<'a>>]) -> Result<Option<Raw<'a>>, Error> {
        if items.is_empty() {
            return Ok(None);
        }
        let list = self
            .0
            .allocate(size_of::<sys::List>() + size_of_val(items))?
            .as_ptr()
            .cast::<sys::List>();
        // SAFETY: the memory is new, with room for the header and then the cells, which have the
        // layout of `Option<Raw>`. Its size is under 1 GiB, so the length fits.
        unsafe {
            let cells = list.add(1).cast::<Option<Raw<'a>>>();
            ptr::copy_nonoverlapping(items.as_ptr(), cells, items.len());
            (*list).type_ = sys::T_List;
            ((*list).length, (*list).max_length) = (items.len() as i32, items.len() as i32);
            (*list).elements = cells.cast();
            Ok(Raw::new(list))
        }
    }

    /// Passes everything below `parent` through `mapper`. Returns `parent` itself if nothing
    /// changed.
    pub fn map(self, parent: Raw<'a>, mapper: &mut impl Mapper<'a>) -> Result<Raw<'a>, Error> {
        // The list that holds it gives it the source of the first column.
        if parent.repeats_source() {
            return Ok(parent);
        }
        let mut changes = Vec::new();
        for (index, (field, value)) in parent.fields().enumerate() {
            if let Value::Child(Some(old)) = value {
                let slot = Slot { parent, field, index: 0 };
                let new = stack::recurse(|| self.map_child(old, slot, mapper))?;
                changes.extend((new != old).then_some((index, Value::Child(Some(new)))));
            }
        }
        if changes.is_empty() { Ok(parent) } else { self.with_at(parent, &changes) }
    }

    fn map_child(
        self,
        old: Raw<'a>,
        slot: Slot<'a>,
        mapper: &mut impl Mapper<'a>,
    ) -> Result<Raw<'a>, Error> {
        if old.tag() != sys::T_List {
            return match mapper.enter(old, slot)? {
                Some(replacement) => Ok(replacement),
                None => self.map(old, mapper).and_then(|new| mapper.leave(old, new, slot)),
            };
        }
        let mut items: Vec<Option<Raw<'a>>> = Vec::with_capacity(old.items().len());
        for (index, item) in old.items().iter().enumerate() {
            let slot = Slot { index, ..slot };
            let mut mapped = item.map(|item| self.map_child(item, slot, mapper)).transpose()?;
            if let (Some(target), Some(&Some(previous))) = (mapped, items.last())
                && let Some(part) = assigned_part(target).filter(|part| part.repeats_source())
            {
                mapped = Some(self.share_source(target, part, previous)?);
            }
            items.push(mapped);
        }
        Ok(if items == old.items() { old } else { self.list(&items)?.unwrap_or(old) })
    }

    /// Points a later column of `SET (a, b) = source` at the source that the column before it now
    /// has.
    fn share_source(
        self,
        target: Raw<'a>,
        part: Raw<'a>,
        previous: Raw<'a>,
    ) -> Result<Raw<'a>, Error> {
        let source_of = |part: Raw<'a>| match part.node() {
            Node::MultiAssignRef(part) => part.source().and_then(Node::raw),
            _ => None,
        };
        let source = assigned_part(previous).and_then(source_of);
        if source == source_of(part) {
            return Ok(target);
        }
        let part = self.with(part, &[("source", Value::Child(source))])?;
        self.with(target, &[("val", Value::Child(Some(part)))])
    }

    /// What libpg_query's deparser makes of a statement, unchecked.
    ///
    /// # Safety
    ///
    /// `statement` must have a shape that the grammar produces, and plain stand-ins in place of its
    /// queries, expressions and types. The deparser casts some of those without checking them.
    pub unsafe fn deparse_in_c(self, statement: Raw<'a>) -> Result<String, Error> {
        let wrapper = self.node(sys::T_RawStmt, &[("stmt", Value::Child(Some(statement)))])?;
        // SAFETY: the wrapper is live and has this depth, and the caller vouches for what it holds.
        unsafe { ffi::deparse(wrapper.as_ptr(), wrapper.depth()) }
    }
}

fn no_such_field(schema: &NodeSchema, name: &str) -> Error {
    Error::new(ErrorKind::Edit, format!("{} has no such field as {name}", schema.name))
}

fn by_index<'a, 'text>(
    schema: &NodeSchema,
    fields: &[(&str, Value<'a, 'text>)],
) -> Result<Vec<(usize, Value<'a, 'text>)>, Error> {
    let index_of = |name| {
        let index = schema.fields.iter().position(|field| field.name == name);
        index.ok_or_else(|| no_such_field(schema, name))
    };
    fields.iter().map(|&(name, value)| Ok((index_of(name)?, value))).collect()
}

fn assigned_part(target: Raw<'_>) -> Option<Raw<'_>> {
    let Node::ResTarget(target) = target.node() else { return None };
    target.val().filter(|value| matches!(value, Node::MultiAssignRef(_)))?.raw()
}
