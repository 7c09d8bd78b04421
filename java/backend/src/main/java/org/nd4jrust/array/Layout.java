package org.nd4jrust.array;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.JvmShapeInfo;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.buffer.RustConstantHandler;
import org.nd4jrust.memory.Slab;
import org.nd4jrust.memory.Span;

/** The shape, strides, order and type of an array. Immutable, and shared through a small cache. */
public final class Layout {
  private static final int MAX_RANK = 32;
  private static final long UNEVEN = Long.MIN_VALUE;

  /** Direct-mapped, so it cannot grow. Final fields make its racy reads safe. */
  private static final Layout[] CACHE = new Layout[4096];

  /** Apart from the slabs of arrays, which cached layouts would pin. */
  private static final Slab DESCRIPTORS = new Slab();

  /** The number of elements. */
  public final long length;

  /** The distance between elements in row-major order, if {@link #isEvenlySpaced()}. */
  public final long step;

  /** The number of buffer slots from the first element to the last, both included. */
  public final long extent;

  /** This layout for native code. Keep the layout reachable for as long as it is in use. */
  public final long address;

  final long[] shape;
  final long[] strides;

  /** ND4J's order flag, 'c' or 'f'. */
  public final char order;

  /** The element type. */
  public final DataType type;

  final boolean isNumerical;

  /** ND4J's element-wise stride: the distance between elements in {@link #order}, or 0. */
  final long elementWiseStride;

  /** What the inherited methods read. It is never handed out, because its arrays can be written. */
  final JvmShapeInfo info;

  /** Whether a new array of this shape and order would have these strides. */
  private final boolean isDense;

  private final Span descriptor;
  private volatile DataBuffer infoBuffer;

  private Layout(DataType type, long[] shape, long[] strides, char order, boolean empty) {
    this.type = type;
    this.shape = shape;
    this.strides = strides;
    this.order = order;
    isNumerical = type.isNumerical();
    length = empty ? 0 : lengthOf(shape);
    extent = length == 0 ? 0 : extentOf(shape, strides);
    isDense = length > 0 && Arrays.equals(strides, Nd4j.getStrides(shape, order));
    step = stepIn('c');
    elementWiseStride = length == 0 && shape.length > 0 ? 0 : Math.max(0, stepIn(order));

    int rank = shape.length;
    long[] words = new long[2 * rank + 4];
    words[0] = rank;
    System.arraycopy(shape, 0, words, 1, rank);
    System.arraycopy(strides, 0, words, 1 + rank, rank);
    long emptyBit = length == 0 ? ArrayOptionsHelper.ATYPE_EMPTY_BIT : 0;
    words[2 * rank + 1] = ArrayOptionsHelper.setOptionBit(emptyBit, type);
    words[2 * rank + 2] = elementWiseStride;
    words[2 * rank + 3] = order;
    info = new JvmShapeInfo(words);

    // ND4J's empty array of rank 0 has no counterpart in native code, which sees shape [0].
    long[] described = rank == 0 && empty ? new long[] {1, 0, 0} : words;
    synchronized (DESCRIPTORS) {
      descriptor = DESCRIPTORS.carve(DataType.INT64, 2 * described[0] + 1);
    }
    for (int i = 0; i < descriptor.length; i++) {
      descriptor.putBits(i, described[i]);
    }
    address = descriptor.address;
  }

  /** The layout with these strides. The arrays are not kept. */
  public static Layout of(DataType type, long[] shape, long[] strides, char order) {
    if (shape.length != strides.length || shape.length > MAX_RANK) {
      throw invalid(shape, strides, "need one rank of at most " + MAX_RANK);
    }
    if (order != 'c' && order != 'f' && order != 'a') {
      throw new IllegalArgumentException("the order must be 'c' or 'f', not '" + order + "'");
    }
    char known = order == 'f' ? 'f' : 'c';
    long[] steps = strides;
    for (long size : shape) {
      steps = size == 0 ? new long[shape.length] : steps;
    }
    long hash = type.ordinal() * 2L + (known == 'f' ? 1 : 0);
    for (int axis = 0; axis < shape.length; axis++) {
      hash = ((hash + shape[axis]) * 0x9e3779b97f4a7c15L + steps[axis]) * 0x9e3779b97f4a7c15L;
    }
    int slot = (int) (hash >>> 40 ^ hash) & CACHE.length - 1;
    Layout cached = CACHE[slot];
    if (cached == null
        || cached.type != type
        || cached.order != known
        || !Arrays.equals(cached.shape, shape)
        || !Arrays.equals(cached.strides, steps)) {
      cached = new Layout(type, shape.clone(), steps.clone(), known, false);
      CACHE[slot] = cached;
    }
    return cached;
  }

  /** The layout without gaps in this order. */
  public static Layout dense(DataType type, long[] shape, char order) {
    return of(type, shape, Nd4j.getStrides(shape, order), order);
  }

  /** The layout of {@code Nd4j.empty}: rank 0, and yet no elements. */
  static Layout empty(DataType type) {
    return new Layout(type, new long[0], new long[0], 'c', true);
  }

  static long lengthOf(long[] shape) {
    long length = 1;
    for (long size : shape) {
      if (size < 0 || Math.multiplyHigh(length, size) != 0 || length * size < 0) {
        throw new IllegalArgumentException(Arrays.toString(shape) + " is not a valid shape");
      }
      length *= size;
    }
    return length;
  }

  private static long extentOf(long[] shape, long[] strides) {
    long extent = 1;
    for (int axis = 0; axis < shape.length; axis++) {
      long steps = shape[axis] - 1;
      if (steps > 0 && (strides[axis] < 0 || strides[axis] > (Long.MAX_VALUE - extent) / steps)) {
        throw invalid(shape, strides, "fit no buffer");
      }
      extent += steps * strides[axis];
    }
    return extent;
  }

  private static IllegalArgumentException invalid(long[] shape, long[] strides, String why) {
    return new IllegalArgumentException(
        "shape " + Arrays.toString(shape) + " and strides " + Arrays.toString(strides) + " " + why);
  }

  private long stepIn(char visiting) {
    long inner = 1;
    long visited = 1;
    for (int k = 0; k < shape.length && length > 0; k++) {
      int axis = visiting == 'f' ? k : shape.length - 1 - k;
      if (shape[axis] > 1) {
        inner = visited == 1 ? strides[axis] : inner;
        if (strides[axis] != inner * visited) {
          return UNEVEN;
        }
        visited *= shape[axis];
      }
    }
    return inner;
  }

  /** The number of axes. */
  public int rank() {
    return shape.length;
  }

  /** The length of an axis, which must exist. */
  public long size(int axis) {
    return shape[axis];
  }

  /** The stride of an axis, which must exist. */
  public long stride(int axis) {
    return strides[axis];
  }

  /** A copy of the shape. */
  public long[] shape() {
    return shape.clone();
  }

  /** The layout of a new array of this shape. */
  public Layout dense(DataType newType, char newOrder) {
    if (isDense && newOrder == order) {
      return newType == type ? this : of(newType, shape, strides, order);
    }
    return dense(newType, shape, newOrder);
  }

  /** Whether the shapes are equal. */
  boolean hasShapeOf(Layout other) {
    return this == other || length == other.length && Arrays.equals(shape, other.shape);
  }

  /** Whether {@code other} has elements, and broadcasts to this shape without changing it. */
  boolean absorbs(Layout other) {
    int missing = shape.length - other.shape.length;
    for (int axis = 0; this != other && missing >= 0 && axis < other.shape.length; axis++) {
      if (other.shape[axis] != 1 && other.shape[axis] != shape[missing + axis]) {
        return false;
      }
    }
    return missing >= 0 && other.length > 0;
  }

  /** Whether both have no gaps, and keep each position in the same slot. */
  boolean isDenseLike(Layout other) {
    return elementWiseStride == 1
        && (this == other
            || other.elementWiseStride == 1
                && (order == other.order || step == other.step && step == 1)
                && hasShapeOf(other));
  }

  /** Whether one increment visits the elements in row-major order. */
  public boolean isEvenlySpaced() {
    return step != UNEVEN;
  }

  /** Whether {@code count} slots, {@code increment} apart from the first, are all elements. */
  public boolean holdsVector(long count, long increment) {
    boolean holds = count <= 0 || (length > 0 && (count == 1 || increment == 0));
    holds |=
        fits(count, increment, length, elementWiseStride) || fits(count, increment, length, step);
    for (int axis = 0; axis < shape.length; axis++) {
      holds |= fits(count, increment, shape[axis], strides[axis]);
    }
    return holds;
  }

  private static boolean fits(long count, long increment, long size, long stride) {
    long skip = stride > 0 && increment % stride == 0 ? Math.abs(increment / stride) : 0;
    return skip > 0 && size > 0 && count - 1 <= (size - 1) / skip;
  }

  /** The slot of the element that is {@code index}-th in the given order; it must exist. */
  public long offsetOf(long index, char visiting) {
    if (visiting == order && elementWiseStride > 0) {
      return index * elementWiseStride;
    }
    long offset = 0;
    for (int k = 0; k < shape.length; k++) {
      int axis = visiting == 'f' ? k : shape.length - 1 - k;
      offset += index % shape[axis] * strides[axis];
      index /= shape[axis];
    }
    return offset;
  }

  /** ND4J's shape information, in libnd4j's layout. Neither we nor native code ever read it. */
  DataBuffer infoBuffer() {
    DataBuffer buffer = infoBuffer;
    if (buffer == null) {
      buffer = RustConstantHandler.constant(info.getJavaShapeInformation(), DataType.INT64);
      infoBuffer = buffer;
    }
    return buffer;
  }

  @Override
  public String toString() {
    return Arrays.toString(shape);
  }
}
