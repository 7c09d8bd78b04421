// Sliding windows over depth, height and width: `im2col`, pooling, and their adjoints.
//
// Every thread owns one element of the output. So the adjoints gather, and need no atomics.
#include "operand.cuh"

// Tap t of output o is input o * stride + t * dilation - before, if that exists.
struct Slide {
  i64 input, output, kernel, before;
  Divisor stride, dilation;
};

// Steps are those along the three sliding axes.
struct Volume {
  Elements elements;
  i64 steps[3];

  INLINE i64 offset(i64 start, const i64 (&at)[3]) const {
    return start + at[0] * steps[0] + at[1] * steps[1] + at[2] * steps[2];
  }
};

enum Rule : i64 { COLUMNS, MAX, MEAN_OF_TAPS, MEAN_OF_KERNEL, NORM };

// What the gradient must know of one window.
struct Note {
  // The number of the tap that won, the divisor of a mean, or the greatest magnitude.
  double key;
  // The norm in units of that magnitude.
  double norm;
};

// What a walk gives: the offset in z, those of the batch and channel, and three positions.
enum Place { IN_Z, IN_X, IN_Y, IN_NOTES, POSITIONS, PLACES = POSITIONS + 3 };

struct Windows {
  i64 len;
  Walk<PLACES> walk;
  Slide slides[3];
  // The image, and the columns or the gradient of the pooled image.
  Volume x, y;
  Elements z;
  // From tap to tap in the columns.
  i64 tap_steps[3];
  Rule rule;
  i64 power;
  u64 padding;
  // One for each window, in row-major order. If they are given, pooling writes only these.
  Note* notes;
};

// The positions are those of a tap in the padded image.
KERNEL(unfold, Windows) {
  if (thread_number() >= p.len) return;
  i64 places[PLACES], at[3];
  locate(p.walk, thread_number(), places);
  bool is_inside = true;
  EACH(k, 3) {
    at[k] = places[POSITIONS + k] - p.slides[k].before;
    is_inside = is_inside && at[k] >= 0 && at[k] < p.slides[k].input;
  }
  p.z.set_bits(places[IN_Z],
               is_inside ? p.x.elements.bits_at(p.x.offset(places[IN_X], at)) : p.padding);
}

struct Range {
  i64 start, end;
};

// Those i below `count` for which i * step is from `least` to `most`.
INLINE Range multiples(const Divisor& step, i64 count, i64 least, i64 most) {
  const i64 start = least > 0 ? step.quotient(least - 1) + 1 : 0,
            end = most < 0 ? 0 : step.quotient(most) + 1;
  return {start, end < count ? end : count};
}

#define EACH_IN(at, ranges)                                       \
  for (at[0] = ranges[0].start; at[0] < ranges[0].end; at[0]++)   \
    for (at[1] = ranges[1].start; at[1] < ranges[1].end; at[1]++) \
  _Pragma("unroll 1") for (at[2] = ranges[2].start; at[2] < ranges[2].end; at[2]++)

INLINE double tap_number(const Windows& p, const i64 (&tap)[3]) {
  return double((tap[0] * p.slides[1].kernel + tap[1]) * p.slides[2].kernel + tap[2]);
}

INLINE i64 window_number(const Windows& p, const i64 (&at)[3]) {
  return (at[0] * p.slides[1].output + at[1]) * p.slides[2].output + at[2];
}

INLINE double raised(double base, i64 power) {
  double result = 1;
  for (; power > 0; power >>= 1, base *= base) result *= power & 1 ? base : 1;
  return result;
}

// The positions are those of a window.
KERNEL(pool, Windows) {
  if (thread_number() >= p.len) return;
  i64 places[PLACES], window[3], first[3], tap[3], at[3];
  locate(p.walk, thread_number(), places);
  Range taps[3];
  double divisor = 1;
  EACH(k, 3) {
    const Slide& slide = p.slides[k];
    window[k] = places[POSITIONS + k];
    first[k] = window[k] * i64(slide.stride.value) - slide.before;
    taps[k] = multiples(slide.dilation, slide.kernel, -first[k], slide.input - 1 - first[k]);
    divisor *= p.rule == MEAN_OF_KERNEL ? double(slide.kernel)
                                        : fmax(1.0, double(taps[k].end - taps[k].start));
  }

  // A norm takes a second pass, in units of the greatest magnitude that the first one found.
  double best = -infinity(), winner = -1, sum = 0, unit = 1;
#pragma unroll 1
  for (int pass = 0; pass < (p.rule == NORM ? 2 : 1); pass++) {
    unit = best > 0 && best < infinity() ? best : 1;
    sum = 0;
    EACH_IN(tap, taps) {
      EACH(k, 3) at[k] = first[k] + tap[k] * i64(p.slides[k].dilation.value);
      const double x = p.x.elements.at<double>(p.x.offset(places[IN_X], at)),
                   key = p.rule == NORM ? fabs(x) : x;
      sum += pass == 0 ? x : raised(key / unit, p.power);
      if (winner < 0 || (!(key <= best) && !isnan(best))) best = key, winner = tap_number(p, tap);
    }
  }

  const double norm = p.rule != NORM || p.power == 1 ? sum
                      : p.power == 2                 ? sqrt(sum)
                                                     : exp(log(sum) / double(p.power));
  if (p.notes) {
    p.notes[places[IN_NOTES] + window_number(p, window)] = {p.rule == MAX    ? winner
                                                            : p.rule == NORM ? unit
                                                                             : divisor,
                                                            norm};
  } else {
    p.z.set(places[IN_Z], p.rule == MAX ? best : p.rule == NORM ? unit * norm : sum / divisor);
  }
}

// The positions are those of an element of the image. It adds what every window over it gives.
KERNEL(spread, Windows) {
  if (thread_number() >= p.len) return;
  i64 places[PLACES], own[3], window[3], tap[3];
  locate(p.walk, thread_number(), places);
  Range windows[3];
  EACH(k, 3) {
    const Slide& slide = p.slides[k];
    own[k] = places[POSITIONS + k];
    const i64 padded = own[k] + slide.before,
              reach = (slide.kernel - 1) * i64(slide.dilation.value);
    windows[k] = multiples(slide.stride, slide.output, padded - reach, padded);
  }
  const double x = p.rule == NORM ? p.x.elements.at<double>(p.x.offset(places[IN_X], own)) : 0;

  double sum = 0;
  EACH_IN(window, windows) {
    bool is_tap = true;
    i64 offset = p.y.offset(places[IN_Y], window);
    EACH(k, 3) {
      const Slide& slide = p.slides[k];
      const i64 distance = own[k] + slide.before - window[k] * i64(slide.stride.value);
      tap[k] = slide.dilation.quotient(distance);
      is_tap = is_tap && tap[k] * i64(slide.dilation.value) == distance;
      offset += tap[k] * p.tap_steps[k];
    }
    if (!is_tap) continue;
    const double given = p.y.elements.at<double>(offset);
    if (p.rule == COLUMNS) {
      sum += given;
      continue;
    }
    const Note note = p.notes[places[IN_NOTES] + window_number(p, window)];
    if (p.rule == MAX) {
      sum += note.key == tap_number(p, tap) ? given : 0;
    } else if (p.rule != NORM) {
      sum += given / note.key;
    } else if (x != 0) {
      sum += copysign(raised(fabs(x) / note.key, p.power - 1), x) *
             (given / raised(note.norm, p.power - 1));
    }
  }
  p.z.set(places[IN_Z], sum);
}
