//! Cache-aligned room for a task's operands, which each thread recycles.

use std::cell::RefCell;

use nd4j_array::{Axes, Axis, DType, Region, Result, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_kernels::simd::CACHE_LINE;
use nd4j_ops::Number;
use smallvec::SmallVec;

use super::transfer;

/// The size of a recycled block. Only the pages that are used become resident.
const RECYCLED_BYTES: usize = 4 << 20;

thread_local! {
    /// Never more than the few blocks that one op holds at a time.
    static SPARE: RefCell<Vec<Scratch>> = const { RefCell::new(Vec::new()) };
}

/// An array of unspecified values. A whole vector may be read or written at any element.
pub struct Staging {
    memory: Option<Scratch>,
    dtype: DType,
    len: usize,
    axes: Axes,
}

impl Staging {
    /// Dense and row-major.
    pub fn new(dtype: DType, shape: &[usize]) -> Result<Self> {
        let mut axes: Axes = shape.iter().map(|&len| Axis { len, stride: 0 }).collect();
        let len = axes.iter_mut().rev().fold(1usize, |stride, axis| {
            axis.stride = stride as isize;
            stride.saturating_mul(axis.len)
        });
        let bytes = len.saturating_mul(dtype.size()).saturating_add(2 * CACHE_LINE);
        let spare = (bytes <= RECYCLED_BYTES).then(|| SPARE.with_borrow_mut(Vec::pop)).flatten();
        let memory = match spare {
            Some(memory) => memory,
            None => Scratch::new(DType::U8, &[bytes.max(RECYCLED_BYTES)])?,
        };
        Ok(Self { memory: Some(memory), dtype, len, axes })
    }

    /// With the last axis padded to a multiple of `lanes`, by zeros: leftovers could be subnormal,
    /// and so slow.
    pub fn padded(isa: Isa, dtype: DType, shape: &[usize], lanes: usize) -> Result<Self> {
        let (mut padded, last) = (SmallVec::<[usize; 6]>::from_slice(shape), shape.len() - 1);
        padded[last] = shape[last].next_multiple_of(lanes);
        let staging = Self::new(dtype, &padded)?;
        if padded[last] != shape[last] {
            transfer::fill(isa, Number::Integer(0), &staging.view());
        }
        Ok(staging)
    }

    /// A [`Self::padded`] copy.
    pub fn copy_of(isa: Isa, source: &View, dtype: DType, lanes: usize) -> Result<Self> {
        let staging = Self::padded(isa, dtype, &source.shape(), lanes)?;
        transfer::copy(isa, source, &staging.like(source));
        Ok(staging)
    }

    pub fn view(&self) -> View<'_> {
        self.view_as(&self.axes)
    }

    /// The corner that has the shape of `other`.
    pub fn like(&self, other: &View) -> View<'_> {
        let shorten = |(own, other): (&Axis, &Axis)| Axis { len: other.len, ..*own };
        self.view_as(&self.axes.iter().zip(other.axes()).map(shorten).collect::<Axes>())
    }

    /// Any view from the first element; panics if it leaves the memory.
    pub fn view_as(&self, axes: &[Axis]) -> View<'_> {
        let start = self.memory.as_ref().expect("it is only taken on drop").view().address();
        let start = start.wrapping_add(start.addr().wrapping_neg() % CACHE_LINE);
        let capacity = self.len + CACHE_LINE / self.dtype.size();
        // SAFETY: `self` owns room for the elements and for two lines: one to align the start, and
        // one after the last element.
        checked(unsafe { Region::from_raw(start, capacity, self.dtype) }, 0, axes)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let memory = self.memory.take().filter(|memory| memory.view().len() == RECYCLED_BYTES);
        SPARE.with_borrow_mut(|spare| spare.extend(memory));
    }
}

/// Other axes over the memory of a view that has elements, from `offset` slots after its first.
/// They may overlap themselves. Panics if they pass the view's lowest or highest slot.
pub fn restrided<'a>(view: &View<'a>, offset: isize, axes: &[Axis]) -> View<'a> {
    assert!(!view.is_empty());
    let reaches = view.axes().iter().map(|axis| (axis.len - 1) as isize * axis.stride);
    let (low, high) = reaches.fold((0, 0), |(low, high), by| (low + by.min(0), high + by.max(0)));
    let start = view.address().wrapping_offset(low * view.dtype().size() as isize);
    // SAFETY: a view's region holds every slot from its lowest to its highest.
    let region = unsafe { Region::from_raw(start, (high - low) as usize + 1, view.dtype()) };
    checked(region, offset - low, axes)
}

fn checked<'a>(region: Region<'a>, offset: isize, axes: &[Axis]) -> View<'a> {
    let shape: SmallVec<[i64; 8]> = axes.iter().map(|axis| axis.len as i64).collect();
    let strides: SmallVec<[i64; 8]> = axes.iter().map(|axis| axis.stride as i64).collect();
    View::new(region, offset as i64, &shape, &strides).expect("the axes stay within the memory")
}

/// The type in which values of `dtype` are added and multiplied.
pub fn working_type(dtype: DType) -> DType {
    if dtype.is_floating() && dtype != DType::F64 { DType::F32 } else { DType::F64 }
}
