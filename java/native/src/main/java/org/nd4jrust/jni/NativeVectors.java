package org.nd4jrust.jni;

import static java.util.Objects.checkFromIndexSize;

/**
 * Vector math on ranges of Java arrays, each given as an array and an offset.
 *
 * <p>Native code trusts the ranges, so each method here checks them. It checks indices itself,
 * before it writes. An output must be apart from the other operands, except that an element-wise
 * input may be the very same range.
 */
public final class NativeVectors {
  /** The most columns for {@link #times}, which holds up the collector for a whole row at least. */
  public static final int MOST_COLUMNS = 1 << 14;

  /** The longest reduction that is done in one piece, on the calling thread. */
  private static final int SHORT = 1 << 14;

  /** What {@link #update} computes, in the order of the native table. */
  public enum Update {
    /** z = x + a. */
    SHIFT,
    /** z = a·x. */
    SCALE,
    /** z = a·(x + b). */
    SCALE_ADD,
    /** z = x + y. */
    ADD,
    /** z = a·x + y. */
    ADD_SCALE,
    /** z = x·y. */
    MULTIPLY,
    /** z = a·x + b·y. */
    AXPBY,
    /** z = x, moved towards zero by b. */
    SHRINK,
    /** y = a·x + y, and then z = y, moved towards zero by b. */
    SDCA
  }

  /** What {@link #reduce} computes about the centre c, in the order of the native table. */
  public enum Reduction {
    /** Σ x. */
    SUM,
    /** Σ (x − c)². */
    SQUARES,
    /** Σ |x − c|. */
    MAGNITUDES,
    /** The greatest |x − c|. */
    GREATEST,
    /** Σ x·y. */
    PRODUCTS,
    /** Σ (x − y)². */
    SQUARED_GAPS
  }

  static {
    NativeRuntime.load();
  }

  private NativeVectors() {}

  /** An element-wise routine. One that has no y is given z in its place. */
  public static void update(
      Update routine,
      int n,
      float a,
      float b,
      float[] x,
      int xAt,
      float[] y,
      int yAt,
      float[] z,
      int zAt) {
    checkFromIndexSize(zAt, n, z.length);
    if (routine == Update.SDCA) {
      refuseOneArray(y, z);
    }
    update(
        routine.ordinal(),
        n,
        a,
        b,
        unlessSame(n, x, xAt, z, zAt),
        xAt,
        unlessSame(n, y, yAt, z, zAt),
        yAt,
        z,
        zAt);
  }

  /** A reduction. One that has no y is given x in its place. */
  public static float reduce(
      Reduction routine, int n, float centre, float[] x, int xAt, float[] y, int yAt) {
    checkFromIndexSize(xAt, n, x.length);
    float[] other = unlessSame(n, y, yAt, x, xAt);
    if (n > SHORT) {
      return reduceLong(routine.ordinal(), n, centre, x, xAt, other, yAt);
    }
    if (Downcall.EXISTS) {
      float result = Downcall.reduce(routine.ordinal(), n, centre, x, xAt, y, yAt);
      // A NaN may stand for a failure, which only JNI can throw.
      if (!Float.isNaN(result)) {
        return result;
      }
    }
    return reduceShort(routine.ordinal(), n, centre, x, xAt, other, yAt);
  }

  /** A JVM may lend out copies of arrays, and would then lose the writes to one of two. */
  private static void refuseOneArray(float[] v, float[] w) {
    if (v == w) {
      throw new IllegalArgumentException("sdcaL1Update: v and w must be different arrays");
    }
  }

  private static float[] unlessSame(int n, float[] array, int at, float[] other, int otherAt) {
    checkFromIndexSize(at, n, array.length);
    return array == other && at == otherAt ? null : array;
  }

  /** y = m·x, for a row-major matrix of 1 to {@link #MOST_COLUMNS} columns. */
  public static void times(
      float[] m, int mAt, int rows, int columns, float[] x, int xAt, float[] y, int yAt) {
    checkFromIndexSize(0, columns - 1, MOST_COLUMNS - 1);
    checkFromIndexSize(xAt, columns, x.length);
    checkFromIndexSize(yAt, rows, y.length);
    checkFromIndexSize(mAt, Math.multiplyExact(rows, columns), m.length);
    multiply(false, rows, columns, m, mAt, x, xAt, y, yAt);
  }

  /** Adds each row of a row-major matrix to y in turn, scaled by its element of x. */
  public static void addRows(
      float[] m, int mAt, int rows, int columns, float[] x, int xAt, float[] y, int yAt) {
    checkFromIndexSize(xAt, rows, x.length);
    checkFromIndexSize(yAt, columns, y.length);
    checkFromIndexSize(mAt, Math.multiplyExact(rows, columns), m.length);
    multiply(true, rows, columns, m, mAt, x, xAt, y, yAt);
  }

  /** v[index] += p·value, and then w[index] = v[index], moved towards zero by the threshold. */
  public static void sdcaSparse(
      int n,
      float p,
      float threshold,
      float[] values,
      int[] indices,
      int at,
      float[] v,
      int vAt,
      float[] w,
      int wAt,
      int length) {
    checkFromIndexSize(at, n, Math.min(values.length, indices.length));
    checkFromIndexSize(vAt, length, v.length);
    checkFromIndexSize(wAt, length, w.length);
    refuseOneArray(v, w);
    scatter(n, p, threshold, values, indices, at, v, vAt, w, wAt, length);
  }

  /**
   * Zeroes items, counted in row-major order, of a matrix whose rows start {@code stride} apart.
   */
  public static void zeroItems(
      int n, int[] indices, int at, float[] m, int mAt, int rows, int columns, int stride) {
    checkFromIndexSize(at, n, indices.length);
    checkFromIndexSize(mAt, 0, m.length);
    // Native code checks each slot against what is left of m.
    zero(n, indices, at, m, mAt, m.length - mAt, rows, columns, stride);
  }

  private static native void update(
      int routine,
      int n,
      float a,
      float b,
      float[] x,
      int xAt,
      float[] y,
      int yAt,
      float[] z,
      int zAt);

  private static native float reduceLong(
      int routine, int n, float centre, float[] x, int xAt, float[] y, int yAt);

  private static native float reduceShort(
      int routine, int n, float centre, float[] x, int xAt, float[] y, int yAt);

  /** A C function with the parameters of {@link #reduceShort}, whose y may not be null. */
  static native long addressOfReduce();

  private static native void multiply(
      boolean transposed,
      int rows,
      int columns,
      float[] m,
      int mAt,
      float[] x,
      int xAt,
      float[] y,
      int yAt);

  private static native void scatter(
      int n,
      float p,
      float threshold,
      float[] values,
      int[] indices,
      int at,
      float[] v,
      int vAt,
      float[] w,
      int wAt,
      int length);

  private static native void zero(
      int n,
      int[] indices,
      int at,
      float[] m,
      int mAt,
      int length,
      int rows,
      int columns,
      int stride);
}
