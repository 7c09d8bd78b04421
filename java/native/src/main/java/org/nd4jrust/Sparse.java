package org.nd4jrust;

import static org.nd4jrust.Ranges.overlap;

import java.util.Arrays;
import org.nd4jrust.jni.NativeVectors;

/**
 * Routines on the {@code n} entries of a sparse vector that start at {@code at}, and on dense
 * ranges of {@code length}. The ranges have been checked, and the indices have not.
 *
 * <p>The dot product and the plain update stay in Java at every length. They load and store one
 * element at a time wherever they run, and native loops that check each index are no faster.
 */
final class Sparse {
  /** The most terms that are added one by one in a {@code float}, which bounds the error. */
  private static final int MOST_IN_FLOAT = 192;

  private Sparse() {}

  static float dot(
      float[] dense, int denseAt, int length, float[] values, int[] indices, int at, int n) {
    if (n > MOST_IN_FLOAT) {
      Ranges.indices("dotSparse", indices, at, n, length);
      return longDot(dense, denseAt, values, indices, at, n);
    }
    float sum = 0;
    for (int k = at; k < at + n; k++) {
      sum += dense[denseAt + Ranges.index("dotSparse", indices[k], length)] * values[k];
    }
    return sum;
  }

  /** On whole arrays, where the JVM's own check of each index is the one that is needed. */
  static float dot(float[] dense, float[] values, int[] indices) {
    try {
      return trustingDot(dense, 0, values, indices, 0, values.length);
    } catch (ArrayIndexOutOfBoundsException outside) {
      return dot(dense, 0, dense.length, values, indices, 0, values.length);
    }
  }

  /** A dot product whose indices have been checked. */
  static float trustingDot(
      float[] dense, int denseAt, float[] values, int[] indices, int at, int n) {
    if (n > MOST_IN_FLOAT) {
      return longDot(dense, denseAt, values, indices, at, n);
    }
    float sum = 0;
    for (int k = at; k < at + n; k++) {
      sum += dense[denseAt + indices[k]] * values[k];
    }
    return sum;
  }

  /** Two sums do not wait for each other. They are widened now and then, since that is slow. */
  private static float longDot(
      float[] dense, int denseAt, float[] values, int[] indices, int at, int n) {
    int end = at + (n & -2);
    double total = n % 2 == 0 ? 0 : dense[denseAt + indices[end]] * values[end];
    for (int k = at; k < end; ) {
      float even = 0;
      float odd = 0;
      for (int stop = k + Math.min(end - k, 2 * MOST_IN_FLOAT); k < stop; k += 2) {
        even += dense[denseAt + indices[k]] * values[k];
        odd += dense[denseAt + indices[k + 1]] * values[k + 1];
      }
      total += even + odd;
    }
    return (float) total;
  }

  static void addScale(
      float a, float[] values, int[] indices, int at, int n, float[] y, int yAt, int length) {
    if (overlap(values, at, n, y, yAt, length)) {
      addScale(
          a,
          Arrays.copyOfRange(values, at, at + n),
          Arrays.copyOfRange(indices, at, at + n),
          0,
          n,
          y,
          yAt,
          length);
    } else {
      Ranges.indices("addScaleSparse", indices, at, n, length);
      for (int k = at; k < at + n; k++) {
        y[yAt + indices[k]] += a * values[k];
      }
    }
  }

  static void sdca(
      float p,
      float[] values,
      int[] indices,
      int at,
      int n,
      float threshold,
      float[] v,
      int vAt,
      float[] w,
      int wAt,
      int length) {
    if (overlap(v, vAt, length, w, wAt, length)
        || overlap(values, at, n, v, vAt, length)
        || overlap(values, at, n, w, wAt, length)) {
      sdcaInStages(
          p,
          Arrays.copyOfRange(values, at, at + n),
          Arrays.copyOfRange(indices, at, at + n),
          threshold,
          v,
          vAt,
          w,
          wAt,
          length);
    } else if (n >= Crossover.SPARSE_SDCA && v != w) {
      // A JVM may lend out copies of arrays, so none is lent twice for writing.
      NativeVectors.sdcaSparse(n, p, threshold, values, indices, at, v, vAt, w, wAt, length);
    } else {
      Ranges.indices("sdcaL1UpdateSparse", indices, at, n, length);
      for (int k = at; k < at + n; k++) {
        int index = indices[k];
        w[wAt + index] = Updates.shrink(v[vAt + index] += p * values[k], threshold);
      }
    }
  }

  /** Finishes with v before it writes w. The entries are copies, which it may overwrite. */
  private static void sdcaInStages(
      float p,
      float[] values,
      int[] indices,
      float threshold,
      float[] v,
      int vAt,
      float[] w,
      int wAt,
      int length) {
    Ranges.indices("sdcaL1UpdateSparse", indices, 0, indices.length, length);
    addScale(p, values, indices, 0, indices.length, v, vAt, length);
    for (int k = 0; k < indices.length; k++) {
      values[k] = Updates.shrink(v[vAt + indices[k]], threshold);
    }
    for (int k = 0; k < indices.length; k++) {
      w[wAt + indices[k]] = values[k];
    }
  }
}
