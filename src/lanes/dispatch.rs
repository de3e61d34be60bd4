//! Choosing a back end, and entering a kernel on it.

use std::fmt;

/// The instructions that a world steps with. All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The fastest that this CPU has.
    #[default]
    Auto,
    /// One lane at a time, as a baseline.
    Scalar,
    /// Eight lanes of SSE2, NEON or wasm SIMD.
    Portable,
    /// Eight lanes of AVX2. No build flag is needed for it.
    Avx2,
}

impl Simd {
    /// `auto`, `scalar`, `portable` or `avx2`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Scalar => "scalar",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
        }
    }

    /// Whether this CPU can run it.
    pub fn is_available(self) -> bool {
        Backend::new(self).is_some()
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A back end that this CPU is known to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    Scalar,
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Detected),
}

impl Backend {
    pub fn new(simd: Simd) -> Option<Self> {
        match simd {
            Simd::Auto => Self::new(Simd::Avx2).or(Some(Self::Portable)),
            Simd::Scalar => Some(Self::Scalar),
            Simd::Portable => Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => super::avx2::Detected::new().map(Self::Avx2),
            #[cfg(not(target_arch = "x86_64"))]
            Simd::Avx2 => None,
        }
    }

    pub fn simd(self) -> Simd {
        match self {
            Self::Scalar => Simd::Scalar,
            Self::Portable => Simd::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Simd::Avx2,
        }
    }
}

/// Defines `name(backend, arguments..)`, which runs a function that is generic over the lane type.
///
/// Each back end gets an entry point of its own that is never inlined. That is where AVX2 is
/// switched on, and it gives the kernel its name in a flamegraph.
macro_rules! kernel {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),* $(,)?) = $generic:ident) => {
        $(#[$doc])*
        #[inline]
        $vis fn $name(backend: $crate::lanes::Backend, $($arg: $type),*) {
            #[inline(never)]
            fn scalar($($arg: $type),*) {
                $generic::<f32>($($arg),*);
            }

            #[inline(never)]
            fn portable($($arg: $type),*) {
                $generic::<$crate::lanes::portable::Portable>($($arg),*);
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            #[inline(never)]
            fn avx2($($arg: $type),*) {
                $generic::<$crate::lanes::avx2::Avx2>($($arg),*);
            }

            match backend {
                $crate::lanes::Backend::Scalar => scalar($($arg),*),
                $crate::lanes::Backend::Portable => portable($($arg),*),
                #[cfg(target_arch = "x86_64")]
                #[allow(unsafe_code)]
                // SAFETY: this variant holds proof that the CPU has AVX2.
                $crate::lanes::Backend::Avx2(_) => unsafe { avx2($($arg),*) },
            }
        }
    };
}
pub(crate) use kernel;
