package org.nd4jrust.jni;

/**
 * Operations on whole arrays. A scalar is a {@code long}, or else the bits of a {@code double}, so
 * that large integers stay exact.
 */
public final class NativeArrays {
  static {
    NativeRuntime.load();
  }

  private NativeArrays() {}

  /** Converts x into z: in row-major order if they are equally long, else by broadcasting. */
  public static native void assign(
      long x,
      long xCapacity,
      int xType,
      long xLayout,
      long z,
      long zCapacity,
      int zType,
      long zLayout);

  /** Sets every element of z. */
  public static native void fill(
      long value, boolean isInteger, long z, long zCapacity, int zType, long zLayout);

  /** Whether integers are equal, and floating values within an absolute or relative tolerance. */
  public static native boolean equal(
      long x,
      long xCapacity,
      int xType,
      long xLayout,
      long y,
      long yCapacity,
      int yType,
      long yLayout,
      double tolerance);

  /** A hash of the values that does not depend on their layout. */
  public static native long hash(long x, long xCapacity, int xType, long xLayout);

  /** Sets element i of z to {@code start + i * step}. */
  public static native void range(
      long start, long step, boolean areIntegers, long z, long zCapacity, int zType, long zLayout);

  /** Fills z with evenly spaced values, both ends included. */
  public static native void linspace(
      double from, double to, long z, long zCapacity, int zType, long zLayout);

  /** Rounds a scalar to HALF or BFLOAT16. */
  public static native short toHalfBits(int type, long value, boolean isInteger);

  /** The value of a HALF. */
  public static native float halfToFloat(short bits);
}
