//! Copies a sheet into one of another layout or type.

use fearless_simd::prelude::*;
use nd4j_array::{Plain, Sheet};

use crate::convert::convert_line;
use crate::simd::{Cpu, MOST_LANES, transposed};
use crate::{Isa, dispatch, loops};

/// Rows shorter than this cost more to start than to move.
const SHORT: usize = 8;

/// Converts `x` into `y`. The sheets have one shape, and are disjoint or the same.
#[inline]
pub fn convert_sheet(isa: Isa, x: Sheet, y: Sheet) {
    assert_eq!(x.shape(), y.shape());
    let (x, y) = if y.is_column_major() { (x.transposed(), y.transposed()) } else { (x, y) };
    match (x.as_line(), y.as_line(), y.dtype().size()) {
        (Some(x), Some(y), _) => convert_line(isa, x, y),
        _ if x.dtype() != y.dtype() => {
            let (x, y) = with_long_rows(x, y);
            (0..x.shape()[0]).for_each(|row| convert_line(isa, x.row(row), y.row(row)));
        }
        (.., 1) => copy::<u8>(isa, x, y),
        (.., 2) => copy::<u16>(isa, x, y),
        (.., 4) => copy::<u32>(isa, x, y),
        _ => copy::<u64>(isa, x, y),
    }
}

#[inline(always)]
fn with_long_rows<'x, 'y>(x: Sheet<'x>, y: Sheet<'y>) -> (Sheet<'x>, Sheet<'y>) {
    let [rows, columns] = x.shape();
    if columns < SHORT && rows > columns { (x.transposed(), y.transposed()) } else { (x, y) }
}

#[inline(never)]
fn copy<T: Plain>(isa: Isa, x: Sheet, y: Sheet) {
    let [rows, columns] = x.shape();
    match (x.strides(), y.strides()[1], size_of::<T>()) {
        ([_, 1], 1, _) if columns >= SHORT => loops::copy_rows::<T>(isa, x, y),
        ([_, 0], 1, _) if columns >= 4 * SHORT => {
            (0..rows).for_each(|row| convert_line(isa, x.row(row), y.row(row)));
        }
        ([1, _], 1, 4) if rows.min(columns) >= SHORT => transpose_words(isa, x, y),
        ([1, _], 1, 8) if rows.min(columns) >= SHORT => transpose_longs(isa, x, y),
        _ => elements::<T>(x, y),
    }
}

fn elements<T: Plain>(x: Sheet, y: Sheet) {
    let (x, y) = with_long_rows(x, y);
    for row in 0..x.shape()[0] {
        let (x, y) = (x.row(row).run::<T>(), y.row(row).run::<T>());
        assert_eq!(x.len(), y.len());
        (0..x.len()).for_each(|i| y.set(i, x.get(i)));
    }
}

fn transpose_words(isa: Isa, x: Sheet, y: Sheet) {
    #[inline(always)]
    fn on<S: Cpu>(simd: S, x: Sheet, y: Sheet) {
        transpose::<S, S::u32s, u32>(simd, x, y);
    }
    dispatch!(isa, simd => on(simd, x, y));
}

fn transpose_longs(isa: Isa, x: Sheet, y: Sheet) {
    #[inline(always)]
    fn on<S: Cpu>(simd: S, x: Sheet, y: Sheet) {
        transpose::<S, S::u64s, u64>(simd, x, y);
    }
    dispatch!(isa, simd => on(simd, x, y));
}

/// Moves square blocks from contiguous columns to contiguous rows, through registers.
#[inline(always)]
fn transpose<S: Cpu, V: SimdBase<S, Element = T>, T: Plain>(simd: S, x: Sheet, y: Sheet) {
    let ([rows, columns], side) = (x.shape(), V::LEN);
    assert!(x.strides()[0] == 1 && y.strides()[1] == 1 && y.shape() == [rows, columns]);
    if rows.min(columns) < side {
        return elements::<T>(x, y);
    }
    let (source, target) = (x.row(0).run::<T>().address(0), y.row(0).run::<T>().address(0));
    let (across, down) = (x.strides()[1], y.strides()[0]);
    // The last block in each direction steps back to fit, and so moves some elements twice.
    for row in (0..rows).step_by(side).map(|row| row.min(rows - side)) {
        for column in (0..columns).step_by(side).map(|column| column.min(columns - side)) {
            let mut block = [V::splat(simd, T::default()); MOST_LANES];
            for (k, vector) in block[..side].iter_mut().enumerate() {
                // SAFETY: this column has `side` adjacent elements from this row on.
                *vector = unsafe {
                    source
                        .offset((column + k) as isize * across)
                        .add(row)
                        .cast::<V>()
                        .read_unaligned()
                };
            }
            let block = transposed::<S, V>(block);
            for (k, &vector) in block[..side].iter().enumerate() {
                // SAFETY: this row has `side` adjacent elements from this column on.
                unsafe {
                    target
                        .offset((row + k) as isize * down)
                        .add(column)
                        .cast::<V>()
                        .write_unaligned(vector);
                }
            }
        }
    }
}
