package org.nd4jrust.jni;

/**
 * Reductions. {@code op} is a row of the native table, and bit k of {@code axes} says whether axis
 * k is reduced. The results fill z in row-major order, whatever its shape.
 */
public final class NativeReduce {
  static {
    NativeRuntime.load();
  }

  private NativeReduce() {}

  /** Reduces one array. The last three arguments are the condition, if the op takes one. */
  public static native void single(
      int op,
      long axes,
      long x,
      long xCapacity,
      int xType,
      long xLayout,
      long z,
      long zCapacity,
      int zType,
      long zLayout,
      int mode,
      double value,
      double tolerance);

  /** Reduces each tensor of x with its own tensor of y, with all of y, or with each tensor of y. */
  public static native void pair(
      int op,
      long axes,
      long x,
      long xCapacity,
      int xType,
      long xLayout,
      long y,
      long yCapacity,
      int yType,
      long yLayout,
      long z,
      long zCapacity,
      int zType,
      long zLayout,
      boolean allPairs,
      double tolerance);

  /** Reduces one array into adjacent elements that it does not overlap. */
  public static native void intoNew(
      int op,
      long axes,
      long x,
      long xCapacity,
      int xType,
      long xLayout,
      long z,
      long zLength,
      int zType);

  /**
   * Reduces adjacent floating elements, and rounds the result to their type. Both addresses must
   * have {@code length} of them; an op of one array is given it twice.
   */
  public static native double number(int op, int type, long length, long x, long y);
}
