//! Reading and writing the caller's memory. Each function needs a pointer that is null, or is valid
//! for what it is asked to do.
//!
//! Structs are `Pod`, so they have no padding in which an older caller could leave rubbish where a
//! later field is. They cross as bytes, and need not be aligned.

use std::ffi::{CStr, c_char};

use crate::error::{ENFILADE_ERROR_NULL, Failure, Result, guard, invalid};
use crate::sizes::Growing;

pub fn null(what: &str) -> Failure {
    Failure(ENFILADE_ERROR_NULL, format!("`{what}` is null"))
}

/// Where a result goes. It is checked before the work is done, so that a refused call does nothing.
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub unsafe fn new(what: &str, pointer: *mut T) -> Result<Self> {
        if pointer.is_null() { Err(null(what)) } else { Ok(Self(pointer)) }
    }

    pub fn put(self, value: T) -> Result {
        // SAFETY: it is not null, so `new` was promised that it can be written.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

/// The bytes in `count` items of `size`.
fn check_list<T>(what: &str, pointer: *const T, size: usize, count: usize) -> Result<usize> {
    if pointer.is_null() && count > 0 {
        return Err(null(what));
    }
    let bytes = size.checked_mul(count).filter(|&bytes| isize::try_from(bytes).is_ok());
    bytes
        .ok_or_else(|| invalid(&format!("the count of `{what}`"), count, "one that fits in memory"))
}

fn check_size<T: Growing>(what: &str, size: usize) -> Result {
    if (T::FIRST_SIZE..=size_of::<T>()).contains(&size) && size.is_multiple_of(4) {
        return Ok(());
    }
    let expected = format_args!("its `sizeof`, which for this library is {}", size_of::<T>());
    Err(invalid(&format!("the size of `{what}`"), size, expected))
}

pub unsafe fn list<'a, T>(what: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    let is_empty = check_list(what, pointer, size_of::<T>(), count)? == 0;
    Ok(if is_empty { &[] } else { std::slice::from_raw_parts(pointer, count) })
}

/// Three numbers for each.
pub unsafe fn vectors(what: &str, pointer: *const f32, count: usize) -> Result<Vec<engine::Vec3>> {
    Ok(list(what, pointer.cast::<[f32; 3]>(), count)?.iter().map(|&xyz| xyz.into()).collect())
}

/// Two numbers for each.
pub unsafe fn points(what: &str, pointer: *const f32, count: usize) -> Result<Vec<engine::Vec2>> {
    Ok(list(what, pointer.cast::<[f32; 2]>(), count)?.iter().map(|&xy| xy.into()).collect())
}

pub unsafe fn optional_text<'a>(what: &str, pointer: *const c_char) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| text(what, pointer)).transpose()
}

pub unsafe fn text<'a>(what: &str, pointer: *const c_char) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(what));
    }
    CStr::from_ptr(pointer)
        .to_str()
        .map_err(|_| invalid(&format!("`{what}`"), "not UTF-8", "UTF-8"))
}

pub unsafe fn texts<'a>(
    what: &str,
    pointer: *const *const c_char,
    count: usize,
) -> Result<Vec<&'a str>> {
    list(what, pointer, count)?.iter().map(|&one| text(what, one)).collect()
}

/// Fields that the caller's struct is too old to have keep their defaults.
pub unsafe fn structs<T: Growing + Default, Own>(
    what: &str,
    (pointer, size, count): (*const T, usize, usize),
    convert: impl Fn(T) -> Result<Own>,
) -> Result<Vec<Own>> {
    check_size::<T>(what, size)?;
    let bytes = list(what, pointer.cast::<u8>(), check_list(what, pointer, size, count)?)?;
    let read = |given: &[u8]| {
        let mut whole = T::default();
        bytemuck::bytes_of_mut(&mut whole)[..size].copy_from_slice(given);
        convert(whole)
    };
    bytes.chunks_exact(size).map(read).collect()
}

pub unsafe fn one<T: Growing + Default>(what: &str, pointer: *const T, size: usize) -> Result<T> {
    Ok(structs(what, (pointer, size, 1), Ok)?[0])
}

/// Writes as many as fit, each cut to the caller's size.
pub unsafe fn fill<T: Growing>(
    (pointer, size, capacity): (*mut T, usize, usize),
    items: impl Iterator<Item = T>,
) -> Result {
    check_size::<T>("out", size)?;
    check_list("out", pointer, size, capacity)?;
    for (index, item) in items.take(capacity).enumerate() {
        let bytes = bytemuck::bytes_of(&item);
        pointer.cast::<u8>().add(index * size).copy_from_nonoverlapping(bytes.as_ptr(), size);
    }
    Ok(())
}

pub unsafe fn put<T: Growing>(pointer: *mut T, size: usize, item: T) -> Result {
    fill((pointer, size, 1), std::iter::once(item))
}

pub unsafe fn init<T: Growing + Default>(pointer: *mut T, size: usize) -> Result {
    put(pointer, size, T::default())
}

/// As [`fill`], and sets `count` to how many there are.
pub unsafe fn report<T: Growing, Own>(
    room: (*mut T, usize, usize),
    count: *mut usize,
    items: &[Own],
    convert: impl Fn(&Own) -> T,
) -> Result {
    let count = Out::new("count", count)?;
    fill(room, items.iter().map(convert))?;
    count.put(items.len())
}

/// As [`report`], for numbers, which have no size to pass.
pub unsafe fn report_plain<T>(
    (pointer, capacity): (*mut T, usize),
    count: *mut usize,
    items: impl ExactSizeIterator<Item = T>,
) -> Result {
    check_list("out", pointer, size_of::<T>(), capacity)?;
    Out::new("count", count)?.put(items.len())?;
    give(pointer, items.take(capacity));
    Ok(())
}

/// Writes as `snprintf` does: what fits with a zero byte after it, and the length of the whole.
pub unsafe fn report_text(
    (pointer, capacity): (*mut c_char, usize),
    length: *mut usize,
    text: &str,
) -> Result {
    check_list("out", pointer, 1, capacity)?;
    Out::new("length", length)?.put(text.len())?;
    if let Some(room) = capacity.checked_sub(1) {
        give(pointer.cast(), text.bytes().take(room).chain([0]));
    }
    Ok(())
}

/// Hands over bytes, which the caller gives to `enfilade_save_free`.
pub unsafe fn hand_over(
    (bytes, length): (*mut *mut u8, *mut usize),
    make: impl FnOnce() -> Result<Vec<u8>>,
) -> Result {
    let (bytes, length) = (Out::new("bytes", bytes)?, Out::new("length", length)?);
    let made = make()?.into_boxed_slice();
    length.put(made.len())?;
    bytes.put(Box::into_raw(made).cast())
}

/// The pointer may be null, if they are not wanted.
pub unsafe fn give<T>(pointer: *mut T, items: impl Iterator<Item = T>) {
    if !pointer.is_null() {
        items.enumerate().for_each(|(index, item)| pointer.add(index).write(item));
    }
}

/// Takes back what `Box::into_raw` gave the caller.
pub unsafe fn free<T: ?Sized>(pointer: *mut T) {
    guard(|| {
        if !pointer.is_null() {
            drop(Box::from_raw(pointer));
        }
        Ok(())
    });
}

#[cfg(test)]
mod tests {
    use bytemuck::{Pod, Zeroable};

    use super::*;

    /// A struct that began with one field.
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
    #[repr(C)]
    struct Grown(u32, u32);

    impl Default for Grown {
        fn default() -> Self {
            Self(0, 9)
        }
    }

    impl Growing for Grown {
        const FIRST_SIZE: usize = 4;
    }

    #[test]
    fn an_older_caller_gets_defaults_and_only_its_own_fields() {
        let (given, mut room) = ([1_u32, 2], [7_u32; 3]);
        // SAFETY: both arrays hold two of the older struct.
        unsafe {
            let read = structs("given", (given.as_ptr().cast::<Grown>(), 4, 2), Ok).ok().unwrap();
            assert_eq!(read, [Grown(1, 9), Grown(2, 9)]);
            assert!(fill((room.as_mut_ptr().cast(), 4, 2), read.into_iter()).is_ok());
        }
        assert_eq!(room, [1, 2, 7]);
    }
}
