//! The choice of instruction set, made at run time.

use fearless_simd::Level;
#[cfg(target_arch = "aarch64")]
use fearless_simd::aarch64::Neon;
#[cfg(target_arch = "x86_64")]
use fearless_simd::x86::{Avx2, Avx512, Sse2};
use nd4j_array::{Error, Result};

/// An instruction set. Each holds a token that proves this CPU has it.
#[derive(Clone, Copy, Debug)]
pub enum Isa {
    /// The x86-64 baseline.
    #[cfg(target_arch = "x86_64")]
    Sse2(Sse2),
    /// AVX2 with FMA and F16C.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// AVX-512 as of Ice Lake and Zen 4.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    /// The arm64 baseline.
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl Isa {
    /// All that this CPU has, from slowest to fastest.
    pub fn available() -> Vec<Self> {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        let all = [
            level.as_sse2().map(Self::Sse2),
            level.as_avx2().map(Self::Avx2),
            level.as_avx512().map(Self::Avx512),
        ];
        #[cfg(target_arch = "aarch64")]
        let all = [level.as_neon().map(Self::Neon)];
        all.into_iter().flatten().collect()
    }

    /// The fastest that this CPU has.
    pub fn best() -> Self {
        Self::available().pop().expect("every supported CPU has its baseline")
    }

    /// The one called `name`, in any case, if this CPU has it.
    pub fn named(name: &str) -> Result<Self> {
        let available = Self::available();
        available.iter().copied().find(|isa| isa.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names: Vec<_> = available.iter().map(|isa| isa.name()).collect();
                Error::argument(format_args!("this CPU has {}, but not '{name}'", names.join(", ")))
            },
        )
    }

    /// The name by which users choose it.
    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(_) => "sse2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}

/// Compiles `$body` once per instruction set, and runs the chosen one with its token as `$simd`.
/// Everything that the body calls must be `#[inline(always)]`, or intrinsics become calls.
#[macro_export]
macro_rules! dispatch {
    ($isa:expr, $simd:ident => $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::Isa::Sse2($simd) => $crate::dispatch!(@in $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::Isa::Avx2($simd) => $crate::dispatch!(@in $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::Isa::Avx512($simd) => $crate::dispatch!(@in $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::Isa::Neon($simd) => $crate::dispatch!(@in $simd, $body),
        }
    };
    (@in $simd:ident, $body:expr) => {
        $crate::fearless_simd::Simd::vectorize($simd, #[inline(always)] move || $body)
    };
}
pub(crate) use dispatch;
