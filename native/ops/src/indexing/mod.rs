//! Slices, segments, and gathers and scatters by whole coordinates, with their gradients.
//!
//! Indices are copied and checked before anything is written. Wherever several elements meet in one
//! slot they do so in row-major order, so no result depends on the thread count.

mod blocks;
mod coordinates;
mod fold;
mod gradients;
mod groups;
mod lookup;
mod partition;
mod segments;
mod sequences;
mod sets;
mod strided;

use self::fold::Reduction::{Max, Mean, Min, Product, SqrtN, Sum};
use crate::custom::{CustomOp, planned};
use crate::movement::scatter::{Update, scatter_op};

pub(crate) const NAMED: &[CustomOp] = &[
    planned!("batch_to_space", blocks::batch_to_space),
    planned!("batch_to_space_nd", blocks::batch_to_space_nd),
    planned!("compat_sparse_to_dense", coordinates::sparse_to_dense),
    planned!("concat_bp", gradients::concat),
    planned!("depth_to_space", blocks::depth_to_space),
    planned!("dynamic_partition", partition::partition),
    planned!("dynamic_partition_bp", partition::gradient),
    planned!("dynamic_stitch", partition::stitch),
    planned!("gather_bp", lookup::gather_gradient),
    planned!("gather_nd", coordinates::gather_nd),
    planned!("invert_permutation", sequences::invert_permutation),
    planned!("listdiff", sets::listdiff),
    planned!("reverse_bp", gradients::reverse),
    planned!("reverse_sequence", sequences::reverse_sequence),
    planned!("roll", sequences::roll),
    planned!("scatter_nd", coordinates::scatter_nd),
    planned!("sequence_mask", sequences::sequence_mask),
    planned!("slice_bp", gradients::slice),
    planned!("space_to_batch", blocks::space_to_batch),
    planned!("space_to_batch_nd", blocks::space_to_batch_nd),
    planned!("space_to_depth", blocks::space_to_depth),
    planned!("strided_slice", strided::slice),
    planned!("strided_slice_bp", strided::gradient),
    planned!("tile_bp", gradients::tile),
    planned!("tile_to_shape_bp", gradients::tile_to_shape),
    planned!("unique", sets::unique::<2>),
    planned!("unique_with_counts", sets::unique::<3>),
    scatter_op!("scatter_nd_add", coordinates::update, Update::Add),
    scatter_op!("scatter_nd_sub", coordinates::update, Update::Subtract),
    scatter_op!("scatter_nd_update", coordinates::update, Update::Assign),
    planned!("segment_max", segments::sorted(Max)),
    planned!("segment_mean", segments::sorted(Mean)),
    planned!("segment_min", segments::sorted(Min)),
    planned!("segment_prod", segments::sorted(Product)),
    planned!("segment_sum", segments::sorted(Sum)),
    planned!("segment_max_bp", segments::gradient(Max)),
    planned!("segment_mean_bp", segments::gradient(Mean)),
    planned!("segment_min_bp", segments::gradient(Min)),
    planned!("segment_prod_bp", segments::gradient(Product)),
    planned!("segment_sum_bp", segments::gradient(Sum)),
    planned!("unsorted_segment_max", segments::unsorted(Max)),
    planned!("unsorted_segment_mean", segments::unsorted(Mean)),
    planned!("unsorted_segment_min", segments::unsorted(Min)),
    planned!("unsorted_segment_prod", segments::unsorted(Product)),
    planned!("unsorted_segment_sqrt_n", segments::unsorted(SqrtN)),
    planned!("unsorted_segment_sum", segments::unsorted(Sum)),
    planned!("unsorted_segment_max_bp", segments::gradient(Max)),
    planned!("unsorted_segment_mean_bp", segments::gradient(Mean)),
    planned!("unsorted_segment_min_bp", segments::gradient(Min)),
    planned!("unsorted_segment_prod_bp", segments::gradient(Product)),
    planned!("unsorted_segment_sqrt_n_bp", segments::gradient(SqrtN)),
    planned!("unsorted_segment_sum_bp", segments::gradient(Sum)),
];
