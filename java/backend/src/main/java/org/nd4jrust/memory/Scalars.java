package org.nd4jrust.memory;

import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** How a scalar crosses to native code: as a {@code long}, or as the bits of a {@code double}. */
public final class Scalars {
  private Scalars() {}

  /** Whether the value crosses as a {@code long}. */
  public static boolean isInteger(Number value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte
        || value instanceof AtomicInteger
        || value instanceof AtomicLong
        || (value instanceof BigInteger && ((BigInteger) value).bitLength() < Long.SIZE);
  }

  /** The 64 bits that cross. */
  public static long bits(Number value) {
    return isInteger(value) ? value.longValue() : Double.doubleToRawLongBits(value.doubleValue());
  }
}
