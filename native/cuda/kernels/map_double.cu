// The element-wise kernels that compute in `double`.
#include "map.cuh"

KERNEL(dense_f64, Dense) { dense<double>(p); }
KERNEL(interpret_f64, Program) { interpret<double>(p); }
KERNEL(combine_f64, Combine) { combine<double>(p); }
