//! Hints that memory will be needed soon. A large world does not fit in any cache, and the CPU
//! cannot guess which page or cold record comes next.

#![allow(unsafe_code)]

const LINE: usize = 64;

/// Memory that is to be fetched a few cache lines at a time, between other work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prefetch {
    next: usize,
    end: usize,
}

impl Prefetch {
    #[inline(always)]
    pub fn of<T: ?Sized>(value: &T) -> Self {
        let start = std::ptr::from_ref(value).addr();
        Self { next: start & !(LINE - 1), end: start + size_of_val(value) }
    }

    /// An entry of a list, which is not checked to be there.
    #[inline(always)]
    pub fn entry<T>(list: &[T], index: usize) -> Self {
        let start = list.as_ptr().addr() + index * size_of::<T>();
        Self { next: start, end: start + size_of::<T>() }
    }

    /// Where the entry that is this many past the end of a list will go.
    #[inline(always)]
    pub fn beyond<T>(list: &[T], entries: usize) -> Self {
        let start = list.as_ptr_range().end.addr() + entries * size_of::<T>();
        Self { next: start, end: start + size_of::<T>() }
    }

    /// Takes the next lines, to be asked for with [`Self::next`]. Once none are left it gives the
    /// last ones again, which costs less than a test each time.
    #[inline(always)]
    pub fn split_off(&mut self, lines: usize) -> Self {
        let start = self.next.min(self.end.saturating_sub(lines * LINE));
        self.next = start + lines * LINE;
        Self { next: start, end: self.next }
    }

    /// Asks for the next lines, whether or not they are still part of it.
    #[inline(always)]
    pub fn next<const LINES: usize>(&mut self) {
        for line in 0..LINES {
            hint(self.next + line * LINE);
        }
        self.next += LINES * LINE;
    }

    /// Asks for all of something, or for the start of it if it is large.
    #[inline(always)]
    pub fn start<T: ?Sized>(value: &T) {
        let mut all = Self::of(value);
        all.end = all.end.min(all.next + 64 * LINE);
        while all.next < all.end {
            all.next::<1>();
        }
    }

    #[inline(always)]
    pub fn all(mut self) {
        while self.next < self.end {
            self.next::<2>();
        }
    }
}

/// Only as far as the second-level cache. A hint for the first holds one of its few miss buffers
/// until memory answers, and a page's worth of those stalls the kernel that they were to help.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn hint(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 CPU has the instruction, and it cannot fault on any address.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address)) };
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn hint(address: usize) {
    // SAFETY: the instruction changes nothing, and cannot fault on any address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nomem, nostack, preserves_flags));
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
fn hint(_: usize) {}
