package org.nd4jrust.jni;

/**
 * Element-wise formulas. A formula is given by the key that {@link #find} returns, plus {@link
 * #REVERSED} if it is to get y first. A number is a {@code long}, or the bits of a {@code double}.
 */
public final class NativeElementwise {
  /** Added to a key, exchanges the operands. */
  public static final int REVERSED = 1;

  /** Inputs broadcast as in NumPy. A pairing from 0 up is the set of axes that y spans, as bits. */
  public static final long BROADCAST = -1;

  /** Inputs broadcast, or if they are as long as the output, pair up in row-major order. */
  public static final long ROW_MAJOR = -2;

  /** The ops that apply a condition. */
  public enum Conditional {
    /** z = whether x passes. */
    MARK,
    /** The same, with y in place of the condition's value. */
    MARK_AGAINST_Y,
    /** z = y where x passes, else x. */
    REPLACE_IF_X,
    /** z = y where y passes, else x. */
    REPLACE_IF_Y
  }

  static {
    NativeRuntime.load();
  }

  private NativeElementwise() {}

  /** A formula's key, or -1 if there is none of this name. */
  public static native int find(String name);

  /** z = f(x, y) on any arrays. A formula of one input is given it twice. */
  public static native void general(
      int key,
      long pairing,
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
      double firstConstant,
      double secondConstant);

  /** z = f(x, value) on any arrays. */
  public static native void generalWithNumber(
      int key,
      long x,
      long xCapacity,
      int xType,
      long xLayout,
      long value,
      boolean isInteger,
      long z,
      long zCapacity,
      int zType,
      long zLayout);

  /**
   * A quicker form where each operand is {@code n} adjacent elements, or y is one that repeats.
   * There are no capacities, so the caller must have checked {@code n}.
   */
  public static native void dense(
      int key,
      long n,
      long x,
      int xType,
      long y,
      int yType,
      boolean yRepeats,
      long z,
      int zType,
      double firstConstant,
      double secondConstant);

  /** The same with a number. */
  public static native void denseWithNumber(
      int key, long n, long x, int xType, long value, boolean isInteger, long z, int zType);

  /** Applies the condition that ND4J's {@code ConditionMode} numbers {@code mode}. */
  public static native void conditional(
      int conditional,
      int mode,
      double value,
      double tolerance,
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
      long zLayout);
}
