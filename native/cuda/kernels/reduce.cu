// Reductions of any type and layout.
#include "reduce.cuh"

KERNEL(sum, Reduce) { reduce<Sum>(p); }
KERNEL(greatest, Reduce) { reduce<Greatest>(p); }
KERNEL(position, Reduce) { reduce<Position>(p); }
KERNEL(squares, Reduce) { reduce<Squares>(p); }
KERNEL(deviations, Reduce) { reduce<Deviations>(p); }
KERNEL(angle, Reduce) { reduce<Angle>(p); }
KERNEL(envelope, Reduce) { reduce<Envelope>(p); }
KERNEL(product, Reduce) { reduce<Product>(p); }
KERNEL(exponentials, Reduce) { reduce<Exponentials>(p); }
