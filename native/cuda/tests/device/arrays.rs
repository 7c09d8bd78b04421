//! Arrays in several layouts, and comparisons of their values.

use std::fmt::Debug;

use nd4j_array::{DType, Region, Scalar, Scratch, View};
use nd4j_ops::custom::{read_all, view_of};
use nd4j_ops::{Number, assign, fill, offload};

use crate::device::{gpu, isa};

pub const FLOATS: [DType; 4] = [DType::F16, DType::Bf16, DType::F32, DType::F64];

/// Slots before and after the elements. They keep those on a multiple of 16 bytes.
const MARGIN: usize = 16;
/// The bits of every slot that holds no element, and of an element that was never written.
const UNTOUCHED: u64 = 0x7b7b_7b7b_7b7b_7b7b;

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    Dense,
    /// Dense, but one slot off the alignment that vector loads need.
    Shifted,
    ColumnMajor,
    /// With gaps along every axis.
    Strided,
    /// Dense, with every stride negative.
    Reversed,
}

pub const LAYOUTS: [Layout; 5] =
    [Layout::Dense, Layout::Shifted, Layout::ColumnMajor, Layout::Strided, Layout::Reversed];

/// Reading it also checks that nothing was written between or around its elements.
pub struct Array {
    pub shape: Vec<usize>,
    dtype: DType,
    strides: Vec<i64>,
    first: i64,
    memory: Scratch,
}

impl Array {
    pub fn blank(dtype: DType, shape: &[usize], layout: Layout) -> Self {
        let (mut strides, mut reach) = (vec![0; shape.len()], 1);
        for k in (0..shape.len()).rev() {
            let k = if matches!(layout, Layout::ColumnMajor) { shape.len() - 1 - k } else { k };
            let gap = usize::from(matches!(layout, Layout::Strided));
            strides[k] = (reach + gap) as i64 * if let Layout::Reversed = layout { -1 } else { 1 };
            reach = (reach + gap) * shape[k];
        }
        let first = match layout {
            Layout::Shifted => MARGIN + 1,
            Layout::Reversed => MARGIN + reach - 1,
            _ => MARGIN,
        };
        let memory = scratch(unsigned(dtype), reach + 2 * MARGIN);
        let (slots, filler) = (memory.view(), Number::Integer(UNTOUCHED as i64));
        offload::on_host("a test", &[], &[slots], || fill(isa(), filler, slots)).unwrap();
        Self { shape: shape.to_vec(), strides, first: first as i64, memory, dtype }
    }

    /// The values are in row-major order, and are rounded to the type.
    pub fn of(dtype: DType, shape: &[usize], layout: Layout, values: &[f64]) -> Self {
        let array = Self::blank(dtype, shape, layout);
        store(values, &array.view());
        array
    }

    pub fn of_bits(dtype: DType, layout: Layout, bits: &[u64]) -> Self {
        let array = Self::blank(dtype, &[bits.len()], layout);
        store(bits, &array.view().bitcast(unsigned(dtype)));
        array
    }

    /// Values from -2 to 2.
    pub fn random(dtype: DType, shape: &[usize], layout: Layout, seed: u64) -> Self {
        let values = drawn(shape.iter().product(), seed, |random| 4.0 * random.f64() - 2.0);
        Self::of(dtype, shape, layout, &values)
    }

    pub fn dtype(&self) -> DType {
        self.dtype
    }

    pub fn view(&self) -> View<'_> {
        let slots = self.memory.view();
        // SAFETY: these are the slots of `memory`, which is borrowed, in a type of their width.
        let region = unsafe { Region::from_raw(slots.address(), slots.len(), self.dtype) };
        let shape = Vec::from_iter(self.shape.iter().map(|&len| len as i64));
        View::new(region, self.first, &shape, &self.strides).unwrap()
    }

    /// In row-major order.
    pub fn bits(&self) -> Vec<u64> {
        let mut slots: Vec<u64> = read_all(isa(), self.memory.view()).unwrap();
        let untouched = UNTOUCHED >> (64 - 8 * self.dtype.size());
        let mut offsets = vec![self.first];
        for (&len, stride) in self.shape.iter().zip(&self.strides) {
            let along = |start| (0..len as i64).map(move |k| start + k * stride);
            offsets = offsets.into_iter().flat_map(along).collect();
        }
        let take = |offset| std::mem::replace(&mut slots[offset as usize], untouched);
        let bits = offsets.into_iter().map(take).collect();
        assert_eq!(slots.iter().position(|&slot| slot != untouched), None, "a stray write");
        bits
    }

    /// In row-major order.
    pub fn values(&self) -> Vec<f64> {
        self.bits();
        read_all(isa(), &self.view()).unwrap()
    }

    /// Each value must be the one expected, or else as near to it as `allowed` says for its
    /// position, give or take one rounding to the array's type.
    #[track_caller]
    pub fn assert_near(&self, expected: &[f64], allowed: impl Fn(usize) -> f64, case: impl Debug) {
        let (found, [epsilon, least]) = (self.values(), precision(self.dtype));
        assert_eq!(found.len(), expected.len());
        for (k, (&found, &expected)) in found.iter().zip(expected).enumerate() {
            let room = allowed(k) + epsilon * expected.abs().max(least);
            assert!(
                found == expected
                    || (found.is_nan() && expected.is_nan())
                    || (expected.is_finite() && (found - expected).abs() <= room),
                "{case:?}: element {k} is {found:e}, not {expected:e}"
            );
        }
    }

    /// Zeros must have the same sign, but any NaN stands for another.
    #[track_caller]
    pub fn assert_is(&self, expected: &[f64], case: impl Debug) {
        let found = self.values();
        assert_eq!(found.len(), expected.len());
        for (k, (found, expected)) in found.iter().zip(expected).enumerate() {
            assert!(
                found.to_bits() == expected.to_bits() || (found.is_nan() && expected.is_nan()),
                "{case:?}: element {k} is {found:e}, not {expected:e}"
            );
        }
    }
}

/// A vector of zeros that may live on the device.
pub fn scratch(dtype: DType, len: usize) -> Scratch {
    gpu();
    Scratch::new(dtype, &[len]).unwrap()
}

/// Writes a view on the host.
pub fn store<T: Scalar>(values: &[T], target: &View) {
    let copy = || assign(isa(), &view_of(&mut values.to_vec()), target);
    offload::on_host("a test", &[], &[target], copy).unwrap();
}

pub fn drawn<T>(len: usize, seed: u64, draw: impl Fn(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| draw(&mut random)).collect()
}

/// The gap above 1 in a type, and its least normal value.
pub fn precision(dtype: DType) -> [f64; 2] {
    match dtype {
        DType::F16 => [2f64.powi(-10), 2f64.powi(-14)],
        DType::Bf16 => [2f64.powi(-7), f32::MIN_POSITIVE.into()],
        DType::F32 => [f32::EPSILON.into(), f32::MIN_POSITIVE.into()],
        DType::F64 => [f64::EPSILON, f64::MIN_POSITIVE],
        _ => [0.0; 2],
    }
}

/// The gap above 1 in the type that kernels compute this one in.
pub fn working_epsilon(dtype: DType) -> f64 {
    if dtype == DType::F64 { f64::EPSILON } else { f32::EPSILON.into() }
}

fn unsigned(dtype: DType) -> DType {
    [DType::U8, DType::U16, DType::U32, DType::U64][dtype.size().ilog2() as usize]
}
