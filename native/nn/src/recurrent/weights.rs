//! The products with weights: of all steps at once, and of one step at a time.

use std::ops::Range;

use nd4j_array::{DType, Result, View};
use nd4j_kernels::Isa;
use nd4j_linalg::{Matrix, gemm};
use nd4j_ops::custom::arguments::length;
use nd4j_ops::custom::reserve;
use nd4j_ops::{Arranged, assign};

use crate::rows::Rows;

/// The rows of a block, and the bytes in each. `gemm` reads so small a factor where it lies.
const BLOCK_DEPTH: usize = 128;
const BLOCK_ROW_BYTES: usize = 256;
/// Fewer steps than this would not repay the copy into blocks.
const LEAST_REUSE: usize = 3;

/// `rows · weights` as a new array, whose leading axes are those of `rows`.
pub fn project(isa: Isa, rows: &Rows, weights: &View) -> Result<Rows<'static>> {
    let mut shape = rows.view().shape();
    shape[rows.view().rank() - 1] = weights.shape()[1];
    let result = Rows::zeros(rows.view().dtype(), &shape)?;
    multiply(isa, rows.matrix(), weights, 0.0, result.matrix())?;
    Ok(result)
}

/// `sums = rows · weights + kept · sums`, for weights of any type.
pub fn multiply(isa: Isa, rows: Matrix, weights: &View, kept: f64, sums: Matrix) -> Result<()> {
    let weights = Factor::new(isa, weights, sums.dtype())?;
    gemm(isa, 1.0, rows, weights.matrix(), kept, sums)
}

/// Writes the gradient of weights that took `inputs` to outputs with the gradient `slopes`.
pub fn write_gradient(isa: Isa, inputs: &View, slopes: &Rows, target: &View) -> Result<()> {
    if target.is_empty() {
        return Ok(());
    }
    let dtype = slopes.view().dtype();
    let (inputs, sums) =
        (Rows::of(isa, inputs, dtype)?, Arranged::output(target, dtype, &target.shape())?);
    gemm(isa, 1.0, inputs.matrix().transposed(), slopes.matrix(), 0.0, Matrix::of(sums.view())?)?;
    sums.finish(isa, target)
}

/// A matrix in some type, with contiguous rows or contiguous columns.
struct Factor<'a> {
    rows: Rows<'a>,
    turned: bool,
}

impl<'a> Factor<'a> {
    fn new(isa: Isa, matrix: &View<'a>, dtype: DType) -> Result<Self> {
        let turned = Matrix::of(matrix)?.is_column_major();
        let upright = if turned { matrix.transposed() } else { matrix.clone() };
        Ok(Self { rows: Rows::of(isa, &upright, dtype)?, turned })
    }

    fn matrix(&self) -> Matrix<'_> {
        self.rows.matrix().transposed_if(self.turned)
    }
}

/// Weights that every step multiplies by. They are cut into dense blocks once, which spares `gemm`
/// from packing them at each step.
pub struct Recurrent<'a> {
    isa: Isa,
    blocks: Vec<Block<'a>>,
}

struct Block<'a> {
    terms: Range<usize>,
    columns: Range<usize>,
    values: Matrix<'a>,
}

impl Recurrent<'_> {
    /// Lends the prepared weights to `body`, which may use them for `steps` steps.
    pub fn with(
        isa: Isa,
        weights: &View,
        dtype: DType,
        steps: usize,
        body: impl FnOnce(&Recurrent) -> Result<()>,
    ) -> Result<()> {
        let [depth, width] = Matrix::of(weights)?.shape();
        let block_width = BLOCK_ROW_BYTES / dtype.size();
        let (whole, room, mut blocks);
        if steps < LEAST_REUSE || weights.is_empty() {
            whole = Rows::of(isa, weights, dtype)?;
            blocks = vec![Block { terms: 0..depth, columns: 0..width, values: whole.matrix() }];
        } else {
            // A row to spare lets every row start on a cache line.
            let rows = length(depth.checked_mul(width.div_ceil(block_width)))?;
            room = Rows::zeros(dtype, &[length((rows + 1).checked_mul(block_width))?])?;
            let skipped = room.view().address().addr().wrapping_neg() % BLOCK_ROW_BYTES;
            let aligned = room.view().narrow(0, skipped / dtype.size(), rows * block_width);
            let aligned = aligned.reshaped(&[rows, block_width]).expect("it is contiguous");
            blocks = Vec::new();
            reserve(&mut blocks, width.div_ceil(block_width) * depth.div_ceil(BLOCK_DEPTH))?;
            for (k, columns) in pieces(width, block_width).enumerate() {
                let panel = aligned.narrow(0, k * depth, depth).narrow(1, 0, columns.len());
                assign(isa, &weights.narrow(1, columns.start, columns.len()), &panel)?;
                let panel = Matrix::of(&panel)?;
                blocks.extend(pieces(depth, BLOCK_DEPTH).map(|terms| Block {
                    values: panel.row_block(terms.clone()),
                    terms,
                    columns: columns.clone(),
                }));
            }
        }
        body(&Recurrent { isa, blocks })
    }

    /// `sums = rows · weights + kept · sums`, for matrices that are apart.
    pub fn multiply(&self, rows: Matrix, kept: f64, sums: Matrix) -> Result<()> {
        for Block { terms, columns, values } in &self.blocks {
            let (a, c) = (rows.column_block(terms.clone()), sums.column_block(columns.clone()));
            let kept = if terms.start == 0 { kept } else { 1.0 };
            gemm(self.isa, 1.0, a, *values, kept, c)?;
        }
        Ok(())
    }
}

fn pieces(len: usize, piece: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(piece).map(move |start| start..len.min(start + piece))
}
