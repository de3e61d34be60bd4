//! Hints that memory will be needed soon. A large world does not fit in any cache, and the CPU
//! cannot guess which page or cold record comes next.

#![allow(unsafe_code)]

const LINE: usize = 64;

/// Memory that is to be fetched a few cache lines at a time, between other work.
#[derive(Clone, Copy, Debug, Default)]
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

    /// Where the entry that is this many past the end of a list will go.
    #[inline(always)]
    pub fn beyond<T>(list: &[T], entries: usize) -> Self {
        let start = list.as_ptr_range().end.addr() + entries * size_of::<T>();
        Self { next: start, end: start + size_of::<T>() }
    }

    /// Asks for the next `LINES` lines, unless all have been asked for.
    #[inline(always)]
    pub fn some<const LINES: usize>(&mut self) {
        if self.next < self.end {
            (0..LINES).for_each(|line| hint(self.next + line * LINE));
            self.next += LINES * LINE;
        }
    }

    #[inline(always)]
    pub fn all(mut self) {
        while self.next < self.end {
            self.some::<2>();
        }
    }
}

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
        std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nomem, nostack, preserves_flags));
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
fn hint(_: usize) {}
