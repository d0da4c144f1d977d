//! The further forms of rewriting that only a relay uses, because they need the catalog to confirm
//! them or a way to bind NULL.

/// How much a rewrite may lift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Forms {
    /// What the text alone shows to be safe. Every public function uses this.
    Public,
    /// Also stored NULLs, padded lists, and strings given to types and functions that are not built
    /// in.
    Query,
    /// As `Query`, in a text that may have parameters already. Lifted ones are numbered after them.
    Unnamed,
}

/// What the relay's forms do with one literal, beyond lifting it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Treatment {
    /// It is the whole of an inserted or assigned value. Rows of one INSERT share `column`.
    Stored { column: u16, cast: Option<DroppedCast> },
    /// It is a cell of a VALUES list with several rows, which the planner has no use for.
    Cell,
    /// It is a string for an argument of any type, and means the same as `text`.
    Text,
    /// It is an item of a list, but not the first. The whole list varies or is steady together.
    LaterItem,
    /// As `LaterItem`. It is repeated `copies` times, each after the `gap` bytes that follow it.
    Padding { copies: u16, gap: u8 },
}

/// A `::type` after a stored string, which becomes the parameter's declared type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct DroppedCast {
    pub oid: u16,
    pub length: u8,
}

/// Where one parameter of a relay's statement gets its value.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    /// The index of its hole, or `None` for NULL.
    pub hole: Option<u32>,
    /// The type to declare, if it is not the literal's own.
    pub declared: Option<u16>,
    pub column: Option<u16>,
    pub is_later_item: bool,
}

/// One value for a relay to bind.
#[derive(Clone, Copy)]
pub(crate) struct BindValue<'a> {
    /// `None` for NULL.
    pub text: Option<&'a str>,
    pub declared: u32,
    /// It is the operand of a cast, so its type is not inferred from a column.
    pub is_cast: bool,
    /// It is a stored value, and this numbers its column within the statement.
    pub column: Option<u16>,
    /// It is an item of the same list as the value before it.
    pub is_later_item: bool,
    /// It repeats the value before it, to pad a list.
    pub is_copy: bool,
}

/// The length that a list of `items` is padded to, so that few statements cover all lengths.
pub(crate) fn padded_length(items: usize) -> usize {
    const LONGEST_PADDED: usize = 4096;
    if items <= LONGEST_PADDED { items.next_power_of_two() } else { items }
}
