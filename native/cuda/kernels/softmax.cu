// Softmax, its logarithm, and their gradients. One team passes over each row three times.
#include "team.cuh"

struct Softmax {
  Teams teams;
  Tensors x, gradient, z;
  i64 is_logarithm, is_backward;
};

template <class F>
struct Peak {
  F value;
  INLINE Peak merged(Peak other) const { return {fmax(value, other.value)}; }
};

// The sum of the weights, and that of the gradient, which is weighted unless for the logarithm.
struct Totals {
  double weights, gradient;
  INLINE Totals merged(Totals other) const {
    return {weights + other.weights, gradient + other.gradient};
  }
};

template <class F>
INLINE void softmax(const Softmax& p) {
  const Member self = member_of(p.teams);
  const i64 row = self.has_output ? self.output : 0, len = self.has_output ? p.teams.terms : 0;
  const i64 x = offset_of(p.x.starts, row), g = offset_of(p.gradient.starts, row),
            z = offset_of(p.z.starts, row);

  Peak<F> peak{F(-infinity())};
  for (i64 at = self.lane; at < len; at += self.lanes) peak = peak.merged({p.x.terms.at<F>(at, x)});
  const F top = pooled(self, peak).value;

  Totals totals{0, 0};
  for (i64 at = self.lane; at < len; at += self.lanes) {
    const F weight = exp(p.x.terms.at<F>(at, x) - top);
    const F gradient = p.is_backward ? p.gradient.terms.at<F>(at, g) : 0;
    totals = totals.merged({weight, p.is_logarithm ? gradient : weight * gradient});
  }
  totals = pooled(self, totals);

  const F total = F(totals.weights), log_total = log(total),
          mean = F(totals.gradient / totals.weights);
  for (i64 at = self.lane; at < len; at += self.lanes) {
    const F shifted = p.x.terms.at<F>(at, x) - top, weight = exp(shifted);
    F result = p.is_logarithm ? shifted - log_total : weight / total;
    if (p.is_backward) {
      const F gradient = p.gradient.terms.at<F>(at, g);
      result = p.is_logarithm ? fma(weight, -mean, gradient) : result * (gradient - mean);
    }
    p.z.terms.set(at, result, z);
  }
}

KERNEL(softmax_f32, Softmax) { softmax<float>(p); }
KERNEL(softmax_f64, Softmax) { softmax<double>(p); }
