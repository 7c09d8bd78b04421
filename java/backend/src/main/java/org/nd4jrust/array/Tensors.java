package org.nd4jrust.array;

/** The sub-tensors that span some axes of a layout, numbered row-major over the other axes. */
final class Tensors {
  /** The layout that they share. */
  final Layout each;

  /** How many there are. */
  final long count;

  private final Layout whole;
  private final long spanned;

  /** {@code Integer.MAX_VALUE} stands for every axis. */
  Tensors(Layout whole, int[] dimensions) {
    if (dimensions == null || dimensions.length == 0) {
      throw new IllegalArgumentException("a tensor needs at least one dimension to lie along");
    }
    int rank = whole.shape.length;
    long axes = 0;
    for (int dimension : dimensions) {
      axes |=
          dimension == Integer.MAX_VALUE || rank == 0
              ? (1L << rank) - 1
              : 1L << Indexing.axis(whole, dimension);
    }
    long[] shape = new long[Long.bitCount(axes)];
    long[] strides = new long[shape.length];
    long others = 1;
    for (int axis = 0, kept = 0; axis < rank; axis++) {
      if ((axes >> axis & 1) == 0) {
        others *= whole.shape[axis];
      } else {
        shape[kept] = whole.shape[axis];
        strides[kept++] = whole.strides[axis];
      }
    }
    this.whole = whole;
    spanned = axes;
    count = others;
    each = inEvenOrder(Layout.of(whole.type, shape, strides, whole.order));
  }

  /** As in ND4J, a tensor whose elements are evenly spaced only in the other order takes that. */
  private static Layout inEvenOrder(Layout tensor) {
    if (tensor.elementWiseStride != 0) {
      return tensor;
    }
    Layout other =
        Layout.of(tensor.type, tensor.shape, tensor.strides, tensor.order == 'c' ? 'f' : 'c');
    return other.elementWiseStride != 0 ? other : tensor;
  }

  long offsetOf(long index) {
    if (index < 0 || index >= count) {
      throw new IllegalArgumentException(
          String.format(
              "shape %s has %d tensors of shape %s, so none is number %d",
              whole, count, each, index));
    }
    long offset = 0;
    for (int axis = whole.shape.length - 1; axis >= 0; axis--) {
      if ((spanned >> axis & 1) == 0) {
        offset += index % whole.shape[axis] * whole.strides[axis];
        index /= whole.shape[axis];
      }
    }
    return offset;
  }
}
