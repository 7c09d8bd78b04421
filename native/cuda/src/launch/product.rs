//! The host's side of `product.cu`.

use nd4j_array::{Axis, DType, Result, View};

use super::operand::Placed;
use super::walk::Walk;
use super::{Launcher, MOST_THREADS};
use crate::modules::Module::Product;
use crate::queue::Address;

const TILE: usize = 64;
const DEPTH: usize = 16;
/// With fewer tiles than this, long sums are cut into slabs.
const ENOUGH_BLOCKS: usize = 512;
const LEAST_SLAB_TERMS: usize = 512;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Matrix {
    pub address: Address,
    pub down: isize,
    pub along: isize,
}

#[repr(C)]
pub struct Multiply {
    pub rows: usize,
    pub columns: usize,
    pub terms: usize,
    pub count: usize,
    pub batch: Walk<3>,
    pub a: Matrix,
    pub b: Matrix,
    pub c: Matrix,
    pub alpha: f64,
    pub beta: f64,
    slab_terms: usize,
    slabs: usize,
    partials: Address,
}

/// Whether a grid can have a block for each tile.
pub fn fits(c: &View) -> bool {
    let ([down, along], count) = (matrix_axes(c), c.len());
    let tiles = down.len.div_ceil(TILE) * along.len.div_ceil(TILE);
    i32::try_from(count / (down.len * along.len) * tiles).is_ok()
}

fn matrix_axes(view: &View) -> [Axis; 2] {
    *view.axes().last_chunk().expect("a stack of matrices has two axes")
}

impl Multiply {
    fn new(alpha: f64, beta: f64, [a, b, c]: [&Placed; 3]) -> Self {
        let ([rows, terms], [depth, columns]) = (matrix_axes(a.view()), matrix_axes(b.view()));
        let mut sides = [(a, [rows, terms]), (b, [columns, depth])];
        let mut result @ [down, along] = matrix_axes(c.view());
        // Both our kernel and cuBLAS want the result by columns, so turn the equation if need be.
        if down.len == 1 || (along.len > 1 && along.stride.abs() < down.stride.abs()) {
            sides.reverse();
            result.reverse();
        }
        let stacks = [sides[0].0, sides[1].0, c].map(Placed::axes);
        let outer =
            (0..stacks[2].len() - 2).map(|k| (stacks[2][k].len, stacks.map(|axes| axes[k].stride)));
        let [a, b, c_matrix] = [sides[0], sides[1], (c, result)].map(|(placed, [down, along])| {
            Matrix { address: placed.elements().address, down: down.stride, along: along.stride }
        });
        let [rows, columns] = result.map(|axis| axis.len);
        // A zero alpha reads neither factor.
        let terms = if alpha == 0.0 { 0 } else { terms.len };
        let (count, batch) = (c.len() / (rows * columns), Walk::new(outer));
        let c = c_matrix;
        Self {
            rows,
            columns,
            terms,
            count,
            batch,
            a,
            b,
            c,
            alpha,
            beta,
            slab_terms: terms,
            slabs: 1,
            partials: 0,
        }
    }
}

impl Launcher<'_> {
    pub(super) fn multiply(&mut self, alpha: f64, beta: f64, operands: [&Placed; 3]) -> Result<()> {
        let (dtype, len) = (operands[2].dtype(), operands[2].len());
        let mut params = Multiply::new(alpha, beta, operands);
        if self.blas.map_or(Ok(false), |blas| blas.multiply(dtype, &params))? {
            return Ok(());
        }
        let [multiply, add_slabs] = match dtype {
            DType::F16 => ["multiply_f16", "add_slabs_f16"],
            DType::Bf16 => ["multiply_bf16", "add_slabs_bf16"],
            DType::F32 => ["multiply_f32", "add_slabs_f32"],
            _ => ["multiply_f64", "add_slabs_f64"],
        };
        let tiles = params.count * params.rows.div_ceil(TILE) * params.columns.div_ceil(TILE);
        let wanted = (ENOUGH_BLOCKS / tiles).min(params.terms / LEAST_SLAB_TERMS);
        if wanted < 2 {
            return self.launch((Product, multiply), [tiles, 1], MOST_THREADS, &params);
        }
        params.slab_terms = params.terms.div_ceil(wanted).next_multiple_of(DEPTH);
        params.slabs = params.terms.div_ceil(params.slab_terms);
        params.partials =
            self.temporary(params.slabs * len * dtype.size().max(size_of::<f32>()))?;
        self.launch((Product, multiply), [tiles, params.slabs], MOST_THREADS, &params)?;
        self.launch_threads((Product, add_slabs), len, &params)
    }
}
