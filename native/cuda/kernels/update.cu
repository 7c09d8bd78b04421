// One step of each optimiser. `nd4j-nn` explains the rules and what is done about tiny values.
#include "operand.cuh"

constexpr int MOST_ARRAYS = 4;

enum Rule : i64 {
  NESTEROV,
  ADA_GRAD,
  RMS_PROP,
  ADA_DELTA,
  ADAM,
  ADA_MAX,
  NADAM,
  AMS_GRAD,
  ADA_BELIEF
};

struct Update {
  i64 len, count;
  Rule rule;
  double rate, momentum, decay, epsilon, resolution;
  i64 salt;
  // The gradient and the states; the update and the new states.
  Operand inputs[MOST_ARRAYS], outputs[MOST_ARRAYS];
};

template <class F>
struct Stepper {
  const Update& p;

  static INLINE F least_root() { return F(sizeof(F) == 8 ? 0x1p-480 : 0x1p-50); }
  static INLINE F flushed(F x) { return fabs(x) < least_root() * least_root() ? 0 : x; }
  static INLINE F square(F x) { return fabs(x) < least_root() ? 0 : x * x; }
  static INLINE F at_least(F x, F least) { return x < least ? least : x; }
  static INLINE F average(F& mean, double kept, F value) {
    return mean = fma(value, F(1 - kept), mean * F(kept));
  }

  INLINE F per_root(F step, F squares) const {
    return step * F(p.rate) / (sqrt(at_least(squares, F(p.resolution))) + F(p.epsilon));
  }

  // The update. It also advances the states.
  INLINE F step(F g, F& first, F& second, F& third) const {
    const F epsilon = F(p.epsilon), resolution = F(p.resolution);
    if (p.rule == NESTEROV) {
      const F coasting = first * F(p.momentum);
      first = fma(g, F(-p.rate), coasting);
      return fma(first, F(-1 - p.momentum), coasting);
    } else if (p.rule == ADA_GRAD) {
      return per_root(g, first += square(g));
    } else if (p.rule == ADA_MAX) {
      first = at_least(fabs(g), first * F(p.decay));
      return average(second, p.momentum, g) * F(p.rate) / at_least(first, resolution);
    } else if (p.rule == ADA_BELIEF) {
      const F surprise = g - average(second, p.momentum, g);
      first = average(first, p.decay, square(surprise)) + epsilon;
      return per_root(second, first);
    }
    average(first, p.decay, square(g));
    if (p.rule == ADA_DELTA) {
      const F update = g * sqrt((second + epsilon) / at_least(first + epsilon, resolution));
      average(second, p.decay, square(update));
      return update;
    }
    F ahead = p.rule == RMS_PROP ? g : average(second, p.momentum, g);
    if (p.rule == NADAM) average(ahead, p.momentum, g);
    return per_root(ahead, p.rule == AMS_GRAD ? third = at_least(first, third) : first);
  }
};

// One of the two neighbours of a value in a 16-bit type, the nearer one more often.
OUTLINE float round_unbiased(DType dtype, float value, float noise, u32 salt) {
  if (isnan(value) || isinf(value)) return value;
  const float precision = dtype == F16 ? 0x1p-10f : 0x1p-7f,
              least = dtype == F16 ? 0x1p-24f : 0x1p-126f;
  const float most = dtype == F16 ? 65504.f : 0x1.fep127f, rounder = 0x3p22f;
  u32 hash =
      (__float_as_uint(value) ^ __float_as_uint(noise) << 7 ^ salt * 0x9e3779b1u) * 0x85ebca6bu;
  hash = (hash ^ hash >> 15) * 0xc2b2ae35u;
  const float dither = (float(int(hash) >> 20) + 0.5f) * 0x1p-12f;
  const float spacing =
      fmax(__uint_as_float(__float_as_uint(value) & 0x7f800000) * precision, least);
  return fmax(-most, fmin((value / spacing + dither + rounder - rounder) * spacing, most));
}

template <class F>
INLINE void update(const Update& p) {
  const i64 number = thread_number();
  if (number >= p.len) return;
  u64 bits[MOST_ARRAYS] = {};
  F values[MOST_ARRAYS] = {};
  EACH(k, MOST_ARRAYS) {
    if (k < p.count) bits[k] = p.inputs[k].elements.bits_at(offset_of(p.inputs[k].walk, number));
  }
  EACH(k, MOST_ARRAYS) {
    if (k < p.count) {
      values[k] = Stepper<F>::flushed(decode<F>(bits[k], p.inputs[k].elements.dtype));
    }
  }
  values[0] = Stepper<F>{p}.step(values[0], values[1], values[2], values[3]);
  EACH(k, MOST_ARRAYS) {
    if (k < p.count) {
      const Elements& target = p.outputs[k].elements;
      const bool is_dithered = k > 0 && target.width == 2;
      const F value = is_dithered ? round_unbiased(target.dtype, float(values[k]), float(values[0]),
                                                   u32(p.salt))
                                  : values[k];
      p.outputs[k].set(number, value);
    }
  }
}

KERNEL(update_f32, Update) { update<float>(p); }
KERNEL(update_f64, Update) { update<double>(p); }
