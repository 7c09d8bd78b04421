package org.nd4jrust.array;

import java.util.Arrays;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.IntervalIndex;
import org.nd4j.linalg.indexing.NDArrayIndexAll;
import org.nd4j.linalg.indexing.NewAxis;
import org.nd4j.linalg.indexing.PointIndex;
import org.nd4j.linalg.indexing.SpecifiedIndex;

/** {@code get} and {@code slice}. ND4J's own return an empty array for some views of views. */
final class Slicing {
  private Slicing() {}

  static RustArray get(RustArray array, INDArrayIndex[] indices) {
    Layout layout = array.layout();
    int rank = layout.shape.length;
    long[] shape = new long[rank + indices.length];
    long[] strides = new long[shape.length];
    long[][] picks = null;
    long offset = 0;
    int in = 0;
    int out = 0;
    for (int k = 0; k < indices.length || in < rank; k++) {
      INDArrayIndex index = k < indices.length ? indices[k] : null;
      if (index instanceof NewAxis) {
        shape[out] = 1;
        strides[out] = out == 0 ? 1 : strides[out - 1];
        out++;
        continue;
      }
      if (in == rank) {
        throw new IllegalStateException(
            "get: " + Arrays.toString(indices) + " are too many for shape " + layout);
      }
      shape[out] = layout.shape[in];
      strides[out] = layout.strides[in];
      if (index instanceof PointIndex) {
        offset += Indexing.position(layout, in, index.offset()) * strides[out--];
      } else if (index instanceof SpecifiedIndex) {
        picks = picks == null ? new long[shape.length][] : picks;
        picks[out] = ((SpecifiedIndex) index).getIndexes();
      } else if (index instanceof IntervalIndex && !(index instanceof NDArrayIndexAll)) {
        long begin = index.offset() < 0 ? index.offset() + shape[out] : index.offset();
        shape[out] = count((IntervalIndex) index, begin, layout, in);
        offset += begin * strides[out];
        strides[out] *= index.stride();
      } else if (k < indices.length && !(index instanceof NDArrayIndexAll)) {
        throw new IllegalArgumentException("get: unknown index " + index);
      }
      in++;
      out++;
    }
    RustArray result = view(array, offset, Arrays.copyOf(shape, out), Arrays.copyOf(strides, out));
    for (int axis = 0; picks != null && axis < out; axis++) {
      result = picks[axis] == null ? result : gather(result, axis, picks[axis]);
    }
    return result;
  }

  /** As in ND4J, an end of -1 runs through the last element. */
  private static long count(IntervalIndex interval, long begin, Layout layout, int axis) {
    long size = layout.shape[axis];
    long end =
        interval.end() < 0
            ? interval.end() + size + 1
            : interval.end() + (interval.isInclusive() ? 1 : 0);
    if (begin < 0 || end < begin || end > size || interval.stride() < 1) {
      throw new IllegalStateException(
          "get: " + interval + " is out of range for axis " + axis + " of shape " + layout);
    }
    return end == begin ? 0 : (end - begin - 1) / interval.stride() + 1;
  }

  static RustArray slice(RustArray array, long index, int dimension) {
    Layout layout = array.layout();
    int axis = Indexing.axis(layout, dimension);
    long offset = Indexing.position(layout, axis, index) * layout.strides[axis];
    return view(array, offset, without(layout.shape, axis), without(layout.strides, axis));
  }

  private static long[] without(long[] values, int axis) {
    long[] rest = Arrays.copyOf(values, values.length - 1);
    System.arraycopy(values, axis + 1, rest, axis, rest.length - axis);
    return rest;
  }

  private static RustArray view(RustArray array, long offset, long[] shape, long[] strides) {
    if (array.isEmpty() && array.rank() == 0) {
      return array;
    }
    // An element stride of -1 is how ND4J asks for the order of a slice.
    char order =
        Layout.lengthOf(shape) == 1 ? array.ordering() : Shape.getOrder(shape, strides, -1);
    return array.view(offset, Layout.of(array.dataType(), shape, strides, order));
  }

  private static RustArray gather(RustArray array, int axis, long[] positions) {
    long[] shape = array.layout().shape.clone();
    shape[axis] = positions.length;
    RustArray result = RustArray.uninitialized(array.dataType(), shape, 'c');
    for (int i = 0; i < positions.length; i++) {
      slice(result, i, axis).assign(slice(array, positions[i], axis));
    }
    return result;
  }
}
