//! Matrix products, by our kernels and by cuBLAS.

use nd4j_array::{DType, View};
use nd4j_cuda::Settings;
use nd4j_ops::products::multiply;
use nd4j_ops::{Number, fill};

use self::Lie::*;
use crate::arrays::Layout::{self, *};
use crate::arrays::{Array, FLOATS, working_epsilon};
use crate::device::{gpu, isa, on_device, settings, with_own};

/// How a stack of matrices lies.
#[derive(Clone, Copy, Debug)]
enum Lie {
    As(Layout),
    /// Each matrix by columns, and the matrices one after another.
    ByColumns,
    /// By rows, in part of a wider stack.
    Padded,
    /// One matrix for the whole stack.
    Repeated,
}

/// The array, and how to see it as a stack of this shape.
struct Stack(Array, Lie, [usize; 3]);

impl Stack {
    fn new(dtype: DType, shape @ [count, rows, columns]: [usize; 3], lie: Lie, seed: u64) -> Self {
        let (stored, layout) = match lie {
            As(layout) => (shape, layout),
            ByColumns => ([count, columns, rows], Shifted),
            Padded => ([count, rows, columns + 3], Dense),
            Repeated => ([1, rows, columns], Dense),
        };
        Self(Array::random(dtype, &stored, layout, seed), lie, shape)
    }

    fn view(&self) -> View<'_> {
        let Self(array, lie, shape) = self;
        match lie {
            ByColumns => array.view().permuted(&[0, 2, 1]),
            Padded => array.view().narrow(2, 1, shape[2]),
            As(_) | Repeated => array.view().broadcast_to(shape).unwrap(),
        }
    }

    /// Where an element is among the array's values.
    fn position(&self, matrix: usize, row: usize, column: usize) -> usize {
        let [_, rows, columns] = self.2;
        match self.1 {
            As(_) => (matrix * rows + row) * columns + column,
            ByColumns => (matrix * columns + column) * rows + row,
            Padded => (matrix * rows + row) * (columns + 3) + 1 + column,
            Repeated => row * columns + column,
        }
    }
}

fn check(dtype: DType, sizes: [usize; 4], lies: [Lie; 3], [alpha, beta]: [f64; 2]) {
    let [count, rows, columns, terms] = sizes;
    let shapes = [[count, rows, terms], [count, terms, columns], [count, rows, columns]];
    let [a, b, c] = [0, 1, 2].map(|k| Stack::new(dtype, shapes[k], lies[k], k as u64));
    // A zero scalar must keep what it multiplies from being read.
    for (scalar, unread) in [(alpha, a.0.view()), (beta, c.view())] {
        if scalar == 0.0 {
            on_device(|| fill(isa(), Number::Real(f64::NAN), &unread));
        }
    }
    let [left, right, mut expected] = [&a, &b, &c].map(|stack| stack.0.values());
    on_device(|| multiply(isa(), alpha, &a.view(), &b.view(), beta, &c.view()));

    let scaled = |scalar: f64, value: f64| if scalar == 0.0 { 0.0 } else { scalar * value };
    let mut allowed = vec![0.0; expected.len()];
    for at in 0..count * rows * columns {
        let (n, i, j) = (at / columns / rows, at / columns % rows, at % columns);
        let term = |k| scaled(alpha, left[a.position(n, i, k)] * right[b.position(n, k, j)]);
        let slot = c.position(n, i, j);
        let all = (0..terms).map(term).chain([scaled(beta, expected[slot])]);
        let (sum, size) = all.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
        // This holds for sums in any order. Rounding FLOAT factors to TF32 would break it.
        (expected[slot], allowed[slot]) = (sum, (terms + 4) as f64 * working_epsilon(dtype) * size);
    }
    c.0.assert_near(&expected, |k| allowed[k], (dtype, sizes, lies, alpha, beta));
}

fn check_layouts() {
    let plain = [As(Dense), ByColumns];
    let turned = (0..8).map(|bits| [0, 1, 2].map(|k| plain[bits >> k & 1]));
    let others = [
        [Padded; 3],
        [Repeated, ByColumns, Padded],
        [As(Dense), Repeated, As(Dense)],
        [As(Strided), As(Reversed), As(ColumnMajor)],
        [As(ColumnMajor), As(Strided), As(Reversed)],
    ];
    for (k, lies) in turned.chain(others).enumerate() {
        let sizes = [[1, 13, 6, 19], [3, 5, 7, 4], [2, 1, 9, 5], [2, 9, 1, 5], [1, 4, 3, 1]];
        for (dtype, sizes) in FLOATS.into_iter().flat_map(|dtype| sizes.map(|s| (dtype, s))) {
            check(dtype, sizes, lies, [[1.0, 0.0], [-0.75, 1.5], [0.0, 0.5]][(k + sizes[1]) % 3]);
        }
    }
}

fn check_sizes() {
    for dtype in FLOATS {
        // Several tiles with ragged edges, and then a sum that is cut into slabs.
        check(dtype, [2, 67, 70, 19], [As(Dense), ByColumns, Padded], [0.5, -1.0]);
        check(dtype, [2, 5, 3, 1100], [ByColumns, As(Dense), As(Dense)], [0.25, 2.0]);
    }
}

#[test]
fn every_layout_is_multiplied() {
    check_layouts();
}

#[test]
fn tiles_and_slabs_add_up() {
    check_sizes();
}

#[test]
fn cublas_takes_every_layout_or_leaves_it_to_us() {
    with_own(Settings { uses_cublas: true, ..settings() }, || {
        assert!(gpu().description().ends_with(" with cuBLAS"), "{}", gpu().description());
        check_layouts();
        check_sizes();
    });
}
