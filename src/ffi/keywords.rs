//! PostgreSQL's keyword table.

use super::sys;

/// Where the grammar lets a keyword be a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    Unreserved,
    /// It needs quotes in at least some places.
    Restricted,
}

pub(crate) fn keyword(word: &str) -> Option<Keyword> {
    let mut terminated = [0_u8; 32];
    terminated[..31].get_mut(..word.len())?.copy_from_slice(word.as_bytes());
    // SAFETY: the word is NUL-terminated and the table is constant. The lookup raises no error.
    let index =
        unsafe { sys::ScanKeywordLookup(terminated.as_ptr().cast(), &raw const sys::ScanKeywords) };
    let index = usize::try_from(index).ok()?;
    // SAFETY: the constant array has an entry for each keyword, although the header gives it no
    // length.
    let category = unsafe { *(&raw const sys::ScanKeywordCategories).cast::<u8>().add(index) };
    Some(if u32::from(category) == sys::UNRESERVED_KEYWORD {
        Keyword::Unreserved
    } else {
        Keyword::Restricted
    })
}
