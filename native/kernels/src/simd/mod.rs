//! What `fearless_simd` leaves to us: partial vectors, strides, halves, complex numbers,
//! transposition and hints to the cache.

mod access;
mod cache;
mod cpu;
mod element;
#[cfg(target_arch = "aarch64")]
mod neon;
mod square;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use access::{Access, Contiguous, Strided, load_pack, store_pack};
pub use cache::{CACHE_LINE, prefetch, prefetch_to_second_level};
pub use cpu::{Cpu, MOST_LANES, lanes};
pub use element::{Element, Float, Pack, Real, Vector, Words};
pub use square::transposed;
