//! PostgreSQL's keywords, in a hash table that is quicker to ask than its own.

use std::ffi::CStr;
use std::sync::LazyLock;

use super::sys;
use crate::lex::window::{WIDTH, Window};

/// Where the grammar lets a keyword stand as a name, without quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeywordCategory {
    /// It can be any name.
    Unreserved,
    /// It can name a table or a column, but not a function or a type.
    ColumnName,
    /// It can name a function or a type, but not a table or a column.
    TypeOrFunctionName,
    /// It can only be a label, as after AS or a dot.
    Reserved,
}

/// The category of a keyword of PostgreSQL 18, in any case, or `None` for any other text.
///
/// ```
/// use pg_parameterize::{KeywordCategory, keyword_category};
///
/// assert_eq!(keyword_category("SELECT"), Some(KeywordCategory::Reserved));
/// assert_eq!(keyword_category("between"), Some(KeywordCategory::ColumnName));
/// assert_eq!(keyword_category("users"), None);
/// ```
pub fn keyword_category(word: &str) -> Option<KeywordCategory> {
    let entry = KEYWORDS.find(Window::at(word.as_bytes(), 0).to_lowercase())?;
    entry.is(word).then_some(entry.category)
}

/// Whether a keyword needs quotes to be a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    Unreserved,
    /// It needs quotes in at least some places.
    Restricted,
}

pub(crate) fn keyword(word: &str) -> Option<Keyword> {
    keyword_category(word).map(|category| match category {
        KeywordCategory::Unreserved => Keyword::Unreserved,
        _ => Keyword::Restricted,
    })
}

pub(super) static KEYWORDS: LazyLock<Keywords> = LazyLock::new(Keywords::read);

/// There are about 500 keywords, so most other words meet an empty slot at once.
const SLOTS: usize = 4096;
const EMPTY: u16 = u16::MAX;

/// A hash table with linear probing.
pub(super) struct Keywords {
    /// Each is an index into `entries`, or `EMPTY`.
    slots: [u16; SLOTS],
    entries: Vec<Entry>,
}

pub(super) struct Entry {
    /// The first bytes of the spelling, and then zeros.
    start: [u8; WIDTH],
    /// In lower case.
    pub spelling: &'static CStr,
    /// The grammar's number for it.
    pub code: u32,
    category: KeywordCategory,
}

impl Keywords {
    fn read() -> Keywords {
        // SAFETY: the list is constant.
        let count = unsafe { sys::ScanKeywords.num_keywords } as usize;
        let mut table = Keywords { slots: [EMPTY; SLOTS], entries: Vec::with_capacity(count) };
        for index in 0..count {
            // SAFETY: each of the constant arrays has an item for each keyword, although the
            // headers give them no length, and each offset leads to a NUL-terminated string.
            let (spelling, code, category) = unsafe {
                let offset = *sys::ScanKeywords.kw_offsets.add(index);
                (
                    CStr::from_ptr(sys::ScanKeywords.kw_string.add(offset.into())),
                    *(&raw const sys::ScanKeywordTokens).cast::<u16>().add(index),
                    *(&raw const sys::ScanKeywordCategories).cast::<u8>().add(index),
                )
            };
            let category = match u32::from(category) {
                sys::UNRESERVED_KEYWORD => KeywordCategory::Unreserved,
                sys::COL_NAME_KEYWORD => KeywordCategory::ColumnName,
                sys::TYPE_FUNC_NAME_KEYWORD => KeywordCategory::TypeOrFunctionName,
                _ => KeywordCategory::Reserved,
            };
            let start = Window::at(spelling.to_bytes(), 0).bytes();
            let mut slot = first_slot(start);
            while table.slots[slot] != EMPTY {
                slot = (slot + 1) % SLOTS;
            }
            table.slots[slot] = index as u16;
            table.entries.push(Entry { start, spelling, code: code.into(), category });
        }
        table
    }

    /// The keyword with these first bytes, which are in lower case and followed by zeros. No two
    /// keywords start with the same window, but a word that fills one may go on differently.
    #[inline(always)]
    pub fn find(&self, start: Window) -> Option<&Entry> {
        let mut slot = first_slot(start.bytes());
        loop {
            let entry = self.entries.get(usize::from(self.slots[slot]))?;
            if entry.start == start.bytes() {
                return Some(entry);
            }
            slot = (slot + 1) % SLOTS;
        }
    }
}

impl Entry {
    pub fn is(&self, word: &str) -> bool {
        self.spelling.to_bytes().eq_ignore_ascii_case(word.as_bytes())
    }
}

#[inline(always)]
fn first_slot(start: [u8; WIDTH]) -> usize {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let start = u128::from_le_bytes(start);
    let folded = (start as u64).wrapping_add((start >> 64) as u64);
    (folded.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOTS.ilog2())) as usize
}
