//! Ops that create, rearrange, pick and sort elements.
//!
//! They keep every bit, and are compiled per width, not per type. Only `scatter` also computes.
//! `lines` and `tensors` are the loops, which other families use too.

pub(crate) mod arithmetic;
mod create;
mod describe;
pub(crate) mod expand;
pub(crate) mod gather;
mod join;
pub(crate) mod keys;
pub(crate) mod lines;
mod mask;
mod ranks;
pub(crate) mod rearrange;
pub(crate) mod scatter;
mod sort;
pub(crate) mod split;
pub(crate) mod tensors;
mod top_k;
mod triangle;

pub use self::join::concat;
use self::scatter::{Update, scatter_op};
pub(crate) use self::triangle::fill_below;
use crate::custom::{CustomOp, like_first_input, no_new_outputs, planned};

pub(crate) const NAMED: &[CustomOp] = &[
    planned!("assign", rearrange::assign_op),
    planned!("broadcast_dynamic_shape", describe::broadcast_dynamic_shape),
    planned!("broadcast_to", rearrange::broadcast_to),
    planned!("cast", rearrange::cast),
    planned!("choose", mask::choose),
    planned!("concat", join::concat_op),
    planned!("create", create::create),
    planned!("diag", triangle::diag),
    planned!("diag_part", triangle::diag_part),
    planned!("embedding_lookup", gather::embedding_lookup),
    planned!("expand_dims", rearrange::expand_dims),
    planned!("eye", triangle::eye),
    planned!("fill", create::fill_op),
    planned!("fill_as", create::fill_as),
    planned!("flatten", join::flatten),
    planned!("flatten_2d", rearrange::flatten_2d),
    planned!("gather", gather::gather_op),
    planned!("hashcode", describe::hashcode),
    planned!("identity", rearrange::identity),
    planned!("in_top_k", ranks::in_top_k),
    planned!("meshgrid", expand::meshgrid),
    planned!("mirror_pad", expand::mirror_pad),
    planned!("nth_element", ranks::nth_element),
    planned!("onehot", create::onehot),
    planned!("ones_as", create::ones_as),
    planned!("order", rearrange::order),
    planned!("pad", expand::pad),
    planned!("parallel_stack", join::stack),
    planned!("permute", rearrange::permute),
    planned!("rank", describe::rank),
    planned!("repeat", expand::repeat),
    planned!("reshape", rearrange::reshape),
    planned!("reshapeas", rearrange::reshape_as),
    planned!("reverse", rearrange::reverse),
    planned!("select", mask::select_op),
    planned!("set_shape", rearrange::reshape),
    planned!("shape_of", describe::shape_of),
    planned!("shapes_of", describe::shapes_of),
    planned!("size", describe::size),
    planned!("size_at", describe::size_at),
    planned!("slice", rearrange::slice),
    planned!("split", split::split),
    planned!("split_v", split::split_v),
    planned!("squeeze", rearrange::squeeze),
    planned!("stack", join::stack),
    planned!("tile", expand::tile),
    planned!("tile_to_shape", expand::tile_to_shape),
    planned!("top_k", top_k::top_k),
    planned!("transpose", rearrange::permute),
    planned!("tri", triangle::tri),
    planned!("triu", triangle::triu),
    planned!("unstack", split::unstack),
    planned!("Where", mask::where_tf),
    planned!("where_np", mask::where_np),
    planned!("zeros_as", create::zeros_as),
    scatter_op!("scatter_add", scatter::slices, Update::Add),
    scatter_op!("scatter_div", scatter::slices, Update::Divide),
    scatter_op!("scatter_max", scatter::slices, Update::Max),
    scatter_op!("scatter_min", scatter::slices, Update::Min),
    scatter_op!("scatter_mul", scatter::slices, Update::Multiply),
    scatter_op!("scatter_sub", scatter::slices, Update::Subtract),
    scatter_op!("scatter_upd", scatter::slices, Update::Assign),
    CustomOp { name: "scatter_update", shapes: like_first_input, run: scatter::scatter_update },
    CustomOp { name: "noop", shapes: no_new_outputs, run: |_, _| Ok(()) },
    planned!("Nd4j.pullRows", gather::pull_rows),
    CustomOp { name: "Nd4j.scatterUpdate", shapes: no_new_outputs, run: scatter::along_axes },
    CustomOp { name: "Nd4j.shuffle", shapes: no_new_outputs, run: gather::shuffle },
    CustomOp { name: "Nd4j.sort", shapes: no_new_outputs, run: sort::sort },
];
