// The usual reductions, for evenly spaced floats alone.
#include "reduce.cuh"

KERNEL(sum, Reduce) { reduce<Sum, true>(p); }
KERNEL(greatest, Reduce) { reduce<Greatest, true>(p); }
KERNEL(position, Reduce) { reduce<Position, true>(p); }
KERNEL(squares, Reduce) { reduce<Squares, true>(p); }
KERNEL(deviations, Reduce) { reduce<Deviations, true>(p); }
KERNEL(angle, Reduce) { reduce<Angle, true>(p); }
