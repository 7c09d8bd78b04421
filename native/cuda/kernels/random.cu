// Random fills and masks. A value depends only on the stream and its row-major position.
#include "operand.cuh"
#include "stream.cuh"

// In the order of `nd4j_ops::random::Draw`, which says what the numbers are.
enum Law : i64 {
  UNIFORM,
  NORMAL,
  LOG_NORMAL,
  TRUNCATED_NORMAL,
  EXPONENTIAL,
  BERNOULLI,
  MERGE,
  DROPOUT,
  BINOMIAL,
  UNEQUAL_TRIALS,
  CHOICE,
};

struct Sample {
  i64 len;
  Stream stream;
  Law law;
  double numbers[4];
  // From the number of a thread to the position of its value.
  Walk<1> positions;
  // The inputs pair up with z, except for the last two laws, which look things up in them.
  Operand x, y, z;
};

template <class F>
INLINE F draw(const Sample& p, i64 number, u64 at) {
  const F a = F(p.numbers[0]), b = F(p.numbers[1]), c = F(p.numbers[2]), d = F(p.numbers[3]);
  const F x = p.x.at<F>(number);
  if (p.law == TRUNCATED_NORMAL) return truncated_normal<F>(p.stream, at) * b + (a + x);
  if (p.law == NORMAL || p.law == LOG_NORMAL) {
    const F value = normal<F>(p.stream, at) * b + (a + x);
    return p.law == NORMAL ? value : exp(value);
  }
  const F u = p.stream.uniform<F>(at);
  switch (p.law) {
    case UNIFORM: return fmax(a, fmin(u * b + (1 - u) * a, c));
    case EXPONENTIAL: return -log(u) * b + a;
    case BERNOULLI: return u < a + x;
    case MERGE: return u < a ? p.y.at<F>(number) : x;
    default: return c * (u < a ? x : b) + d;
  }
}

INLINE double count_or_choose(const Sample& p, i64 number, u64 at) {
  if (p.law == BINOMIAL) {
    return binomial(p.stream.fork(at), p.numbers[0], p.numbers[1] + p.x.at<double>(number));
  }
  const i64 len = i64(p.numbers[0]);
  if (p.law == UNEQUAL_TRIALS) {
    double successes = 0;
    for (i64 trial = 0; trial < len; trial++) {
      successes += p.stream.fork(trial).uniform<double>(at) < p.x.at<double>(trial);
    }
    return successes;
  }
  const double drawn = p.stream.uniform<double>(at) * p.numbers[1];
  i64 low = 0;
  for (i64 high = len - 1; low < high;) {
    const i64 middle = low + (high - low) / 2;
    if (p.y.at<double>(middle) > drawn) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return p.x.at<double>(low);
}

KERNEL(sample_f32, Sample) {
  const i64 number = thread_number();
  if (number < p.len) p.z.set(number, draw<float>(p, number, offset_of(p.positions, number)));
}

KERNEL(sample_f64, Sample) {
  const i64 number = thread_number();
  if (number >= p.len) return;
  const u64 at = offset_of(p.positions, number);
  p.z.set(number, p.law >= BINOMIAL ? count_or_choose(p, number, at) : draw<double>(p, number, at));
}
