//! What `fearless_simd` leaves to us: partial vectors, strides, halves and complex numbers.

mod access;
mod cpu;
mod element;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use access::{Access, Contiguous, Strided, load_pack, store_pack};
pub use cpu::Cpu;
pub use element::{Element, Float, Pack, Real, Vector, Words};
