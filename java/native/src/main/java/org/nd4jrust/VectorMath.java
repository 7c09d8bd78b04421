package org.nd4jrust;

import static org.nd4jrust.Ranges.exactly;
import static org.nd4jrust.Ranges.staggered;
import static org.nd4jrust.Ranges.within;

import org.nd4jrust.jni.NativeVectors.Update;

/**
 * Dense and sparse vector math on {@code float[]}. It needs nothing of ND4J.
 *
 * <p>Each routine takes whole arrays, whose lengths must agree, or ranges. A sparse vector is
 * packed {@code values} and their {@code indices} in a dense one, in any order; an index that
 * repeats accumulates. Matrices are row-major. Operands that overlap behave as if the inputs were
 * copied first. Empty input changes nothing, and sums to 0. No scalar is a special case, so 0·∞ is
 * NaN.
 *
 * <p>Long vectors run natively and in place, and short ones in an inlined loop. Both give the bits
 * of the formula as Java evaluates it, except in sums, whose order is not fixed. A sum is within
 * 1.4e-5 of the sum of its terms' magnitudes at any length, unless terms overflow or underflow.
 *
 * <p>A length, range or index that does not fit gives an {@link IllegalArgumentException}, and
 * nothing has then been written.
 */
public final class VectorMath {
  private VectorMath() {}

  /** y += a. */
  public static void add(float a, float[] y) {
    if (y.length >= Crossover.IN_STEP) {
      Updates.run(Update.SHIFT, y.length, a, 0, y, 0, y, 0);
      return;
    }
    for (int i = 0; i < y.length; i++) {
      y[i] += a;
    }
  }

  /** y += a, on a range. */
  public static void add(float a, float[] y, int yOffset, int length) {
    within("add", "y", y.length, yOffset, length);
    if (length >= Crossover.IN_STEP) {
      Updates.run(Update.SHIFT, length, a, 0, y, yOffset, y, yOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      y[yOffset + i] += a;
    }
  }

  /** y += x. */
  public static void add(float[] x, float[] y) {
    exactly("add", "y", y.length, x.length);
    if (x.length >= Crossover.IN_STEP) {
      Updates.run(Update.ADD, x.length, 0, 0, x, 0, y, 0);
      return;
    }
    for (int i = 0; i < x.length; i++) {
      y[i] += x[i];
    }
  }

  /** y += x, on ranges. */
  public static void add(float[] x, int xOffset, float[] y, int yOffset, int length) {
    within("add", "x", x.length, xOffset, length);
    within("add", "y", y.length, yOffset, length);
    if (length >= Crossover.AT_OFFSETS || staggered(x, xOffset, y, yOffset, length)) {
      Updates.run(Update.ADD, length, 0, 0, x, xOffset, y, yOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      y[yOffset + i] += x[xOffset + i];
    }
  }

  /** y ← a·y. */
  public static void scale(float a, float[] y) {
    if (y.length >= Crossover.IN_STEP) {
      Updates.run(Update.SCALE, y.length, a, 0, y, 0, y, 0);
      return;
    }
    for (int i = 0; i < y.length; i++) {
      y[i] *= a;
    }
  }

  /** y ← a·y, on a range. */
  public static void scale(float a, float[] y, int yOffset, int length) {
    within("scale", "y", y.length, yOffset, length);
    if (length >= Crossover.IN_STEP) {
      Updates.run(Update.SCALE, length, a, 0, y, yOffset, y, yOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      y[yOffset + i] *= a;
    }
  }

  /** y ← a·x. */
  public static void scale(float a, float[] x, float[] y) {
    exactly("scale", "y", y.length, x.length);
    if (x.length >= Crossover.IN_STEP) {
      Updates.run(Update.SCALE, x.length, a, 0, x, 0, y, 0);
      return;
    }
    for (int i = 0; i < x.length; i++) {
      y[i] = a * x[i];
    }
  }

  /** y ← a·x, on ranges. */
  public static void scale(float a, float[] x, int xOffset, float[] y, int yOffset, int length) {
    within("scale", "x", x.length, xOffset, length);
    within("scale", "y", y.length, yOffset, length);
    if (length >= Crossover.AT_OFFSETS || staggered(x, xOffset, y, yOffset, length)) {
      Updates.run(Update.SCALE, length, a, 0, x, xOffset, y, yOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      y[yOffset + i] = a * x[xOffset + i];
    }
  }

  /** y ← a·(y + b). */
  public static void scaleAdd(float a, float b, float[] y) {
    if (y.length >= Crossover.IN_STEP) {
      Updates.run(Update.SCALE_ADD, y.length, a, b, y, 0, y, 0);
      return;
    }
    for (int i = 0; i < y.length; i++) {
      y[i] = a * (y[i] + b);
    }
  }

  /** y ← a·(y + b), on a range. */
  public static void scaleAdd(float a, float b, float[] y, int yOffset, int length) {
    within("scaleAdd", "y", y.length, yOffset, length);
    if (length >= Crossover.IN_STEP) {
      Updates.run(Update.SCALE_ADD, length, a, b, y, yOffset, y, yOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      y[yOffset + i] = a * (y[yOffset + i] + b);
    }
  }

  /** y += a·x. */
  public static void addScale(float a, float[] x, float[] y) {
    exactly("addScale", "y", y.length, x.length);
    if (x.length >= Crossover.IN_STEP) {
      Updates.run(Update.ADD_SCALE, x.length, a, 0, x, 0, y, 0);
      return;
    }
    for (int i = 0; i < x.length; i++) {
      y[i] += a * x[i];
    }
  }

  /** y += a·x, on ranges. */
  public static void addScale(float a, float[] x, int xOffset, float[] y, int yOffset, int length) {
    within("addScale", "x", x.length, xOffset, length);
    within("addScale", "y", y.length, yOffset, length);
    if (length >= Crossover.AT_OFFSETS || staggered(x, xOffset, y, yOffset, length)) {
      Updates.run(Update.ADD_SCALE, length, a, 0, x, xOffset, y, yOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      y[yOffset + i] += a * x[xOffset + i];
    }
  }

  /** {@link #addScale(float, float[], float[])} under its name in BLAS. */
  public static void axpy(float a, float[] x, float[] y) {
    addScale(a, x, y);
  }

  /** {@link #addScale(float, float[], int, float[], int, int)} under its name in BLAS. */
  public static void axpy(float a, float[] x, int xOffset, float[] y, int yOffset, int length) {
    addScale(a, x, xOffset, y, yOffset, length);
  }

  /** y ← a·x + b·y. */
  public static void axpby(float a, float[] x, float b, float[] y) {
    exactly("axpby", "y", y.length, x.length);
    if (x.length >= Crossover.IN_STEP) {
      Updates.run(Update.AXPBY, x.length, a, b, x, 0, y, 0);
      return;
    }
    for (int i = 0; i < x.length; i++) {
      y[i] = a * x[i] + b * y[i];
    }
  }

  /** y ← a·x + b·y, on ranges. */
  public static void axpby(
      float a, float[] x, int xOffset, float b, float[] y, int yOffset, int length) {
    within("axpby", "x", x.length, xOffset, length);
    within("axpby", "y", y.length, yOffset, length);
    if (length >= Crossover.AT_OFFSETS || staggered(x, xOffset, y, yOffset, length)) {
      Updates.run(Update.AXPBY, length, a, b, x, xOffset, y, yOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      y[yOffset + i] = a * x[xOffset + i] + b * y[yOffset + i];
    }
  }

  /** z ← a·x + y. */
  public static void addScaleCopy(float a, float[] x, float[] y, float[] z) {
    exactly("addScaleCopy", "y", y.length, x.length);
    exactly("addScaleCopy", "z", z.length, x.length);
    if (x.length >= Crossover.IN_STEP) {
      Updates.run(Update.ADD_SCALE, x.length, a, 0, x, 0, y, 0, z, 0);
      return;
    }
    for (int i = 0; i < x.length; i++) {
      z[i] = a * x[i] + y[i];
    }
  }

  /** z ← a·x + y, on ranges. */
  public static void addScaleCopy(
      float a, float[] x, int xOffset, float[] y, int yOffset, float[] z, int zOffset, int length) {
    within("addScaleCopy", "x", x.length, xOffset, length);
    within("addScaleCopy", "y", y.length, yOffset, length);
    within("addScaleCopy", "z", z.length, zOffset, length);
    if (length >= Crossover.AT_OFFSETS
        || staggered(x, xOffset, z, zOffset, length)
        || staggered(y, yOffset, z, zOffset, length)) {
      Updates.run(Update.ADD_SCALE, length, a, 0, x, xOffset, y, yOffset, z, zOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      z[zOffset + i] = a * x[xOffset + i] + y[yOffset + i];
    }
  }

  /** z ← x·y, element by element. */
  public static void multiply(float[] x, float[] y, float[] z) {
    exactly("multiply", "y", y.length, x.length);
    exactly("multiply", "z", z.length, x.length);
    if (x.length >= Crossover.IN_STEP) {
      Updates.run(Update.MULTIPLY, x.length, 0, 0, x, 0, y, 0, z, 0);
      return;
    }
    for (int i = 0; i < x.length; i++) {
      z[i] = x[i] * y[i];
    }
  }

  /** z ← x·y, element by element, on ranges. */
  public static void multiply(
      float[] x, int xOffset, float[] y, int yOffset, float[] z, int zOffset, int length) {
    within("multiply", "x", x.length, xOffset, length);
    within("multiply", "y", y.length, yOffset, length);
    within("multiply", "z", z.length, zOffset, length);
    if (length >= Crossover.AT_OFFSETS
        || staggered(x, xOffset, z, zOffset, length)
        || staggered(y, yOffset, z, zOffset, length)) {
      Updates.run(Update.MULTIPLY, length, 0, 0, x, xOffset, y, yOffset, z, zOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      z[zOffset + i] = x[xOffset + i] * y[yOffset + i];
    }
  }

  /**
   * The L1 step of stochastic dual coordinate ascent: v += p·x, and then w ← v − threshold·sign(v)
   * where |v| exceeds the threshold, and +0 elsewhere. A NaN in v gives 0 in w.
   */
  public static void sdcaL1Update(float p, float[] x, float threshold, float[] v, float[] w) {
    exactly("sdcaL1Update", "v", v.length, x.length);
    exactly("sdcaL1Update", "w", w.length, x.length);
    if (x.length >= Crossover.SDCA) {
      Updates.sdca(x.length, p, threshold, x, 0, v, 0, w, 0);
      return;
    }
    for (int i = 0; i < x.length; i++) {
      w[i] = Updates.shrink(v[i] += p * x[i], threshold);
    }
  }

  /** {@link #sdcaL1Update(float, float[], float, float[], float[])} on ranges. */
  public static void sdcaL1Update(
      float p,
      float[] x,
      int xOffset,
      float threshold,
      float[] v,
      int vOffset,
      float[] w,
      int wOffset,
      int length) {
    within("sdcaL1Update", "x", x.length, xOffset, length);
    within("sdcaL1Update", "v", v.length, vOffset, length);
    within("sdcaL1Update", "w", w.length, wOffset, length);
    if (length >= Crossover.SDCA
        || staggered(x, xOffset, v, vOffset, length)
        || staggered(x, xOffset, w, wOffset, length)
        || staggered(v, vOffset, w, wOffset, length)) {
      Updates.sdca(length, p, threshold, x, xOffset, v, vOffset, w, wOffset);
      return;
    }
    for (int i = 0; i < length; i++) {
      w[wOffset + i] = Updates.shrink(v[vOffset + i] += p * x[xOffset + i], threshold);
    }
  }

  /** Σ x. */
  public static float sum(float[] x) {
    return sum(x, 0, x.length);
  }

  /** Σ x, on a range. */
  public static float sum(float[] x, int xOffset, int length) {
    within("sum", "x", x.length, xOffset, length);
    return Reductions.sum(x, xOffset, length);
  }

  /** Σ x². */
  public static float sumSquares(float[] x) {
    return sumSquares(x, 0, x.length);
  }

  /** Σ x², on a range. */
  public static float sumSquares(float[] x, int xOffset, int length) {
    within("sumSquares", "x", x.length, xOffset, length);
    return Reductions.squares(0, x, xOffset, length);
  }

  /** Σ (x − centre)². */
  public static float sumSquares(float centre, float[] x) {
    return sumSquares(centre, x, 0, x.length);
  }

  /** Σ (x − centre)², on a range. */
  public static float sumSquares(float centre, float[] x, int xOffset, int length) {
    within("sumSquares", "x", x.length, xOffset, length);
    return Reductions.squares(centre, x, xOffset, length);
  }

  /** Σ |x|. */
  public static float sumAbs(float[] x) {
    return sumAbs(x, 0, x.length);
  }

  /** Σ |x|, on a range. */
  public static float sumAbs(float[] x, int xOffset, int length) {
    within("sumAbs", "x", x.length, xOffset, length);
    return Reductions.magnitudes(0, x, xOffset, length);
  }

  /** Σ |x − centre|. */
  public static float sumAbs(float centre, float[] x) {
    return sumAbs(centre, x, 0, x.length);
  }

  /** Σ |x − centre|, on a range. */
  public static float sumAbs(float centre, float[] x, int xOffset, int length) {
    within("sumAbs", "x", x.length, xOffset, length);
    return Reductions.magnitudes(centre, x, xOffset, length);
  }

  /** The greatest |x|, or NaN if there is one. */
  public static float maxAbs(float[] x) {
    return maxAbs(x, 0, x.length);
  }

  /** The greatest |x|, or NaN if there is one, on a range. */
  public static float maxAbs(float[] x, int xOffset, int length) {
    within("maxAbs", "x", x.length, xOffset, length);
    return Reductions.greatest(0, x, xOffset, length);
  }

  /** The greatest |x − centre|, or NaN if there is one. */
  public static float maxAbsDiff(float centre, float[] x) {
    return maxAbsDiff(centre, x, 0, x.length);
  }

  /** The greatest |x − centre|, or NaN if there is one, on a range. */
  public static float maxAbsDiff(float centre, float[] x, int xOffset, int length) {
    within("maxAbsDiff", "x", x.length, xOffset, length);
    return Reductions.greatest(centre, x, xOffset, length);
  }

  /** Σ x·y. */
  public static float dot(float[] x, float[] y) {
    return dot(x, 0, y, 0, exactly("dot", "y", y.length, x.length));
  }

  /** Σ x·y, on ranges. */
  public static float dot(float[] x, int xOffset, float[] y, int yOffset, int length) {
    within("dot", "x", x.length, xOffset, length);
    within("dot", "y", y.length, yOffset, length);
    return Reductions.products(x, xOffset, y, yOffset, length);
  }

  /** Σ (x − y)². */
  public static float squaredDistance(float[] x, float[] y) {
    return squaredDistance(x, 0, y, 0, exactly("squaredDistance", "y", y.length, x.length));
  }

  /** Σ (x − y)², on ranges. */
  public static float squaredDistance(float[] x, int xOffset, float[] y, int yOffset, int length) {
    within("squaredDistance", "x", x.length, xOffset, length);
    within("squaredDistance", "y", y.length, yOffset, length);
    return Reductions.squaredGaps(x, xOffset, y, yOffset, length);
  }

  /** Σ dense[index]·value. */
  public static float dotSparse(float[] dense, float[] values, int[] indices) {
    exactly("dotSparse", "indices", indices.length, values.length);
    return Sparse.dot(dense, values, indices);
  }

  /**
   * Σ dense[index]·value, on ranges. The sparse vector is the {@code count} entries from {@code
   * offset} on, like a row of a CSR matrix, and its indices count from {@code denseOffset}.
   */
  public static float dotSparse(
      float[] dense,
      int denseOffset,
      int length,
      float[] values,
      int[] indices,
      int offset,
      int count) {
    within("dotSparse", "dense", dense.length, denseOffset, length);
    entries("dotSparse", values, indices, offset, count);
    return Sparse.dot(dense, denseOffset, length, values, indices, offset, count);
  }

  /** y[index] += value. */
  public static void addSparse(float[] values, int[] indices, float[] y) {
    addScaleSparse(1, values, indices, y);
  }

  /** y[index] += value, on ranges. */
  public static void addSparse(
      float[] values, int[] indices, int offset, int count, float[] y, int yOffset, int length) {
    addScaleSparse(1, values, indices, offset, count, y, yOffset, length);
  }

  /** y[index] += a·value. */
  public static void addScaleSparse(float a, float[] values, int[] indices, float[] y) {
    int count = exactly("addScaleSparse", "indices", indices.length, values.length);
    if (values == y) {
      Sparse.addScale(a, values, indices, 0, count, y, 0, y.length);
      return;
    }
    Ranges.indices("addScaleSparse", indices, 0, count, y.length);
    for (int k = 0; k < count; k++) {
      y[indices[k]] += a * values[k];
    }
  }

  /** y[index] += a·value, on ranges. */
  public static void addScaleSparse(
      float a,
      float[] values,
      int[] indices,
      int offset,
      int count,
      float[] y,
      int yOffset,
      int length) {
    entries("addScaleSparse", values, indices, offset, count);
    within("addScaleSparse", "y", y.length, yOffset, length);
    Sparse.addScale(a, values, indices, offset, count, y, yOffset, length);
  }

  /** {@link #sdcaL1Update} for a sparse x. Elements of w that no index names stay as they are. */
  public static void sdcaL1UpdateSparse(
      float p, float[] values, int[] indices, float threshold, float[] v, float[] w) {
    int count = exactly("sdcaL1UpdateSparse", "indices", indices.length, values.length);
    int length = exactly("sdcaL1UpdateSparse", "w", w.length, v.length);
    if (count >= Crossover.SPARSE_SDCA || values == v || values == w || v == w) {
      Sparse.sdca(p, values, indices, 0, count, threshold, v, 0, w, 0, length);
      return;
    }
    Ranges.indices("sdcaL1UpdateSparse", indices, 0, count, length);
    for (int k = 0; k < count; k++) {
      w[indices[k]] = Updates.shrink(v[indices[k]] += p * values[k], threshold);
    }
  }

  /** {@link #sdcaL1Update} for a sparse x, on ranges. */
  public static void sdcaL1UpdateSparse(
      float p,
      float[] values,
      int[] indices,
      int offset,
      int count,
      float threshold,
      float[] v,
      int vOffset,
      float[] w,
      int wOffset,
      int length) {
    entries("sdcaL1UpdateSparse", values, indices, offset, count);
    within("sdcaL1UpdateSparse", "v", v.length, vOffset, length);
    within("sdcaL1UpdateSparse", "w", w.length, wOffset, length);
    Sparse.sdca(p, values, indices, offset, count, threshold, v, vOffset, w, wOffset, length);
  }

  /** y ← m·x. The matrix has a row for each element of y, and a column for each element of x. */
  public static void matrixTimesVector(float[] m, float[] x, float[] y) {
    exactly("matrixTimesVector", "m", m.length, (long) y.length * x.length);
    Matrices.times(m, 0, y.length, x.length, x, 0, y, 0);
  }

  /** y ← m·x, on ranges. */
  public static void matrixTimesVector(
      float[] m,
      int mOffset,
      int rows,
      int columns,
      float[] x,
      int xOffset,
      float[] y,
      int yOffset) {
    Ranges.matrix("matrixTimesVector", m, mOffset, rows, columns, columns);
    within("matrixTimesVector", "x", x.length, xOffset, columns);
    within("matrixTimesVector", "y", y.length, yOffset, rows);
    Matrices.times(m, mOffset, rows, columns, x, xOffset, y, yOffset);
  }

  /**
   * y ← mᵀ·x. The matrix has a row for each element of x, and a column for each element of y. Its
   * scaled rows are added in order, with the bits that {@link #addScale} would give.
   */
  public static void transposeTimesVector(float[] m, float[] x, float[] y) {
    exactly("transposeTimesVector", "m", m.length, (long) x.length * y.length);
    Matrices.transposeTimes(m, 0, x.length, y.length, x, 0, y, 0);
  }

  /** y ← mᵀ·x, on ranges. */
  public static void transposeTimesVector(
      float[] m,
      int mOffset,
      int rows,
      int columns,
      float[] x,
      int xOffset,
      float[] y,
      int yOffset) {
    Ranges.matrix("transposeTimesVector", m, mOffset, rows, columns, columns);
    within("transposeTimesVector", "x", x.length, xOffset, rows);
    within("transposeTimesVector", "y", y.length, yOffset, columns);
    Matrices.transposeTimes(m, mOffset, rows, columns, x, xOffset, y, yOffset);
  }

  /** y ← m·x, for a sparse x. The matrix has a row for each element of y. */
  public static void matrixTimesSparse(
      float[] m, int columns, float[] values, int[] indices, float[] y) {
    exactly("matrixTimesSparse", "m", m.length, (long) y.length * columns);
    int count = exactly("matrixTimesSparse", "indices", indices.length, values.length);
    matrixTimesSparse(m, 0, y.length, columns, values, indices, 0, count, y, 0);
  }

  /** y ← m·x for a sparse x, on ranges. */
  public static void matrixTimesSparse(
      float[] m,
      int mOffset,
      int rows,
      int columns,
      float[] values,
      int[] indices,
      int offset,
      int count,
      float[] y,
      int yOffset) {
    Ranges.matrix("matrixTimesSparse", m, mOffset, rows, columns, columns);
    entries("matrixTimesSparse", values, indices, offset, count);
    within("matrixTimesSparse", "y", y.length, yOffset, rows);
    Matrices.timesSparse(m, mOffset, rows, columns, values, indices, offset, count, y, yOffset);
  }

  /**
   * Zeroes items of a matrix whose rows start {@code rowStride} apart, and which has as many rows
   * as fit in m. The indices count items in row-major order, without the padding.
   */
  public static void zeroMatrixItems(float[] m, int columns, int rowStride, int[] indices) {
    if (columns < 1 || rowStride < columns) {
      throw Ranges.noMatrix("zeroMatrixItems", columns, rowStride);
    }
    int rows = m.length < columns ? 0 : (m.length - columns) / rowStride + 1;
    Matrices.zeroItems(m, 0, rows, columns, rowStride, indices, 0, indices.length);
  }

  /** {@link #zeroMatrixItems(float[], int, int, int[])} on ranges. */
  public static void zeroMatrixItems(
      float[] m,
      int mOffset,
      int rows,
      int columns,
      int rowStride,
      int[] indices,
      int offset,
      int count) {
    Ranges.matrix("zeroMatrixItems", m, mOffset, rows, columns, rowStride);
    within("zeroMatrixItems", "indices", indices.length, offset, count);
    Matrices.zeroItems(m, mOffset, rows, columns, rowStride, indices, offset, count);
  }

  private static void entries(
      String routine, float[] values, int[] indices, int offset, int count) {
    within(routine, "values", values.length, offset, count);
    within(routine, "indices", indices.length, offset, count);
  }
}
