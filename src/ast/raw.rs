//! Untyped access to nodes. Every read of the C tree goes through here or through a generated view.
//!
//! The invariant behind all of it: a `Raw<'a>` points to a node that starts with its true tag,
//! whose pointers are NULL or lead to such nodes and to NUL-terminated strings, none of which
//! change or are freed during `'a`.

use std::ffi::{CStr, c_char, c_int, c_long};
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::schema::{Field, FieldKind, NodeSchema, schema_of};
use super::{List, Node};
use crate::ffi::sys;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Raw<'a>(NonNull<sys::Node>, PhantomData<&'a sys::Node>);

// SAFETY: the nodes are immutable during `'a`, and reading them uses no thread-local state.
unsafe impl Send for Raw<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Raw<'_> {}

/// The content of a field.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a, 'text> {
    /// A node or a list.
    Child(Option<Raw<'a>>),
    /// The value node embedded in an `A_Const`, or `None` for NULL.
    Constant(Option<Raw<'a>>),
    Text(Option<&'text str>),
    /// Any other field.
    Number(i64),
}

impl<'a> Raw<'a> {
    /// # Safety
    ///
    /// `pointer` must be NULL or meet this module's invariant.
    #[inline]
    pub(super) unsafe fn new<T>(pointer: *mut T) -> Option<Raw<'a>> {
        NonNull::new(pointer).map(|pointer| Raw(pointer.cast(), PhantomData))
    }

    #[inline]
    pub(super) fn as_ptr<T>(self) -> *mut T {
        self.0.as_ptr().cast()
    }

    #[inline]
    pub fn tag(self) -> sys::NodeTag {
        // SAFETY: every node starts with its tag.
        unsafe { self.0.as_ref().type_ }
    }

    #[inline]
    pub fn node(self) -> Node<'a> {
        Node::from_raw(self)
    }

    #[inline]
    pub fn schema(self) -> &'static NodeSchema {
        schema_of(self.tag())
    }

    /// The items if this is a list, and otherwise none.
    #[inline]
    pub fn items(self) -> &'a [Option<Raw<'a>>] {
        if self.tag() != sys::T_List {
            return &[];
        }
        // SAFETY: by its tag this is a list of pointers, with `length` cells. A cell is a
        // pointer-sized union, and `Option<Raw>` has the layout of a nullable pointer.
        unsafe {
            let list = self.as_ptr::<sys::List>();
            std::slice::from_raw_parts((*list).elements.cast(), (*list).length as usize)
        }
    }

    /// The field at `index` in this node's schema.
    #[inline]
    pub fn get(self, index: usize) -> (&'static Field, Value<'a, 'a>) {
        let field = &self.schema().fields[index];
        // SAFETY: the field is from this node's schema.
        (field, unsafe { self.read(field) })
    }

    /// Visits what [`fields`](Self::fields) gives, for a node that must have this tag. There is no
    /// loop, so each visit is compiled for its own field.
    #[inline(always)]
    pub fn visit_fields<const TAG: sys::NodeTag>(
        self,
        mut visit: impl FnMut(&'static Field, Value<'a, 'a>),
    ) {
        macro_rules! visit_each {
            ($($index:literal)*) => {
                const { assert!(schema_of(TAG).fields.len() <= [$($index),*].len()) };
                $(if const { schema_of(TAG).fields.len() > $index } {
                    let field = &const { schema_of(TAG) }.fields[$index];
                    // SAFETY: the field is from the schema of this node's tag.
                    visit(field, unsafe { self.read(field) });
                })*
            };
        }
        assert!(self.tag() == TAG);
        visit_each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
    }

    /// # Safety
    ///
    /// The field must be from this node's schema.
    #[inline(always)]
    unsafe fn read(self, field: &Field) -> Value<'a, 'a> {
        // SAFETY: the schema for this tag gives the offset and C type of the field.
        unsafe {
            let at = self.as_ptr::<u8>().add(field.offset);
            match field.kind {
                FieldKind::Node | FieldKind::Typed | FieldKind::List => {
                    Value::Child(Raw::new::<u8>(*at.cast()))
                }
                FieldKind::Constant if (*self.as_ptr::<sys::A_Const>()).isnull => {
                    Value::Constant(None)
                }
                FieldKind::Constant => Value::Constant(Raw::new(at)),
                FieldKind::Text => Value::Text(FromField::from_field(*at.cast::<*mut c_char>())),
                FieldKind::Bool | FieldKind::Char => Value::Number((*at).into()),
                FieldKind::Short => Value::Number((*at.cast::<i16>()).into()),
                FieldKind::Long => Value::Number(widen(*at.cast::<c_long>())),
                FieldKind::Int | FieldKind::Location | FieldKind::Oid | FieldKind::Enum(_) => {
                    Value::Number((*at.cast::<i32>()).into())
                }
            }
        }
    }

    #[inline]
    pub fn fields(self) -> impl DoubleEndedIterator<Item = (&'static Field, Value<'a, 'a>)> {
        (0..self.schema().fields.len()).map(move |index| self.get(index))
    }

    /// In `SET (a, b) = source`, each column's node points to the one source. Following only the
    /// first column's pointer keeps a walk linear.
    #[inline]
    pub fn repeats_source(self) -> bool {
        self.tag() == sys::T_MultiAssignRef
            && matches!(self.node(), Node::MultiAssignRef(part) if part.colno() > 1)
    }

    /// The nodes and lists directly below this one.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Raw<'a>> {
        self.child_fields().chain(self.items().iter().flatten().copied())
    }

    #[inline]
    pub(super) fn child_fields(self) -> impl DoubleEndedIterator<Item = Raw<'a>> {
        let offsets = if self.repeats_source() { &[] } else { self.schema().children };
        // SAFETY: the schema for this tag says that there is a node pointer at this offset.
        let read = move |&offset: &usize| unsafe {
            Raw::new::<u8>(*self.as_ptr::<u8>().add(offset).cast())
        };
        offsets.iter().filter_map(read)
    }
}

/// A C `long` has 32 bits on Windows. Its largest value stands for the ALL of `FETCH ALL`, and is
/// read as the same number everywhere, so that trees and fingerprints agree across platforms.
#[inline]
fn widen(number: c_long) -> i64 {
    #[allow(clippy::useless_conversion, reason = "it is needed on Windows")]
    if number == c_long::MAX { i64::MAX } else { i64::from(number) }
}

/// Converts the C value of a field to what its accessor returns.
pub(super) trait FromField<'a, C> {
    /// # Safety
    ///
    /// `value` must have been read from a `Raw<'a>`.
    unsafe fn from_field(value: C) -> Self;
}

macro_rules! plain_fields {
    ($($c:ty => $rust:ty, $convert:expr;)*) => {$(
        impl FromField<'_, $c> for $rust {
            #[inline]
            unsafe fn from_field(value: $c) -> $rust {
                $convert(value)
            }
        }
    )*};
}

plain_fields! {
    bool => bool, bool::from;
    i16 => i32, i32::from;
    c_int => i32, i32::from;
    u32 => i32, u32::cast_signed;
    c_long => i64, widen;
    c_int => Option<usize>, |location| usize::try_from(location).ok();
    c_char => Option<char>, |code| (code != 0).then_some(char::from(code as u8));
}

impl<'a> FromField<'a, *const c_char> for Option<&'a str> {
    #[inline]
    unsafe fn from_field(value: *const c_char) -> Self {
        // SAFETY: a string in the tree is NUL-terminated and lives for `'a`.
        let text = (!value.is_null()).then(|| unsafe { CStr::from_ptr(value) })?;
        if text.to_bytes().is_ascii() {
            // SAFETY: ASCII is valid UTF-8. On a short string the general check takes much longer.
            return Some(unsafe { str::from_utf8_unchecked(text.to_bytes()) });
        }
        // The scanner checks the strings that it builds from escapes, and cuts names between
        // characters.
        Some(text.to_str().unwrap_or("\u{fffd}"))
    }
}

impl<'a> FromField<'a, *mut c_char> for Option<&'a str> {
    #[inline]
    unsafe fn from_field(value: *mut c_char) -> Self {
        // SAFETY: passed on from the caller.
        unsafe { Self::from_field(value.cast_const()) }
    }
}

impl<'a, T> FromField<'a, *mut T> for Option<Node<'a>> {
    #[inline]
    unsafe fn from_field(value: *mut T) -> Self {
        // SAFETY: the pointer was read from a node.
        unsafe { Raw::new(value) }.map(Raw::node)
    }
}

impl<'a> FromField<'a, *mut sys::List> for List<'a> {
    #[inline]
    unsafe fn from_field(value: *mut sys::List) -> Self {
        // SAFETY: the pointer was read from a node.
        List::new(unsafe { Raw::new(value) })
    }
}
