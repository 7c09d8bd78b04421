// The element-wise kernels that compute in `float`. A program loads only the half that it needs.
#include "map.cuh"

KERNEL(dense_f16, Dense) { dense<Half>(p); }
KERNEL(dense_bf16, Dense) { dense<Bfloat>(p); }
KERNEL(dense_f32, Dense) { dense<float>(p); }
KERNEL(interpret_f32, Program) { interpret<float>(p); }
KERNEL(combine_f32, Combine) { combine<float>(p); }
