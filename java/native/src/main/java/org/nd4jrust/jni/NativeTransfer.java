package org.nd4jrust.jni;

import java.lang.reflect.Array;
import java.util.Map;

/** Converting copies between evenly spaced elements of buffers and of Java's primitive arrays. */
public final class NativeTransfer {
  private static final Map<Class<?>, Integer> ELEMENT_TYPES =
      Map.of(
          boolean[].class,
          1,
          float[].class,
          5,
          double[].class,
          6,
          byte[].class,
          7,
          short[].class,
          8,
          int[].class,
          9,
          long[].class,
          10);

  static {
    NativeRuntime.load();
  }

  private NativeTransfer() {}

  /** Copies all of a numeric or boolean primitive array into a buffer, or fills it from one. */
  public static void exchange(
      Object array,
      boolean intoArray,
      long address,
      long capacity,
      int type,
      long offset,
      long increment) {
    exchange(
        array,
        ELEMENT_TYPES.get(array.getClass()),
        Array.getLength(array),
        intoArray,
        address,
        capacity,
        type,
        offset,
        increment);
  }

  private static native void exchange(
      Object array,
      int arrayType,
      int length,
      boolean intoArray,
      long address,
      long capacity,
      int type,
      long offset,
      long increment);

  /** Copies elements from x to z. */
  public static native void copy(
      long length,
      long x,
      long xCapacity,
      int xType,
      long xOffset,
      long xIncrement,
      long z,
      long zCapacity,
      int zType,
      long zOffset,
      long zIncrement);

  /** Sets adjacent elements to a {@code long}, or to the {@code double} with these bits. */
  public static native void fill(long value, boolean isInteger, long z, long length, int zType);
}
