package org.nd4jrust.nd4j09;

import java.lang.ref.Reference;
import java.util.Arrays;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataBuffer.Type;
import org.nd4j.linalg.api.complex.IComplexNDArray;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4jrust.jni.NativeTransfer;

/**
 * A vector as native code sees it: the real numbers of a view in row-major order. A complex vector
 * has one more axis, of its two parts. Native code checks the view against the capacity.
 */
final class Operand {
  /** The argument's name, for messages. */
  final String name;

  final Type type;

  /** Owns the memory, so it must stay reachable during a call. */
  final Pointer pointer;

  /** The slot, counted from the pointer, at which the memory that this may reach starts. */
  private final long start;

  final long capacity;

  /** Where the first element is, counted from {@link #start}. */
  final long offset;

  final long[] shape;
  final long[] strides;

  /** The real numbers in an element: 1, or 2 if it is complex. */
  final int parts;

  private Operand(
      String name,
      DataBuffer data,
      long start,
      long end,
      long offset,
      long[] shape,
      long[] strides,
      int parts) {
    this.name = name;
    type = data.dataType();
    if (type != Type.DOUBLE && type != Type.FLOAT && (type != Type.HALF || parts == 2)) {
      throw new ND4JIllegalStateException(
          name + " is " + type + ", which this routine does not take");
    }
    pointer = data.pointer();
    this.start = start;
    capacity =
        pointer == null || pointer.isNull() || start < 0
            ? 0
            : Math.min(end, allocated(data)) - start;
    this.offset = offset;
    this.parts = parts;
    this.shape = parts == 1 ? shape : appended(shape, 2);
    this.strides = parts == 1 ? strides : appended(strides, 1);
  }

  /** All the elements of any view of a real array. */
  static Operand real(String name, INDArray array) {
    if (array instanceof IComplexNDArray) {
      throw new IllegalArgumentException(name + " is complex, but this routine is for real arrays");
    }
    return elements(name, array, 1);
  }

  /** All the elements of any view of a complex array. */
  static Operand complex(String name, IComplexNDArray array) {
    return elements(name, array, 2);
  }

  private static Operand elements(String name, INDArray array, int parts) {
    DataBuffer data = given(name, array).data();
    long[] shape = Arrays.stream(array.shape()).asLongStream().toArray();
    long[] strides = Arrays.stream(array.stride()).asLongStream().toArray();
    // A view's buffer gives its first element, but not how far its strides reach.
    return new Operand(name, data, 0, Long.MAX_VALUE, data.offset(), shape, strides, parts);
  }

  /** A BLAS vector in a buffer. The offset is its lowest slot. */
  static Operand slots(String name, int n, DataBuffer data, int offset, int increment) {
    long end = given(name, data).offset() + data.length();
    return vector(name, data, end, n, offset, increment, 1);
  }

  /** A BLAS vector that lies between the first and the last slot of an array. */
  static Operand stepped(String name, int n, INDArray array, int increment) {
    Operand whole = elements(name, array, array instanceof IComplexNDArray ? 2 : 1);
    long end = whole.length() == 0 ? 0 : whole.slot(whole.length() * whole.parts - 1) + 1;
    return vector(name, array.data(), end, n, 0, (long) increment * whole.parts, whole.parts);
  }

  private static Operand vector(
      String name, DataBuffer data, long end, int n, long lowest, long stride, int parts) {
    long first = stride < 0 && n > 0 ? lowest - stride * (n - 1) : lowest;
    long[] shape = {Math.max(n, 0)};
    return new Operand(name, data, data.offset(), end, first, shape, new long[] {stride}, parts);
  }

  /**
   * The slots behind a buffer's pointer. A view shares that of the buffer that it was made from.
   */
  private static long allocated(DataBuffer data) {
    DataBuffer parent = data.underlyingDataBuffer();
    if (parent != null && parent != data) {
      return allocated(parent);
    }
    // A deserialised view keeps its offset, but has only its own elements.
    // A capacity of 0 means that JavaCPP does not know it.
    long known = data.pointer().capacity();
    return Math.min(data.offset() + data.length(), known > 0 ? known : Long.MAX_VALUE);
  }

  private static <T> T given(String name, T argument) {
    if (argument == null) {
      throw new IllegalArgumentException(name + " is null");
    }
    return argument;
  }

  private static long[] appended(long[] values, long last) {
    long[] longer = Arrays.copyOf(values, values.length + 1);
    longer[values.length] = last;
    return longer;
  }

  /** The number of elements. */
  long length() {
    return Arrays.stream(shape).reduce(1, Math::multiplyExact) / parts;
  }

  long address() {
    return capacity <= 0
        ? 0
        : pointer.address() + start * (type == Type.DOUBLE ? 8 : type == Type.FLOAT ? 4 : 2);
  }

  /** The number that the native library has for the type. */
  int code() {
    return code(type);
  }

  static int code(Type type) {
    return type == Type.DOUBLE ? 6 : type == Type.FLOAT ? 5 : 3;
  }

  /** Throws the class that ND4J does, unless this has the type. */
  Operand as(Type expected) {
    if (type != expected) {
      throw new ND4JIllegalStateException(name + " is " + type + ", but must be " + expected);
    }
    return this;
  }

  /** Throws unless this has {@code count} elements or more. */
  Operand holding(long count) {
    if (count > length()) {
      throw new IllegalArgumentException(
          name + " has " + length() + " elements, but " + count + " are needed");
    }
    return this;
  }

  /** The parts of the first elements, for routines that take their scalars in arrays. */
  double[] read(int count) {
    double[] values = new double[count * holding(count).parts];
    for (int i = 0; i < values.length; i++) {
      double[] one = new double[1];
      exchange(one, true, i);
      values[i] = one[0];
    }
    return values;
  }

  /** The inverse of {@link #read}, which must have shown that these slots exist. */
  void write(double... values) {
    for (int i = 0; i < values.length; i++) {
      exchange(new double[] {values[i]}, false, i);
    }
  }

  private void exchange(double[] one, boolean intoArray, int position) {
    NativeTransfer.exchange(one, intoArray, address(), capacity, code(), slot(position), 1);
    Reference.reachabilityFence(pointer);
  }

  private long slot(long position) {
    long slot = offset;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      slot += position % shape[axis] * strides[axis];
      position /= shape[axis];
    }
    return slot;
  }
}
