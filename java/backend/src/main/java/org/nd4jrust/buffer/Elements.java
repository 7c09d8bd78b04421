package org.nd4jrust.buffer;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4jrust.jni.NativeArrays;
import org.nd4jrust.memory.Span;

/** Reads and writes one element of any type, converting as {@code castTo} does. */
public final class Elements {
  private Elements() {}

  /** An element's value, rounded if it is a large integer. */
  public static double getDouble(Span span, long index) {
    long bits = span.getBits(index);
    switch (span.type) {
      case FLOAT:
        return Float.intBitsToFloat((int) bits);
      case DOUBLE:
        return Double.longBitsToDouble(bits);
      case HALF:
        return NativeArrays.halfToFloat((short) bits);
      case BFLOAT16:
        return Float.intBitsToFloat((int) bits << 16);
      case UINT64:
        // Halving keeps the lost bit, so that the one rounding is still right.
        return bits >= 0 ? bits : 2.0 * (bits >>> 1 | bits & 1);
      default:
        return integerOf(span.type, bits);
    }
  }

  /** An element's value, truncated if it is floating. A UINT64 gives its bits. */
  public static long getLong(Span span, long index) {
    return span.type.isFPType()
        ? (long) getDouble(span, index)
        : integerOf(span.type, span.getBits(index));
  }

  /** An element as Java would cast it to {@code int}. */
  public static int getInt(Span span, long index) {
    return span.type.isFPType() ? (int) getDouble(span, index) : (int) getLong(span, index);
  }

  private static long integerOf(DataType type, long bits) {
    switch (type) {
      case BOOL:
        return bits == 0 ? 0 : 1;
      case UBYTE:
        return bits & 0xff;
      case UINT16:
        return bits & 0xffff;
      case UINT32:
        return bits & 0xffff_ffffL;
      case UTF8:
        throw notNumbers();
      default:
        return bits;
    }
  }

  /** Stores a floating value. */
  public static void put(Span span, long index, double value) {
    span.putBits(index, bitsOf(span, value));
  }

  /** Stores an integer. */
  public static void put(Span span, long index, long value) {
    span.putBits(index, bitsOf(span, value));
  }

  private static long bitsOf(Span span, double value) {
    switch (span.type) {
      case FLOAT:
        return Float.floatToRawIntBits((float) value);
      case DOUBLE:
        return Double.doubleToRawLongBits(value);
      case HALF:
      case BFLOAT16:
        return NativeArrays.toHalfBits(span.code, Double.doubleToRawLongBits(value), false);
      case BOOL:
        return value == 0 ? 0 : 1;
      case UINT64:
        return value >= 0x1p63 ? (long) (value - 0x1p63) | Long.MIN_VALUE : (long) value;
      case LONG:
      case UINT32:
        return (long) value;
      case UTF8:
        throw notNumbers();
      default:
        return (int) value;
    }
  }

  private static long bitsOf(Span span, long value) {
    switch (span.type) {
      case FLOAT:
        return Float.floatToRawIntBits((float) value);
      case DOUBLE:
        return Double.doubleToRawLongBits((double) value);
      case HALF:
      case BFLOAT16:
        return NativeArrays.toHalfBits(span.code, value, true);
      case BOOL:
        return value == 0 ? 0 : 1;
      case UTF8:
        throw notNumbers();
      default:
        return value;
    }
  }

  private static UnsupportedOperationException notNumbers() {
    return new UnsupportedOperationException("the elements are UTF8, not numbers; use getString");
  }
}
