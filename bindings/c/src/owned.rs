//! Structs that C reads, allocated together with what their pointers lead to.

use std::any::Any;
use std::ffi::c_char;
use std::ptr;

/// C is given a pointer to `view`, which is also a pointer to the whole.
#[repr(C)]
struct Owned<View, Backing> {
    view: View,
    backing: Backing,
}

pub(crate) fn give<View, Backing>(view: View, backing: Backing) -> *mut View {
    Box::into_raw(Box::new(Owned { view, backing })).cast()
}

/// `view` must have come from `give` with the same types, and must outlive `'a`.
pub(crate) unsafe fn backing<'a, View: 'a, Backing>(view: *const View) -> &'a Backing {
    // SAFETY: the caller promises that it points to an `Owned` of these types.
    unsafe { &(*view.cast::<Owned<View, Backing>>()).backing }
}

/// `view` must be NULL or have come from `give` with the same types, and is not used again.
pub(crate) unsafe fn free<View, Backing>(view: *mut View) {
    // SAFETY: the caller promises that it is NULL or a boxed `Owned` of these types.
    unsafe { free_box(view.cast::<Owned<View, Backing>>()) }
}

/// `object` must be NULL or have come from `Box::into_raw`, and is not used again.
pub(crate) unsafe fn free_box<T>(object: *mut T) {
    if !object.is_null() {
        // SAFETY: the caller promises that it is a box.
        let object = unsafe { Box::from_raw(object) };
        // A function that frees has no way to report a panic, and must not let one into C.
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(object)));
    }
}

/// Strings and arrays, whose addresses hold until the store is dropped.
#[derive(Default)]
pub(crate) struct Store(Vec<Box<dyn Any>>);

impl Store {
    pub fn array<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        let start = if items.is_empty() { ptr::null() } else { items.as_ptr() };
        self.0.push(Box::new(items));
        start
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.array([text.as_bytes(), b"\0"].concat()).cast()
    }

    pub fn optional_text(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.text(text))
    }
}
