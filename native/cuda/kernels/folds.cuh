// What reductions gather, always in `double`.
//
// Each fold has a state for no terms, one for a batch of terms, a way to merge two, and a result.
#pragma once

#include "operand.cuh"

// N terms that a thread holds in registers.
template <int N>
struct Batch {
  double x[N], y[N];
  Items<N> positions;
  // Whether the terms may be so large or small that their squares leave the range of a `double`.
  bool is_wide;
};

// What a fold may need to make its result.
struct Ending {
  double divisor;
  bool takes_root;
};

// Adds in pairs, so that a power of two of equal terms has an exact sum.
template <int N, int FIRST = 0, int COUNT = N>
INLINE double total_of(const double (&terms)[N]) {
  if constexpr (COUNT == 1) {
    return terms[FIRST];
  } else {
    return total_of<N, FIRST, COUNT / 2>(terms) + total_of<N, FIRST + COUNT / 2, COUNT / 2>(terms);
  }
}

struct Sum {
  double sum;
  static INLINE Sum start() { return {0}; }
  template <int N> static INLINE Sum of(const Batch<N>& terms) { return {total_of(terms.x)}; }
  INLINE Sum merged(Sum other) const { return {sum + other.sum}; }
  INLINE double result(Ending) const { return sum; }
};

// The greatest term, or NaN.
struct Greatest {
  double key;
  static INLINE Greatest start() { return {-infinity()}; }
  template <int N>
  static INLINE Greatest of(const Batch<N>& terms) {
    Greatest best{terms.x[0]};
    EACH(k, N - 1) best = best.merged({terms.x[k + 1]});
    return best;
  }
  INLINE Greatest merged(Greatest other) const {
    return {key > other.key || isnan(key) ? key : other.key};
  }
  INLINE double result(Ending) const { return key; }
};

// The position of the first NaN, else of the first greatest term.
struct Position {
  double key;
  i64 position;
  static INLINE Position start() { return {-infinity(), 0x7fffffffffffffff}; }
  INLINE bool beats(Position other) const { return !(key <= other.key) && !isnan(other.key); }
  // The positions of a batch ascend.
  template <int N>
  static INLINE Position of(const Batch<N>& terms) {
    Position best{terms.x[0], terms.positions.numbers[0]};
    EACH(k, N - 1) {
      const Position later{terms.x[k + 1], terms.positions.numbers[k + 1]};
      if (later.beats(best)) best = later;
    }
    return best;
  }
  INLINE Position merged(Position other) const {
    return other.beats(*this) || (!beats(other) && other.position < position) ? other : *this;
  }
  INLINE double result(Ending) const { return double(position); }
};

// A power of two by which terms are multiplied, so that 2^63 squares of them stay in range.
struct Scale {
  // The scale is 2^(-600 level).
  int level;

  static INLINE Scale greatest() { return {-1}; }
  template <int N>
  static INLINE Scale fitting(const double (&terms)[N], bool is_wide) {
    if (!is_wide) return {0};
    double peak = 0;
    EACH(k, N) peak = fmax(peak, fabs(terms[k]));
    return {peak > 0x1p480 ? 1 : peak < 0x1p-480 ? -1 : 0};
  }
  INLINE Scale lesser(Scale other) const { return {level > other.level ? level : other.level}; }
  INLINE double factor() const { return level == 0 ? 1 : level > 0 ? 0x1p-600 : 0x1p600; }
  // A value that has this scale once, with a lesser scale in its place.
  INLINE double lowered(double value, Scale to) const {
    return to.level == level ? value : value * 0x1p-600 * (to.level == level + 1 ? 1 : 0x1p-600);
  }
};

template <int N>
INLINE double scaled_dot(const double (&x)[N], Scale s, const double (&y)[N], Scale t) {
  double sum = 0;
  if (s.level == 0 && t.level == 0) {
    EACH(k, N) sum = fma(x[k], y[k], sum);
  } else {
    EACH(k, N) sum = fma(x[k] * s.factor(), y[k] * t.factor(), sum);
  }
  return sum;
}

struct Squares {
  double sum;
  Scale scale;
  static INLINE Squares start() { return {0, Scale::greatest()}; }
  template <int N>
  static INLINE Squares of(const double (&terms)[N], bool is_wide) {
    const Scale scale = Scale::fitting(terms, is_wide);
    return {scaled_dot(terms, scale, terms, scale), scale};
  }
  template <int N> static INLINE Squares of(const Batch<N>& terms) {
    return of(terms.x, terms.is_wide);
  }
  INLINE double sum_at(Scale to) const { return scale.lowered(scale.lowered(sum, to), to); }
  INLINE Squares merged(Squares other) const {
    if (scale.level == other.scale.level) return {sum + other.sum, scale};
    const Scale common = scale.lesser(other.scale);
    return {sum_at(common) + other.sum_at(common), common};
  }
  INLINE double result(Ending ending) const {
    const double mean = sum / ending.divisor, factor = scale.factor();
    return ending.takes_root ? sqrt(mean) / factor : mean / factor / factor;
  }
};

// The squared deviations from the mean, merged by Chan, Golub and LeVeque's rule.
struct Deviations {
  double count, mean;
  Squares squares;
  static INLINE Deviations start() { return {0, 0, Squares::start()}; }
  template <int N>
  static INLINE Deviations of(const Batch<N>& terms) {
    double parts[N];
    EACH(k, N) parts[k] = terms.x[k] * (1.0 / N);
    const double mean = total_of(parts);
    EACH(k, N) parts[k] = terms.x[k] - mean;
    return {N, mean, Squares::of(parts, terms.is_wide)};
  }
  INLINE Deviations merged(Deviations other) const {
    if (count == 0 || other.count == 0) return count == 0 ? other : *this;
    const double gap[] = {other.mean - mean}, share = other.count / (count + other.count);
    Squares between = Squares::of(gap, true);
    between.sum *= count * share;
    return {count + other.count, fma(gap[0], share, mean),
            squares.merged(other.squares).merged(between)};
  }
  INLINE double result(Ending ending) const { return squares.result(ending); }
};

// The cosine of the angle between x and y.
struct Angle {
  double products;
  Squares x, y;
  static INLINE Angle start() { return {0, Squares::start(), Squares::start()}; }
  template <int N>
  static INLINE Angle of(const Batch<N>& terms) {
    const Squares x = Squares::of(terms.x, terms.is_wide), y = Squares::of(terms.y, terms.is_wide);
    return {scaled_dot(terms.x, x.scale, terms.y, y.scale), x, y};
  }
  INLINE double products_at(Scale s, Scale t) const {
    return y.scale.lowered(x.scale.lowered(products, s), t);
  }
  INLINE Angle merged(Angle other) const {
    const Squares xx = x.merged(other.x), yy = y.merged(other.y);
    return {products_at(xx.scale, yy.scale) + other.products_at(xx.scale, yy.scale), xx, yy};
  }
  INLINE double result(Ending) const {
    const double both = x.sum * y.sum;
    // One root gives exactly 1 for equal vectors.
    const bool is_normal = both >= 0x1p-1022 && both < infinity();
    const double cosine = products / (is_normal ? sqrt(both) : sqrt(x.sum) * sqrt(y.sum));
    return cosine > 1 ? 1 : cosine < -1 ? -1 : cosine;
  }
};

// The sum of the lesser of each pair, over that of the greater.
struct Envelope {
  double low, high;
  static INLINE Envelope start() { return {0, 0}; }
  template <int N>
  static INLINE Envelope of(const Batch<N>& terms) {
    Envelope sums = start();
    EACH(k, N) {
      const double x = terms.x[k], y = terms.y[k];
      sums = sums.merged(x < y ? Envelope{x, y} : Envelope{y, x});
    }
    return sums;
  }
  INLINE Envelope merged(Envelope other) const { return {low + other.low, high + other.high}; }
  INLINE double result(Ending) const { return low / high; }
};

// A fraction times two to a power, so that nothing overflows on the way.
struct Product {
  double fraction, exponent;
  static INLINE Product start() { return {1, 0}; }
  template <int N>
  static INLINE Product of(const Batch<N>& terms) {
    Product product = start();
    EACH(k, N) product = product.merged({terms.x[k], 0});
    return product;
  }
  INLINE Product merged(Product other) const;
  INLINE double result(Ending) const {
    return scalbn(fraction, int(fmax(-1e4, fmin(exponent, 1e4))));
  }
};

OUTLINE Product multiplied_apart(Product a, Product b) {
  int i = 0, j = 0;
  const double fraction = frexp(a.fraction, &i) * frexp(b.fraction, &j);
  return {fraction, a.exponent + b.exponent + i + j};
}

INLINE Product Product::merged(Product other) const {
  const double plain = fraction * other.fraction;
  if (fabs(plain) >= 0x1p-1022 && fabs(plain) < infinity()) {
    return {plain, exponent + other.exponent};
  }
  return multiplied_apart(*this, other);
}

// The share that a term has beside the greatest. Equal infinities have no difference.
OUTLINE double weight(double term, double peak) { return term == peak ? 1 : exp(term - peak); }

// The logarithm of the sum of the exponentials.
struct Exponentials {
  double peak, sum;
  static INLINE Exponentials start() { return {-infinity(), 0}; }
  template <int N>
  static INLINE Exponentials of(const Batch<N>& terms) {
    Exponentials all{Greatest::of(terms).key, 0};
    EACH(k, N) all.sum += weight(terms.x[k], all.peak);
    return all;
  }
  INLINE Exponentials merged(Exponentials other) const {
    const double top = Greatest{peak}.merged({other.peak}).key;
    return {top, sum * weight(peak, top) + other.sum * weight(other.peak, top)};
  }
  INLINE double result(Ending) const { return peak + log(sum); }
};
