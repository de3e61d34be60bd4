//! Shields the simulation from a host's floating-point mode.
//!
//! Audio and physics engines often turn on flush-to-zero for their threads, and new threads
//! inherit it. It changes results, so it is turned off for as long as our arithmetic runs.

#![allow(unsafe_code)]

use std::marker::PhantomData;

/// Holds this thread in IEEE 754's default mode, and gives the host's mode back when dropped.
pub(crate) struct DefaultFloatMode {
    host: control::Bits,
    this_thread_only: PhantomData<*const ()>,
}

impl DefaultFloatMode {
    #[inline]
    pub fn enter() -> Self {
        let host = control::read();
        if host & control::NON_DEFAULT != 0 {
            control::write(host & !control::NON_DEFAULT);
        }
        Self { host, this_thread_only: PhantomData }
    }
}

impl Drop for DefaultFloatMode {
    #[inline]
    fn drop(&mut self) {
        if self.host & control::NON_DEFAULT != 0 {
            control::write(self.host);
        }
    }
}

/// Does to this thread what such a host does.
#[cfg(test)]
pub(crate) fn set_flush_to_zero() {
    control::write(control::read() | control::FLUSH_TO_ZERO);
}

#[cfg(target_arch = "x86_64")]
mod control {
    use std::arch::asm;

    pub type Bits = u32;
    /// MXCSR's flush-to-zero and denormals-are-zero bits.
    pub const FLUSH_TO_ZERO: Bits = 0x8040;
    /// Those and the rounding mode.
    pub const NON_DEFAULT: Bits = FLUSH_TO_ZERO | 0x6000;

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

    pub type Bits = u64;
    /// FPCR's flush-to-zero bit.
    pub const FLUSH_TO_ZERO: Bits = 1 << 24;
    /// That and the rounding mode.
    pub const NON_DEFAULT: Bits = FLUSH_TO_ZERO | 3 << 22;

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
    pub const FLUSH_TO_ZERO: Bits = 0;
    pub const NON_DEFAULT: Bits = FLUSH_TO_ZERO;

    pub fn read() -> Bits {
        0
    }

    pub fn write(_: Bits) {}
}
