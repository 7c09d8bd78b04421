// ND4J's conditions, in the form that `nd4j_ops::Condition` gives them.
#pragma once

#include "platform.cuh"

struct Condition {
  double low, high;
  u64 kept_bits;
  i64 inside, for_nan;

  INLINE bool holds(double value) const {
    const double kept = __longlong_as_double(__double_as_longlong(value) & kept_bits);
    return isnan(kept) ? for_nan != 0 : (kept >= low && kept <= high) == (inside != 0);
  }
};
