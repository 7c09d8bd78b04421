//! Brings the blocks of one task into the form that a kernel needs. Compiled once for all types.

use nd4j_kernels::Isa;

use super::panels::Panels;
use super::plan::{Method, Plan};
use super::tiles::TILE_ROWS;
use super::workspace::{BUFFER_BYTES, Buffer, with_buffers};
use super::{Product, dots, integers, tiles};
use crate::matrix::pieces;

/// For operands that a kernel can take as they are.
#[inline(always)]
pub(super) fn multiply_in_place(isa: Isa, product: &Product) {
    match product.c.columns() {
        1 => dots::multiply(isa, product),
        _ => tiles::multiply(isa, product, &Panels::in_place(isa, product.b)),
    }
}

pub(super) fn multiply(isa: Isa, plan: &Plan, task: &Product) {
    with_buffers(|[for_a, for_b, for_c]| {
        let c = match plan.stages_c {
            false => task.c,
            true if task.beta == 0.0 => for_c.matrix(plan.dtype, task.c.shape()),
            true => for_c.stage(isa, task.c, plan.dtype, false),
        };
        let (terms, mut beta) = (task.a.columns(), task.beta);
        // Even with no terms, the result has to be scaled.
        for range in pieces(terms, plan.depth).chain((terms == 0).then_some(0..0)) {
            let Product { alpha, a, b, .. } = task.terms(range);
            multiply_block(isa, plan, Product { alpha, a, b, beta, c }, [for_a, for_b]);
            beta = 1.0;
        }
        if plan.stages_c {
            c.copy_to(isa, task.c);
        }
    });
}

fn multiply_block(isa: Isa, plan: &Plan, block: Product, [for_a, for_b]: [Buffer; 2]) {
    let (&Plan { method, dtype, .. }, b) = (plan, block.b);
    let in_type = b.dtype() == dtype;
    let (by_rows, by_columns) = (b.has_contiguous_rows(), b.transposed().has_contiguous_rows());
    let b = match method {
        Method::Dots if in_type && by_columns => b,
        Method::Tiles | Method::Integers if in_type && by_rows => b,
        Method::PackedTiles if in_type && (by_rows || by_columns) => b,
        // This copy has been packed by the time that `a` needs its buffer.
        Method::PackedTiles => for_a.stage(isa, b, dtype, b.is_column_major()),
        _ => for_b.stage(isa, b, dtype, false),
    };
    let panels = match method {
        Method::PackedTiles => Some(Panels::pack(isa, b, for_b)),
        Method::Tiles => Some(Panels::in_place(isa, b)),
        Method::Dots | Method::Integers => None,
    };
    let kernel = |a, c| {
        let product = Product { a, b, c, ..block };
        match &panels {
            Some(panels) => tiles::multiply(isa, &product, panels),
            None if method == Method::Dots => dots::multiply(isa, &product),
            None => integers::multiply(isa, &product),
        }
    };
    if !plan.stages_a {
        return kernel(block.a, block.c);
    }
    // The copy shares the cache with `b`, so it keeps to part of its buffer.
    let strips = BUFFER_BYTES / 2 / (TILE_ROWS * plan.depth * dtype.size());
    let column_major = method != Method::Dots && block.a.is_column_major();
    for rows in pieces(block.a.rows(), strips.clamp(1, 20) * TILE_ROWS) {
        let a = for_a.stage(isa, block.a.row_block(rows.clone()), dtype, column_major);
        kernel(a, block.c.row_block(rows));
    }
}
