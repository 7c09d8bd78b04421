package org.nd4jrust.array;

import java.util.Arrays;

/** Turns indices into buffer slots. Negative indices and axes count from the end. */
final class Indexing {
  private Indexing() {}

  /** A linear index, which as in ND4J follows the array's own order. */
  static long slot(Layout layout, long index) {
    requireElements(layout);
    long resolved = index < 0 ? index + layout.length : index;
    if (resolved < 0 || resolved >= layout.length) {
      throw new IllegalArgumentException("index " + index + " is outside shape " + layout);
    }
    return layout.offsetOf(resolved, layout.order);
  }

  static long slot(Layout layout, long row, long column) {
    if (layout.shape.length != 2 || layout.length == 0) {
      return slot(layout, new long[] {row, column});
    }
    return position(layout, 0, row) * layout.strides[0]
        + position(layout, 1, column) * layout.strides[1];
  }

  /**
   * One index per axis. As in ND4J, a vector also takes one index or two whatever its rank, and
   * indices that are left out at the end are zero.
   */
  static long slot(Layout layout, long[] indices) {
    requireElements(layout);
    long[] shape = layout.shape;
    if (indices.length == 1 && shape.length == 2 && shape[0] == 1) {
      return slot(layout, indices[0]);
    }
    if (indices.length == 2 && shape.length == 1 && indices[0] == 0) {
      return slot(layout, indices[1]);
    }
    long slot = 0;
    for (int axis = 0; axis < indices.length; axis++) {
      if (axis < shape.length) {
        slot += position(layout, axis, indices[axis]) * layout.strides[axis];
      } else if (indices[axis] != 0) {
        throw new IllegalArgumentException(
            "indices " + Arrays.toString(indices) + " are too many for shape " + layout);
      }
    }
    return slot;
  }

  static long position(Layout layout, int axis, long index) {
    long size = layout.shape[axis];
    long resolved = index < 0 ? index + size : index;
    if (resolved < 0 || resolved >= size) {
      throw new IllegalArgumentException(
          "index " + index + " is outside axis " + axis + " of shape " + layout);
    }
    return resolved;
  }

  static int axis(Layout layout, int axis) {
    int resolved = axis < 0 ? axis + layout.shape.length : axis;
    if (resolved < 0 || resolved >= layout.shape.length) {
      throw new IllegalArgumentException("shape " + layout + " has no axis " + axis);
    }
    return resolved;
  }

  private static void requireElements(Layout layout) {
    if (layout.length == 0) {
      throw new IllegalStateException("an empty array has no elements");
    }
  }
}
