// Reductions along any axes. The shapes alone fix the order of every sum: there are no atomics.
//
// Where outputs are few, each has several blocks, and a second launch merges what those found.
#pragma once

#include "condition.cuh"
#include "folds.cuh"
#include "team.cuh"

// What is folded for a pair of elements.
enum Term : i64 {
  PLAIN,
  NEGATED,
  MAGNITUDE,
  NEGATED_MAGNITUDE,
  TIMES,
  GAP,
  DEVIATION,
  INFORMATION,
  MEETS,
  DIFFERS,
  EARLINESS,
  LATENESS,
};

// What is done to the result of the fold.
enum Finish : i64 {
  KEEP,
  NEGATE,
  ROOT,
  MEAN,
  IN_BITS,
  LOGARITHM,
  OTHERS,
  ANY,
  ALL,
  COMPLEMENT,
  EARLIEST
};

struct Reduce {
  Teams teams;
  Tensors x, y;
  Operand z;
  Term term;
  Finish finish;
  i64 is_paired;
  // What a sum of squares is divided by.
  double divisor;
  Condition condition;
  double tolerance;
  // The states of the blocks of each output, if it has several.
  void* partials;
  // In the second launch, how many those are.
  i64 merged_count;
};

constexpr int BATCH = 8;

OUTLINE double rare_term(const Reduce& p, double x, double y, i64 position) {
  if (p.term == INFORMATION) return x == 0 ? 0 : -x * log(x);
  if (p.term == DIFFERS) {
    const double gap = fabs(x - y), allowed = p.tolerance * fmax(1.0, fmax(fabs(x), fabs(y)));
    return x != y && !(gap <= allowed && gap < infinity());
  }
  const bool meets = p.condition.holds(x);
  if (p.term == EARLINESS) return meets ? -double(position) : -infinity();
  return p.term == LATENESS ? (meets ? double(position) : -1) : meets;
}

// Where the tensors of one output start, and the term from which deviations are measured.
struct Origin {
  i64 x, y;
  double anchor;
};

// A lean kernel takes only evenly spaced floats, and no rare term. It needs half the registers, so
// twice as many threads can wait for memory at once.
template <bool LEAN, int N>
INLINE void read(const Operand& operand, i64 start, const Items<N>& positions, i64 step,
                 double (&values)[N]) {
  if constexpr (LEAN) {
    const i64 stride = operand.walk.axes[0].steps[0];
    const float* first =
        reinterpret_cast<float*>(operand.elements.address) + start + positions.numbers[0] * stride;
    EACH(k, N) values[k] = first[k * (step * stride)];
  } else {
    operand.read(positions, values, start);
  }
}

template <class Fold, bool LEAN, int N>
INLINE Fold fold_batch(const Reduce& p, const Origin& origin, i64 first, i64 step) {
  Batch<N> terms{};
  EACH(k, N) terms.positions.numbers[k] = first + k * step;
  terms.is_wide = !LEAN && (p.x.terms.elements.width == 8 || p.y.terms.elements.width == 8);
  auto &x = terms.x, &y = terms.y;
  read<LEAN>(p.x.terms, origin.x, terms.positions, step, x);
  if (p.is_paired) read<LEAN>(p.y.terms, origin.y, terms.positions, step, y);
  switch (p.term) {
    case PLAIN: break;
    case NEGATED:
      EACH(k, N) x[k] = -x[k];
      break;
    case MAGNITUDE:
      EACH(k, N) x[k] = fabs(x[k]);
      break;
    case NEGATED_MAGNITUDE:
      EACH(k, N) x[k] = -fabs(x[k]);
      break;
    case TIMES:
      EACH(k, N) x[k] *= y[k];
      break;
    case GAP:
      EACH(k, N) x[k] = fabs(x[k] - y[k]);
      break;
    case DEVIATION:
      EACH(k, N) x[k] -= origin.anchor;
      break;
    default:
      if constexpr (!LEAN)
        EACH(k, N) x[k] = rare_term(p, x[k], y[k], terms.positions.numbers[k]);
  }
  return Fold::of(terms);
}

OUTLINE double finished(Finish finish, double value, double terms) {
  switch (finish) {
    case NEGATE: return -value;
    case MEAN: return value / terms;
    case IN_BITS: return value / 0.6931471805599453;
    case LOGARITHM: return log(value);
    case OTHERS: return terms - value;
    case ANY: return value > 0;
    case ALL: return value == terms;
    case COMPLEMENT: return 1 - value;
    case EARLIEST: return value == -infinity() ? -1 : 0 - value;
    default: return value;
  }
}

template <class Fold, bool LEAN = false>
INLINE void reduce(const Reduce& p) {
  static_assert(sizeof(Fold) <= 40, "the host leaves this much for each partial state");
  const Member self = member_of(p.teams);
  Fold* const partials = static_cast<Fold*>(p.partials);
  Fold state = Fold::start();
  if (self.has_output && p.merged_count > 0) {
#pragma unroll 1
    for (i64 at = self.lane; at < p.merged_count; at += self.lanes) {
      state = state.merged(partials[self.output * p.merged_count + at]);
    }
  } else if (self.has_output) {
    Origin origin{offset_of(p.x.starts, self.output), offset_of(p.y.starts, self.output), 0};
    if (p.term == DEVIATION) origin.anchor = p.x.terms.elements.at<double>(origin.x);
    const i64 step = i64(self.lanes) * gridDim.y;
    i64 at = i64(blockIdx.y) * self.lanes + self.lane;
#pragma unroll 1
    for (; at + (BATCH - 1) * step < p.teams.terms; at += BATCH * step) {
      state = state.merged(fold_batch<Fold, LEAN, BATCH>(p, origin, at, step));
    }
#pragma unroll 1
    for (; at < p.teams.terms; at += step) {
      state = state.merged(fold_batch<Fold, LEAN, 1>(p, origin, at, step));
    }
  }
  state = pooled(self, state);
  if (!self.has_output || self.lane > 0) return;
  if (gridDim.y > 1) {
    partials[self.output * gridDim.y + blockIdx.y] = state;
  } else {
    const double result = state.result({p.divisor, p.finish == ROOT});
    p.z.set(self.output, finished(p.finish, result, double(p.teams.terms)));
  }
}
