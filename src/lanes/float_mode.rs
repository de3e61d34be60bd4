//! Shields the simulation from a host's floating-point mode.
//!
//! Audio and physics engines turn on flush-to-zero or unmask exceptions for their threads, and new
//! threads inherit that. The first changes results, as a rounding mode does. The second raises
//! SIGFPE, since masked-off lanes divide by zero as a matter of course.

#![allow(unsafe_code)]

use std::hint::black_box;
use std::marker::PhantomData;

/// Holds this thread in IEEE 754's default mode, and gives the host's mode back when dropped.
///
/// Every function of this library does so for itself. A host needs one only for arithmetic of its own
/// that must give the same bits on every peer.
#[derive(Debug)]
#[must_use = "the mode lasts only as long as this does"]
pub struct DefaultFloatMode {
    host: control::Bits,
    this_thread_only: PhantomData<*const ()>,
}

impl DefaultFloatMode {
    /// Does `work` rounding to nearest, keeping denormal numbers and with all exceptions masked.
    #[inline]
    pub fn run<T>(work: impl FnOnce() -> T) -> T {
        let _mode = Self::enter();
        // The compiler does not know that arithmetic depends on the mode. What passes through
        // `black_box` cannot be moved out from under it.
        black_box(black_box(work)())
    }

    /// As [`Self::run`], until the result is dropped. It suits work that leaves its results in memory:
    /// the compiler may put off a sum that is only returned until the host's mode is back.
    #[inline]
    pub fn enter() -> Self {
        let host = control::read();
        if !is_default(host) {
            control::write(control::DEFAULT);
        }
        Self { host, this_thread_only: PhantomData }
    }
}

impl Drop for DefaultFloatMode {
    #[inline]
    fn drop(&mut self) {
        if !is_default(self.host) {
            control::write(self.host);
        }
    }
}

#[inline]
fn is_default(bits: control::Bits) -> bool {
    bits & !control::STATUS == control::DEFAULT
}

/// Runs `work` as the worst of hosts would: flushing to zero, rounding toward zero, and with every
/// exception unmasked, so that on x86-64 even an inexact sum is fatal.
#[cfg(test)]
pub(crate) fn in_hostile_mode<T>(work: impl FnOnce() -> T) -> T {
    let before = control::read();
    control::write(control::HOSTILE);
    let set = control::read();
    let result = black_box(black_box(work)());
    let after = control::read();
    control::write(before);
    assert_eq!(after & !control::STATUS, set, "the host's mode was not given back");
    result
}

#[cfg(target_arch = "x86_64")]
mod control {
    use std::arch::asm;

    /// MXCSR.
    pub type Bits = u32;
    pub const DEFAULT: Bits = 0x1F80;
    /// The flags of the exceptions that have happened.
    pub const STATUS: Bits = 0x3F;
    #[cfg(test)]
    pub const HOSTILE: Bits = 0xE040;

    #[inline]
    pub fn read() -> Bits {
        let mut bits = 0;
        // SAFETY: this writes four bytes to a local of that size.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub fn write(bits: Bits) {
        // SAFETY: the mode is either the default that Rust assumes or the one that the host had.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    use std::arch::asm;

    /// FPCR. Its status flags are in another register.
    pub type Bits = u64;
    pub const DEFAULT: Bits = 0;
    pub const STATUS: Bits = 0;
    /// Default NaNs too. Most cores ignore the trap bits.
    #[cfg(test)]
    pub const HOSTILE: Bits = 0x03C0_9F00;

    #[inline]
    pub fn read() -> Bits {
        let bits;
        // SAFETY: this only reads a register that user code may read.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub fn write(bits: Bits) {
        // SAFETY: the mode is either the default that Rust assumes or the one that the host had.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

/// wasm has no modes, and other targets are taken to run in the default one.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod control {
    pub type Bits = u32;
    pub const DEFAULT: Bits = 0;
    pub const STATUS: Bits = 0;
    #[cfg(test)]
    pub const HOSTILE: Bits = 0;

    pub fn read() -> Bits {
        0
    }

    pub fn write(_: Bits) {}
}
