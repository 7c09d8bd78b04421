//! Whether operands share memory. Every doubt is resolved towards "they do".

use crate::geometry::extent;
use crate::{Axes, Axis, Plain, Sequence, View};

/// How two sequences of equal length share memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// No slot is in both.
    None,
    /// Element `i` of one is element `i` of the other, for every `i`.
    Same,
    /// Anything else, or unknown.
    Partial,
}

impl<T: Plain> Sequence<'_, T> {
    /// How this sequence shares memory with `other`.
    pub fn overlap<U: Plain>(self, other: Sequence<U>) -> Overlap {
        if self.is_empty() || other.is_empty() {
            return Overlap::None;
        }
        classify(
            Footprint::new(self.first.addr(), size_of::<T>(), &self.geometry.merged()),
            Footprint::new(other.first.addr(), size_of::<U>(), &other.geometry.merged()),
        )
    }

    /// Whether two of the elements may be one slot, as with a zero increment.
    pub fn repeats_slots(self) -> bool {
        self.len() > 1 && collides(self.geometry.merged())
    }
}

impl View<'_> {
    /// How this view shares memory with `other`, both taken in row-major order.
    #[inline]
    pub fn overlap(&self, other: &View) -> Overlap {
        if self.is_empty() || other.is_empty() {
            return Overlap::None;
        }
        let (a, b) = (self.footprint(&self.axes), other.footprint(&other.axes));
        if a.is_apart_from(&b) {
            return Overlap::None;
        }
        if (a.first, a.width, a.axes) == (b.first, b.width, b.axes) {
            return Overlap::Same;
        }
        classify(self.footprint(&self.merged()), other.footprint(&other.merged()))
    }

    /// The addresses from its lowest byte to its highest, if it has elements.
    pub fn span(&self) -> Option<std::ops::Range<usize>> {
        (!self.is_empty()).then(|| self.footprint(&self.axes).bytes)
    }

    /// Whether two of the elements may be one slot, as after broadcasting.
    pub fn repeats_slots(&self) -> bool {
        self.len > 1 && collides(self.axes.iter().copied().filter(|axis| axis.len > 1).collect())
    }

    #[inline]
    fn footprint<'b>(&self, axes: &'b [Axis]) -> Footprint<'b> {
        Footprint::new(self.first.addr(), self.dtype.size(), axes)
    }
}

fn collides(mut axes: Axes) -> bool {
    axes.sort_unstable_by_key(|axis| axis.stride.unsigned_abs());
    let mut reach = 0;
    axes.iter().any(|axis| {
        let collides = axis.stride.unsigned_abs() <= reach;
        reach += axis.stride.unsigned_abs() * (axis.len - 1);
        collides
    })
}

struct Footprint<'a> {
    first: usize,
    width: usize,
    axes: &'a [Axis],
    bytes: std::ops::Range<usize>,
}

impl<'a> Footprint<'a> {
    #[inline]
    fn new(first: usize, width: usize, axes: &'a [Axis]) -> Self {
        let (low, high) = extent(axes.iter().copied()).expect("views are checked");
        let address = |slot: isize| first.wrapping_add_signed(slot * width as isize);
        Self { first, width, axes, bytes: address(low)..address(high + 1) }
    }

    #[inline]
    fn is_apart_from(&self, other: &Footprint) -> bool {
        self.bytes.end <= other.bytes.start || other.bytes.end <= self.bytes.start
    }

    /// The greatest number of bytes that divides both `period` and every step.
    fn common_period(&self, period: usize) -> usize {
        let moving = self.axes.iter().filter(|axis| axis.len > 1);
        moving.fold(period, |period, axis| gcd(period, axis.stride.unsigned_abs() * self.width))
    }
}

fn classify(a: Footprint, b: Footprint) -> Overlap {
    if a.is_apart_from(&b) {
        return Overlap::None;
    }
    if (a.first, a.width, a.axes) == (b.first, b.width, b.axes) {
        return Overlap::Same;
    }
    // Two columns of a matrix span the same bytes, but keep to different phases of each row.
    let (low, high) = if a.first <= b.first { (a, b) } else { (b, a) };
    let period = high.common_period(low.common_period(0));
    match (high.first - low.first).checked_rem(period) {
        Some(phase) if phase >= low.width && phase + high.width <= period => Overlap::None,
        _ => Overlap::Partial,
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
