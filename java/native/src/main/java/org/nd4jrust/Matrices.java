package org.nd4jrust;

import static org.nd4jrust.Ranges.overlap;

import java.util.Arrays;
import org.nd4jrust.jni.NativeVectors;

/** Routines on row-major matrices. The ranges have been checked, and the indices have not. */
final class Matrices {
  private Matrices() {}

  static void times(
      float[] m, int mAt, int rows, int columns, float[] x, int xAt, float[] y, int yAt) {
    if (repaysCall(rows, columns) || columns >= Crossover.PAIRED_SUM || m == y || x == y) {
      timesInAnyCase(m, mAt, rows, columns, x, xAt, y, yAt);
    } else {
      timesInJava(m, mAt, rows, columns, x, xAt, y, yAt);
    }
  }

  /** It stands apart so that it can be inlined, where the offsets of whole arrays vanish. */
  private static void timesInJava(
      float[] m, int mAt, int rows, int columns, float[] x, int xAt, float[] y, int yAt) {
    for (int i = 0; i < rows; i++) {
      float sum = 0;
      for (int j = 0; j < columns; j++) {
        sum += m[mAt + i * columns + j] * x[xAt + j];
      }
      y[yAt + i] = sum;
    }
  }

  private static void timesInAnyCase(
      float[] m, int mAt, int rows, int columns, float[] x, int xAt, float[] y, int yAt) {
    if (overlap(m, mAt, rows * columns, y, yAt, rows) || overlap(x, xAt, columns, y, yAt, rows)) {
      float[] apart = new float[rows];
      times(m, mAt, rows, columns, x, xAt, apart, 0);
      System.arraycopy(apart, 0, y, yAt, rows);
    } else if (columns < Crossover.PAIRED_SUM && !repaysCall(rows, columns)) {
      timesInJava(m, mAt, rows, columns, x, xAt, y, yAt);
    } else if (repaysCall(rows, columns) && columns <= NativeVectors.MOST_COLUMNS) {
      NativeVectors.times(m, mAt, rows, columns, x, xAt, y, yAt);
    } else {
      for (int i = 0; i < rows; i++) {
        y[yAt + i] = Reductions.products(m, mAt + i * columns, x, xAt, columns);
      }
    }
  }

  static void transposeTimes(
      float[] m, int mAt, int rows, int columns, float[] x, int xAt, float[] y, int yAt) {
    if (overlap(m, mAt, rows * columns, y, yAt, columns)
        || overlap(x, xAt, rows, y, yAt, columns)) {
      float[] apart = new float[columns];
      transposeTimes(m, mAt, rows, columns, x, xAt, apart, 0);
      System.arraycopy(apart, 0, y, yAt, columns);
      return;
    }
    Arrays.fill(y, yAt, yAt + columns, 0);
    if (columns >= Crossover.MATRIX_COLUMNS && rows * columns >= Crossover.TRANSPOSED_MATRIX) {
      NativeVectors.addRows(m, mAt, rows, columns, x, xAt, y, yAt);
      return;
    }
    for (int i = 0; i < rows; i++, mAt += columns) {
      float factor = x[xAt + i];
      for (int j = 0; j < columns; j++) {
        y[yAt + j] += m[mAt + j] * factor;
      }
    }
  }

  private static boolean repaysCall(int rows, int columns) {
    return columns >= Crossover.MATRIX_COLUMNS && rows * columns >= Crossover.MATRIX;
  }

  static void timesSparse(
      float[] m,
      int mAt,
      int rows,
      int columns,
      float[] values,
      int[] indices,
      int at,
      int n,
      float[] y,
      int yAt) {
    if (overlap(m, mAt, rows * columns, y, yAt, rows) || overlap(values, at, n, y, yAt, rows)) {
      float[] apart = new float[rows];
      timesSparse(m, mAt, rows, columns, values, indices, at, n, apart, 0);
      System.arraycopy(apart, 0, y, yAt, rows);
      return;
    }
    Ranges.indices("matrixTimesSparse", indices, at, n, columns);
    for (int i = 0; i < rows; i++, mAt += columns) {
      y[yAt + i] = Sparse.trustingDot(m, mAt, values, indices, at, n);
    }
  }

  static void zeroItems(
      float[] m, int mAt, int rows, int columns, int stride, int[] indices, int at, int n) {
    if (n >= Crossover.ZEROED_ITEMS) {
      NativeVectors.zeroItems(n, indices, at, m, mAt, rows, columns, stride);
      return;
    }
    Ranges.indices("zeroMatrixItems", indices, at, n, rows * columns);
    for (int k = at; k < at + n; k++) {
      int item = indices[k];
      m[mAt + item + item / columns * (stride - columns)] = 0;
    }
  }
}
