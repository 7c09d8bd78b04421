//! What `fearless_simd` leaves to us: partial vectors, strides, halves and complex numbers.

mod access;
mod cpu;
mod element;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use access::{Access, Contiguous, Strided, load_pack, store_pack};
pub(crate) use cpu::Cpu;
pub(crate) use element::{Element, Pack, Vector, Words};
pub use element::{Float, Real};
