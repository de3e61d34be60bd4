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
    /// Sixteen lanes of AVX-512, likewise.
    Avx512,
}

impl Simd {
    /// Every choice, whether or not this CPU has it.
    pub const ALL: &[Self] = &[Self::Auto, Self::Scalar, Self::Portable, Self::Avx2, Self::Avx512];

    /// `auto`, `scalar`, `portable`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Scalar => "scalar",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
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
    #[cfg(target_arch = "x86_64")]
    Avx512(super::avx512::Detected),
    #[cfg(test)]
    Portable16,
}

impl Backend {
    pub fn new(simd: Simd) -> Option<Self> {
        match simd {
            Simd::Auto => {
                Self::new(Simd::Avx512).or(Self::new(Simd::Avx2)).or(Some(Self::Portable))
            }
            Simd::Scalar => Some(Self::Scalar),
            Simd::Portable => Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => super::avx2::Detected::new().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => super::avx512::Detected::new().map(Self::Avx512),
            #[cfg(not(target_arch = "x86_64"))]
            Simd::Avx2 | Simd::Avx512 => None,
        }
    }

    /// All that this CPU runs with more than one lane.
    #[cfg(test)]
    pub fn all_wide() -> impl Iterator<Item = Self> {
        let named = [Simd::Portable, Simd::Avx2, Simd::Avx512].into_iter().filter_map(Self::new);
        named.chain([Self::Portable16])
    }

    /// How many lanes it has.
    #[inline(always)]
    pub fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Portable => 8,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => 8,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => 16,
            #[cfg(test)]
            Self::Portable16 => 16,
        }
    }

    pub fn simd(self) -> Simd {
        match self {
            Self::Scalar => Simd::Scalar,
            Self::Portable => Simd::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Simd::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Simd::Avx512,
            #[cfg(test)]
            Self::Portable16 => Simd::Portable,
        }
    }
}

/// Defines `name(backend, arguments..)`, which runs a function that is generic over the lane type.
///
/// Each back end gets an entry point of its own that is never inlined. That is where its instructions
/// are switched on, and it gives the kernel its name in a flamegraph.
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

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512vl,bmi1,bmi2,popcnt")]
            #[inline(never)]
            fn avx512($($arg: $type),*) {
                $generic::<$crate::lanes::avx512::Avx512>($($arg),*);
            }

            #[cfg(test)]
            #[inline(never)]
            fn portable16($($arg: $type),*) {
                $generic::<$crate::lanes::portable::Portable16>($($arg),*);
            }

            match backend {
                $crate::lanes::Backend::Scalar => scalar($($arg),*),
                $crate::lanes::Backend::Portable => portable($($arg),*),
                #[cfg(target_arch = "x86_64")]
                #[allow(unsafe_code)]
                // SAFETY: this variant holds proof that the CPU has AVX2.
                $crate::lanes::Backend::Avx2(_) => unsafe { avx2($($arg),*) },
                #[cfg(target_arch = "x86_64")]
                #[allow(unsafe_code)]
                // SAFETY: this variant holds proof that the CPU has AVX-512.
                $crate::lanes::Backend::Avx512(_) => unsafe { avx512($($arg),*) },
                #[cfg(test)]
                $crate::lanes::Backend::Portable16 => portable16($($arg),*),
            }
        }
    };
}
pub(crate) use kernel;
