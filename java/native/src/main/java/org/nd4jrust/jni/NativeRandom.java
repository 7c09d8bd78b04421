package org.nd4jrust.jni;

/** The counter-based generator. It has no state: each call names a key and a position. */
public final class NativeRandom {
  static {
    NativeRuntime.load();
  }

  private NativeRandom() {}

  /** 64 random bits. */
  public static native long bits(long key, long position);

  /**
   * Fills z by the random op that ND4J knows by this number, whose arguments are a to d. An input
   * whose layout is 0 is absent.
   */
  public static native void sample(
      int number,
      long key,
      long position,
      double a,
      double b,
      double c,
      double d,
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
