//! Which named ops may leave their arrays on the device.

use std::collections::HashSet;
use std::sync::LazyLock;

/// The tests of named ops, run with the audit on, fail for one that is listed here wrongly.
const NAMES: &str = "
    add subtract multiply divide realdiv truncatediv floordiv floormod mod reversesubtract
    reversedivide reversemod squaredsubtract maximum minimum Pow tf_atan2 equals not_equals less
    less_equal greater greater_equal boolean_and boolean_or boolean_xor boolean_not floor rint
    square log1p elu elu_bp clipbyvalue axpy softmax log_softmax divide_no_nan Nd4j.fused
    mergeadd mergeadd_bp mergeavg mergeavg_bp mergemax mergemax_bp mergemaxindex barnes_gains

    add_bp subtract_bp reversesubtract_bp multiply_bp divide_bp realdiv_bp reversedivide_bp
    floordiv_bp floormod_bp mod_bp reversemod_bp squaredsubtract_bp maximum_bp minimum_bp Pow_bp
    assign_bp identity_bp

    argmax argmin argamax argamin reduce_sum reduce_prod reduce_max reduce_min reduce_mean
    reduce_norm1 reduce_norm2 reduce_norm_max reduce_sqnorm reduce_logsumexp reduce_variance
    reduce_stdev moments reduce_sum_bp reduce_mean_bp reduce_norm1_bp reduce_norm2_bp
    reduce_sqnorm_bp reduce_variance_bp reduce_stdev_bp reduce_dot_bp

    assign broadcast_dynamic_shape broadcast_to cast concat create embedding_lookup expand_dims fill
    fill_as flatten flatten_2d gather identity meshgrid mirror_pad noop ones_as order pad
    parallel_stack permute rank repeat reshape reshapeas reverse set_shape shape_of shapes_of size
    size_at slice split split_v squeeze stack tile tile_to_shape transpose unstack zeros_as
    Nd4j.pullRows batch_to_space batch_to_space_nd concat_bp depth_to_space reverse_bp slice_bp
    space_to_batch space_to_batch_nd space_to_depth strided_slice strided_slice_bp tile_bp
    tile_to_shape_bp enter identity_n stop_gradient switch tri triu triu_bp diag diag_part eye cross
    matrix_diag matrix_diag_part matrix_set_diag trace roll

    matmul matmul_bp tensormmul tensormmul_bp xw_plus_b xw_plus_b_bp relu_layer biasadd
    biasadd_bp

    random_exponential random_bernoulli randomnormal randomuniform

    relu relu6 lrelu cube hardsigmoid hardtanh rationaltanh rectifiedtanh selu sigmoid softplus
    softsign tanh thresholdedrelu prelu crelu relu_bp relu6_bp lrelu_bp cube_bp hardsigmoid_bp
    hardtanh_bp rationaltanh_bp rectifiedtanh_bp selu_bp sigmoid_bp softplus_bp softsign_bp tanh_bp
    thresholdedrelu_bp prelu_bp crelu_bp softmax_bp log_softmax_bp

    batchnorm batchnorm_bp fused_batch_norm sufficient_statistics normalize_moments clipbynorm
    clipbyavgnorm clipbynorm_bp clipbyavgnorm_bp clip_by_global_norm

    absolute_difference_loss absolute_difference_loss_grad cosine_distance_loss
    cosine_distance_loss_grad hinge_loss hinge_loss_grad huber_loss huber_loss_grad log_loss
    log_loss_grad log_poisson_loss log_poisson_loss_grad mean_pairwssqerr_loss
    mean_pairwssqerr_loss_grad mean_sqerr_loss mean_sqerr_loss_grad l2_loss

    im2col im2col_bp col2im extract_image_patches maxpool2d maxpool2d_bp maxpool3dnew
    maxpool3dnew_bp avgpool2d avgpool2d_bp avgpool3dnew avgpool3dnew_bp pnormpool2d pnormpool2d_bp

    sgd_updater apply_sgd nesterovs_updater ada_grad_updater rms_prop_updater ada_delta_updater
    adam_updater ada_max_updater nadam_updater ams_grad_updater adabelief_updater
";

/// Whether an op reaches elements only as `nd4j_ops::offload` allows. Any other op must have all
/// its arrays brought to the host first.
pub fn keeps_to_primitives(name: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| NAMES.split_whitespace().collect());
    SET.contains(name)
}
