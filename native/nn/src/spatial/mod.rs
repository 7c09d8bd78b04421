//! Ops that slide a window: convolution, pooling and their relatives.
//!
//! Every image is seen as a *volume*: a view with axes `[batch, depth, height, width, channel]` and
//! any strides. Formats and lower ranks are only ways of getting that view.
//!
//! - `settings` reads the arguments, and `window` applies the geometry that they describe.
//! - `tiling` cuts a volume into cache-sized tasks. `transfer` moves a task's part to and from
//!   `staging`, which settles layout and type. `turn` does its transpositions, and `patch` pads.
//! - `dense` convolves with the one kernel of `contract`. `channelwise` applies the `rules` that
//!   keep channels apart, such as pooling.
//! - `layer` is a checked convolution of any kind. The ops are in the modules that `NAMED` lists.

mod argmax;
mod channelwise;
mod columns;
mod contract;
mod convolution;
mod dense;
mod depthwise;
mod layer;
mod loops;
mod patch;
mod pooling;
mod response;
mod rules;
mod settings;
mod staging;
mod tiling;
mod transfer;
mod turn;
mod upsampling;
mod window;

use nd4j_ops::custom::{CustomOp, planned};

use self::layer::Kind::{Dense, Depthwise, Transposed};
use self::pooling::Kind::{Max, Mean, Norm};

pub(crate) const NAMED: &[CustomOp] = &[
    planned!("im2col", columns::im2col),
    planned!("im2col_bp", columns::im2col_bp),
    planned!("col2im", columns::col2im),
    planned!("extract_image_patches", columns::extract_image_patches),
    planned!("maxpool2d", |call| pooling::forward(call, Max, 2)),
    planned!("maxpool2d_bp", |call| pooling::backward(call, Max, 2)),
    planned!("maxpool3dnew", |call| pooling::forward(call, Max, 3)),
    planned!("maxpool3dnew_bp", |call| pooling::backward(call, Max, 3)),
    planned!("avgpool2d", |call| pooling::forward(call, Mean, 2)),
    planned!("avgpool2d_bp", |call| pooling::backward(call, Mean, 2)),
    planned!("avgpool3dnew", |call| pooling::forward(call, Mean, 3)),
    planned!("avgpool3dnew_bp", |call| pooling::backward(call, Mean, 3)),
    planned!("pnormpool2d", |call| pooling::forward(call, Norm, 2)),
    planned!("pnormpool2d_bp", |call| pooling::backward(call, Norm, 2)),
    planned!("max_pool_with_argmax", pooling::max_pool_with_argmax),
    planned!("dilation2d", pooling::dilation2d),
    planned!("conv1d", |call| convolution::forward(call, Dense, 1)),
    convolution::CONV1D_BP,
    planned!("conv2d", |call| convolution::forward(call, Dense, 2)),
    planned!("conv2d_bp", |call| convolution::backward(call, Dense, 2)),
    planned!("conv3dnew", |call| convolution::forward(call, Dense, 3)),
    planned!("conv3dnew_bp", |call| convolution::backward(call, Dense, 3)),
    planned!("deconv2d", |call| convolution::forward(call, Transposed, 2)),
    planned!("deconv2d_bp", |call| convolution::backward(call, Transposed, 2)),
    planned!("deconv3d", |call| convolution::forward(call, Transposed, 3)),
    planned!("deconv3d_bp", |call| convolution::backward(call, Transposed, 3)),
    planned!("depthwise_conv2d", |call| convolution::forward(call, Depthwise, 2)),
    planned!("depthwise_conv2d_bp", |call| convolution::backward(call, Depthwise, 2)),
    planned!("sconv2d", convolution::separable),
    planned!("sconv2d_bp", convolution::separable_bp),
    planned!("pointwise_conv2d", convolution::pointwise),
    planned!("conv2d_input_bp", convolution::input_gradient),
    planned!("deconv2d_tf", convolution::input_gradient),
    planned!("upsampling2d", |call| upsampling::forward(call, 2)),
    planned!("upsampling2d_bp", |call| upsampling::backward(call, 2)),
    planned!("upsampling3d", |call| upsampling::forward(call, 3)),
    planned!("upsampling3d_bp", |call| upsampling::backward(call, 3)),
    planned!("lrn", response::lrn),
    planned!("lrn_bp", response::lrn_bp),
];
