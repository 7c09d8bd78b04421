//! Temporary arrays and vectors.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::OnceLock;

use crate::derive::count;
use crate::{Axes, Axis, DType, Error, Result, View};

/// Something that must know which memory temporaries take, such as a device that mirrors them.
pub trait Registry: Sync {
    /// Hears of new, zeroed memory, and says whether it wants to hear of its end.
    fn enter(&self, bytes: Range<usize>) -> bool;
    /// Hears that the memory at this address is about to be freed.
    fn leave(&self, start: usize);
}

static REGISTRY: OnceLock<&dyn Registry> = OnceLock::new();

/// Tells `registry` of every later [`Scratch`]. Only the first call counts.
pub fn register_scratch_with(registry: &'static dyn Registry) {
    _ = REGISTRY.set(registry);
}

/// A zeroed, dense, row-major array that owns its memory.
#[derive(Debug)]
pub struct Scratch {
    view: View<'static>,
    layout: Layout,
    is_registered: bool,
}

impl Scratch {
    /// Fails, and does not abort, if the memory cannot be had.
    pub fn new(dtype: DType, shape: &[usize]) -> Result<Self> {
        let len = count(shape.iter().copied()).ok_or_else(|| Error::memory(usize::MAX))?;
        let bytes = len.saturating_mul(dtype.size());
        // Up to this alignment, the system hands out fresh pages without writing to them.
        let layout = Layout::from_size_align(bytes.max(1), 16).map_err(|_| Error::memory(bytes))?;
        // SAFETY: the size is not zero.
        let first = unsafe { alloc_zeroed(layout) };
        if first.is_null() {
            return Err(Error::memory(bytes));
        }
        let mut axes: Axes = shape.iter().map(|&len| Axis { len, stride: 0 }).collect();
        axes.iter_mut().rev().fold(1isize, |stride, axis| {
            axis.stride = stride;
            stride.wrapping_mul(axis.len as isize)
        });
        let span = first.expose_provenance()..first.addr() + layout.size();
        let is_registered = REGISTRY.get().is_some_and(|registry| registry.enter(span));
        let view = View { first, dtype, len, axes, memory: PhantomData };
        Ok(Self { view, layout, is_registered })
    }

    /// All of it, to read or write.
    pub fn view(&self) -> &View<'_> {
        &self.view
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some(registry) = REGISTRY.get().filter(|_| self.is_registered) {
            registry.leave(self.view.first.addr());
        }
        // SAFETY: `new` allocated it with this layout, and every view of it borrowed `self`.
        unsafe { dealloc(self.view.first, self.layout) };
    }
}

/// `len` default values. Fails, and does not abort, if the memory cannot be had.
pub fn zeroed<T: Clone + Default>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| Error::memory(len.saturating_mul(size_of::<T>())))?;
    values.resize(len, T::default());
    Ok(values)
}
