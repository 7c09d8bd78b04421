package org.nd4jrust.array;

import java.util.Arrays;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.exception.ND4JIllegalStateException;

/** New layouts for the same elements. */
final class Reshaping {
  private Reshaping() {}

  /** Fills in a negative size, and checks that the length is kept. */
  static long[] resolve(Layout layout, long[] requested) {
    long[] shape = requested.clone();
    int unknown = -1;
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] < 0) {
        if (unknown >= 0) {
          throw new IllegalArgumentException(
              "reshape: " + Arrays.toString(requested) + " leaves more than one size open");
        }
        unknown = axis;
        shape[axis] = 1;
      }
    }
    if (unknown >= 0) {
      shape[unknown] = layout.length / Math.max(1, Layout.lengthOf(shape));
    }
    if (Layout.lengthOf(shape) != layout.length) {
      throw new ND4JIllegalStateException(
          "reshape: " + layout + " and " + Arrays.toString(requested) + " differ in length");
    }
    return shape;
  }

  /**
   * The layout that visits the same slots in {@code order} with this shape, or null if none does.
   */
  static Layout reshaped(Layout layout, long[] shape, char order) {
    long[] strides = new long[shape.length];
    int rank = layout.shape.length;
    int taken = 0;
    // The evenly spaced stretch of old axes that the next new axis is cut from.
    long remaining = 1;
    long stride = 1;
    for (int k = 0; k < shape.length && layout.length > 0; k++) {
      int axis = order == 'f' ? k : shape.length - 1 - k;
      while (remaining % shape[axis] != 0) {
        int old = order == 'f' ? taken++ : rank - ++taken;
        if (remaining == 1) {
          stride = layout.strides[old];
        } else if (layout.shape[old] > 1 && layout.strides[old] != stride * remaining) {
          return null;
        }
        remaining *= layout.shape[old];
      }
      strides[axis] = stride;
      stride *= shape[axis];
      remaining /= shape[axis];
    }
    return Layout.of(layout.type, shape, strides, order);
  }

  /** The layout whose axis {@code i} is axis {@code axes[i]} of the old; the same if none moves. */
  static Layout permuted(Layout layout, int[] axes) {
    int rank = layout.shape.length;
    long[] shape = new long[rank];
    long[] strides = new long[rank];
    long seen = 0;
    boolean moves = false;
    for (int i = 0; i < rank && axes.length == rank && axes[i] >= 0 && axes[i] < rank; i++) {
      shape[i] = layout.shape[axes[i]];
      strides[i] = layout.strides[axes[i]];
      seen |= 1L << axes[i];
      moves |= axes[i] != i;
    }
    if (axes.length != rank || Long.bitCount(seen) != rank) {
      throw new IllegalArgumentException(
          "permute: " + Arrays.toString(axes) + " does not rearrange the axes of " + layout);
    }
    return moves
        ? Layout.of(layout.type, shape, strides, Shape.getOrder(shape, strides, 1))
        : layout;
  }
}
