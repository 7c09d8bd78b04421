package org.nd4jrust;

import java.util.Locale;
import java.util.Objects;

/** The checks of {@link VectorMath}. Each is small enough to be inlined, and throws out of line. */
final class Ranges {
  private Ranges() {}

  /** The length of a whole array, which must be {@code needed}. */
  static int exactly(String routine, String name, int length, long needed) {
    if (length != needed) {
      throw wrongLength(routine, name, length, needed);
    }
    return length;
  }

  /** Checks a range of an array with {@code capacity} elements. */
  static void within(String routine, String name, int capacity, int offset, int length) {
    if ((offset | length) < 0 || length > capacity - offset) {
      throw outside(routine, name, capacity, offset, length);
    }
  }

  /** Checks a matrix whose rows start {@code stride} apart. */
  static void matrix(String routine, float[] m, int offset, int rows, int columns, int stride) {
    if (rows < 0) {
      throw refusal(routine, "no matrix has %d rows", rows);
    } else if (columns < 0 || stride < columns) {
      throw noMatrix(routine, columns, stride);
    }
    long length = rows == 0 ? 0 : (rows - 1L) * stride + columns;
    if (offset < 0 || length > m.length - offset) {
      throw outside(routine, "m", m.length, offset, length);
    }
  }

  /** The JIT compiler makes one comparison of the JDK's check, and two of any other. */
  static int index(String routine, int index, int length) {
    try {
      return Objects.checkIndex(index, length);
    } catch (IndexOutOfBoundsException outside) {
      throw wrongIndex(routine, index, length);
    }
  }

  static void indices(String routine, int[] indices, int offset, int count, int length) {
    for (int k = offset; k < offset + count; k++) {
      index(routine, indices[k], length);
    }
  }

  /** Whether two checked ranges may share an element. */
  static boolean overlap(float[] x, int xAt, int xLength, float[] y, int yAt, int yLength) {
    return x == y && xAt < yAt + yLength && yAt < xAt + xLength;
  }

  /** Whether two checked ranges of one length share some elements, but not all. */
  static boolean staggered(float[] x, int xAt, float[] y, int yAt, int length) {
    return x == y && xAt != yAt && Math.abs(xAt - yAt) < length;
  }

  static IllegalArgumentException noMatrix(String routine, int columns, int stride) {
    return refusal(routine, "no matrix has %d columns and a row stride of %d", columns, stride);
  }

  private static IllegalArgumentException wrongLength(
      String routine, String name, int length, long needed) {
    return refusal(routine, "%s has %d elements, but %d are needed", name, length, needed);
  }

  private static IllegalArgumentException wrongIndex(String routine, int index, int length) {
    return refusal(routine, "index %d is outside 0..%d", index, length);
  }

  private static IllegalArgumentException outside(
      String routine, String name, int capacity, int offset, long length) {
    return refusal(
        routine, "%s has %d elements, not %d from offset %d", name, capacity, length, offset);
  }

  private static IllegalArgumentException refusal(String routine, String format, Object... values) {
    return new IllegalArgumentException(
        routine + ": " + String.format(Locale.ROOT, format, values));
  }
}
