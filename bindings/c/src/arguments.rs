//! Checks what can be checked of the pointers that C passes.
//!
//! Each function here is unsafe for the same reason: a pointer that passes the checks must be valid
//! for `'a`, as the header's contract demands.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::error::Failure;

fn check<T>(pointer: *const T, name: &str) -> Result<(), Failure> {
    if pointer.is_null() {
        Err(Failure::argument(format!("`{name}` is NULL")))
    } else if !pointer.is_aligned() {
        Err(Failure::argument(format!("`{name}` is misaligned")))
    } else {
        Ok(())
    }
}

pub(crate) unsafe fn object<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not NULL, and the caller promises the rest.
    Ok(unsafe { &*pointer })
}

pub(crate) unsafe fn object_mut<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T, Failure> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not NULL, and the caller promises the rest.
    Ok(unsafe { &mut *pointer })
}

/// The place for a result, which is set to `on_failure` at once.
pub(crate) unsafe fn result<'a, T>(
    pointer: *mut T,
    name: &str,
    on_failure: T,
) -> Result<&'a mut T, Failure> {
    // SAFETY: passed on from the caller. C need not have initialized the place.
    Ok(unsafe { object_mut(pointer.cast::<MaybeUninit<T>>(), name) }?.write(on_failure))
}

/// The place for a pointer to something new, which is NULL until the call succeeds.
pub(crate) unsafe fn new<'a, T>(
    pointer: *mut *mut T,
    name: &str,
) -> Result<&'a mut *mut T, Failure> {
    // SAFETY: passed on from the caller.
    unsafe { result(pointer, name, ptr::null_mut()) }
}

pub(crate) unsafe fn array<'a, T>(
    start: *const T,
    length: usize,
    name: &str,
) -> Result<&'a [T], Failure> {
    if length == 0 {
        return Ok(&[]);
    }
    check(start, name)?;
    // This catches a length of -1.
    if length > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::argument(format!("the length of `{name}` is impossible")));
    }
    // SAFETY: it is aligned, not NULL and not too long, and the caller promises the rest.
    Ok(unsafe { slice::from_raw_parts(start, length) })
}

pub(crate) unsafe fn sql<'a>(start: *const c_char, length: usize) -> Result<&'a str, Failure> {
    // SAFETY: passed on from the caller.
    utf8(unsafe { array(start.cast(), length, "sql") }?, "sql")
}

pub(crate) unsafe fn string<'a>(start: *const c_char, name: &str) -> Result<&'a str, Failure> {
    check(start, name)?;
    // SAFETY: it is not NULL, and the caller promises that it ends with a NUL.
    utf8(unsafe { CStr::from_ptr(start) }.to_bytes(), name)
}

fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str, Failure> {
    str::from_utf8(bytes).map_err(|error| {
        Failure::argument(format!("`{name}` is not UTF-8 at byte {}", error.valid_up_to()))
    })
}
