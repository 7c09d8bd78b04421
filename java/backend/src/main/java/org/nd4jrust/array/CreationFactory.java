package org.nd4jrust.array;

import java.util.Arrays;
import java.util.List;
import org.nd4j.common.util.ArrayUtil;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.BaseNDArrayFactory;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.buffer.RustBuffer;
import org.nd4jrust.buffer.TextBuffer;

/** The factory's plain creation methods, all of which end in a few private ones. */
abstract class CreationFactory extends BaseNDArrayFactory {
  CreationFactory(DataType type, char order) {
    super(type, order);
  }

  /** As in ND4J, an offset counts from the root buffer, except that 0 means this buffer's start. */
  private static INDArray over(DataBuffer buffer, Layout layout, long offset) {
    if (buffer instanceof RustBuffer
        && layout.length > 0
        && (offset != 0 || layout.extent > elementsIn(buffer))) {
      // ND4J's own reshaping passes a view buffer that is too short for its strides.
      long start = offset == 0 ? buffer.offset() : offset;
      return new RustArray(((RustBuffer) buffer).view(start, layout.extent), layout);
    }
    return new RustArray(buffer, layout);
  }

  private static long elementsIn(DataBuffer buffer) {
    return buffer instanceof TextBuffer ? ((TextBuffer) buffer).count() : buffer.length();
  }

  private static INDArray holding(
      Object values, DataType type, long[] shape, long[] strides, long offset, char order) {
    Layout layout = Layout.of(type, shape, strides, order);
    return over(RustBuffer.of(type, values, RustArray.currentWorkspace()), layout, offset);
  }

  private static long[] longs(int[] values) {
    return ArrayUtil.toLongArray(values);
  }

  private static void requireRectangular(Object[] rows) {
    ArrayUtil.assertNotRagged(rows);
    if (rows.length == 0) {
      throw new IllegalArgumentException("a matrix needs at least one row to give it a shape");
    }
  }

  @Override
  public INDArray create(
      double[] data, long[] shape, long[] strides, DataType type, MemoryWorkspace workspace) {
    return create(data, shape, strides, Nd4j.order(), type, workspace);
  }

  @Override
  public INDArray create(
      double[] data,
      long[] shape,
      long[] strides,
      char order,
      DataType type,
      MemoryWorkspace workspace) {
    return over(RustBuffer.of(type, data, workspace), Layout.of(type, shape, strides, order), 0);
  }

  @Override
  public INDArray create(
      float[] data, long[] shape, long[] strides, DataType type, MemoryWorkspace workspace) {
    return create(data, shape, strides, Nd4j.order(), type, workspace);
  }

  @Override
  public INDArray create(
      float[] data,
      long[] shape,
      long[] strides,
      char order,
      DataType type,
      MemoryWorkspace workspace) {
    return over(RustBuffer.of(type, data, workspace), Layout.of(type, shape, strides, order), 0);
  }

  @Override
  public INDArray create(
      long[] data, long[] shape, long[] strides, DataType type, MemoryWorkspace workspace) {
    return create(data, shape, strides, Nd4j.order(), type, workspace);
  }

  @Override
  public INDArray create(
      long[] data,
      long[] shape,
      long[] strides,
      char order,
      DataType type,
      MemoryWorkspace workspace) {
    return over(RustBuffer.of(type, data, workspace), Layout.of(type, shape, strides, order), 0);
  }

  @Override
  public INDArray create(
      int[] data, long[] shape, long[] strides, DataType type, MemoryWorkspace workspace) {
    return create(data, shape, strides, Nd4j.order(), type, workspace);
  }

  @Override
  public INDArray create(
      int[] data,
      long[] shape,
      long[] strides,
      char order,
      DataType type,
      MemoryWorkspace workspace) {
    return over(RustBuffer.of(type, data, workspace), Layout.of(type, shape, strides, order), 0);
  }

  @Override
  public INDArray create(
      short[] data, long[] shape, long[] strides, DataType type, MemoryWorkspace workspace) {
    return create(data, shape, strides, Nd4j.order(), type, workspace);
  }

  @Override
  public INDArray create(
      short[] data,
      long[] shape,
      long[] strides,
      char order,
      DataType type,
      MemoryWorkspace workspace) {
    return over(RustBuffer.of(type, data, workspace), Layout.of(type, shape, strides, order), 0);
  }

  @Override
  public INDArray create(
      byte[] data, long[] shape, long[] strides, DataType type, MemoryWorkspace workspace) {
    return create(data, shape, strides, Nd4j.order(), type, workspace);
  }

  @Override
  public INDArray create(
      byte[] data,
      long[] shape,
      long[] strides,
      char order,
      DataType type,
      MemoryWorkspace workspace) {
    return over(RustBuffer.of(type, data, workspace), Layout.of(type, shape, strides, order), 0);
  }

  @Override
  public INDArray create(
      boolean[] data, long[] shape, long[] strides, DataType type, MemoryWorkspace workspace) {
    return create(data, shape, strides, Nd4j.order(), type, workspace);
  }

  @Override
  public INDArray create(
      boolean[] data,
      long[] shape,
      long[] strides,
      char order,
      DataType type,
      MemoryWorkspace workspace) {
    return over(RustBuffer.of(type, data, workspace), Layout.of(type, shape, strides, order), 0);
  }

  @Override
  public INDArray create(double[] data, long[] shape, long[] strides, long offset, char order) {
    return holding(data, DataType.DOUBLE, shape, strides, offset, order);
  }

  @Override
  public INDArray create(double[] data, long[] shape, long[] strides, long offset) {
    return create(data, shape, strides, offset, Nd4j.order());
  }

  @Override
  public INDArray create(double[] data, int[] shape, int[] strides, long offset, char order) {
    return create(data, longs(shape), longs(strides), offset, order);
  }

  @Override
  public INDArray create(double[] data, int[] shape, int[] strides, long offset) {
    return create(data, shape, strides, offset, Nd4j.order());
  }

  @Override
  public INDArray create(double[] data, long[] shape, long offset, Character order) {
    return create(data, shape, Nd4j.getStrides(shape, order), offset, (char) order);
  }

  @Override
  public INDArray create(double[] data, long[] shape, char order) {
    return create(data, shape, Nd4j.getStrides(shape, order), 0L, order);
  }

  @Override
  public INDArray create(double[] data, int[] shape, char order) {
    return create(data, longs(shape), order);
  }

  @Override
  public INDArray create(double[] data, int[] shape, long offset) {
    return create(data, shape, Nd4j.getStrides(shape), offset);
  }

  @Override
  public INDArray create(double[][] rows) {
    return create(rows, Nd4j.order());
  }

  @Override
  public INDArray create(double[][] rows, char order) {
    requireRectangular(rows);
    double[] data = order == 'f' ? ArrayUtil.flattenF(rows) : ArrayUtil.flatten(rows);
    return create(data, new long[] {rows.length, rows[0].length}, order);
  }

  @Override
  public INDArray create(float[] data, long[] shape, long[] strides, long offset, char order) {
    return holding(data, DataType.FLOAT, shape, strides, offset, order);
  }

  @Override
  public INDArray create(float[] data, long[] shape, long[] strides, long offset) {
    return create(data, shape, strides, offset, Nd4j.order());
  }

  @Override
  public INDArray create(float[] data, int[] shape, int[] strides, long offset, char order) {
    return create(data, longs(shape), longs(strides), offset, order);
  }

  @Override
  public INDArray create(float[] data, int[] shape, int[] strides, long offset) {
    return create(data, shape, strides, offset, Nd4j.order());
  }

  @Override
  public INDArray create(float[] data, long[] shape, long offset, Character order) {
    return create(data, shape, Nd4j.getStrides(shape, order), offset, (char) order);
  }

  @Override
  public INDArray create(float[] data, long[] shape, char order) {
    return create(data, shape, Nd4j.getStrides(shape, order), 0L, order);
  }

  @Override
  public INDArray create(float[] data, int[] shape, char order) {
    return create(data, longs(shape), order);
  }

  @Override
  public INDArray create(float[] data, int[] shape, long offset) {
    return create(data, shape, Nd4j.getStrides(shape), offset);
  }

  @Override
  public INDArray create(float[][] rows) {
    return create(rows, Nd4j.order());
  }

  @Override
  public INDArray create(float[][] rows, char order) {
    requireRectangular(rows);
    float[] data = order == 'f' ? ArrayUtil.flattenF(rows) : ArrayUtil.flatten(rows);
    return create(data, new long[] {rows.length, rows[0].length}, order);
  }

  @Override
  public INDArray create(float[] data, int[] shape, long offset, Character order) {
    return create(data, longs(shape), offset, order);
  }

  @Override
  public INDArray create(float[] data, long[] shape, long[] strides, char order, DataType type) {
    return holding(data, type, shape, strides, 0, order);
  }

  @Override
  public INDArray create(float[] data, long[] shape, long[] strides, char order, long offset) {
    return create(data, shape, strides, offset, order);
  }

  @Override
  public INDArray create(
      float[] data, long rows, long columns, int[] strides, long offset, char order) {
    return create(data, new long[] {rows, columns}, longs(strides), offset, order);
  }

  @Override
  public INDArray create(
      DataBuffer data, long[] shape, long[] strides, long offset, char order, DataType type) {
    if (data == null) {
      return shape.length == 0 ? Nd4j.empty(type) : create(type, shape, strides, order, null);
    }
    // A compressed buffer does not know the type that it holds.
    DataType held = data instanceof RustBuffer ? data.dataType() : type;
    return over(data, Layout.of(held, shape, strides, order), offset);
  }

  @Override
  public INDArray create(DataBuffer data, long[] shape, long[] strides, long offset, char order) {
    return create(data, shape, strides, offset, order, data.dataType());
  }

  /** The element-wise stride follows from the layout. */
  @Override
  public INDArray create(
      DataBuffer data,
      long[] shape,
      long[] strides,
      long offset,
      long elementWiseStride,
      char order) {
    return create(data, shape, strides, offset, order);
  }

  @Override
  public INDArray create(DataBuffer data, long[] shape, long[] strides, long offset) {
    return create(data, shape, strides, offset, Nd4j.order());
  }

  @Override
  public INDArray create(DataBuffer data, long[] shape) {
    return create(data, shape, Nd4j.getStrides(shape), 0L);
  }

  @Override
  public INDArray create(DataBuffer data, int[] shape, int[] strides, long offset, char order) {
    return create(data, longs(shape), longs(strides), offset, order);
  }

  @Override
  public INDArray create(DataBuffer data, int[] shape, int[] strides, long offset) {
    return create(data, shape, strides, offset, Nd4j.order());
  }

  @Override
  public INDArray create(DataBuffer data, int[] shape, long offset) {
    return create(data, shape, Nd4j.getStrides(shape), offset);
  }

  @Override
  public INDArray create(DataBuffer data, int[] shape) {
    return create(data, longs(shape));
  }

  @Override
  public INDArray create(int[] shape, DataBuffer data) {
    return create(data, shape);
  }

  @Override
  public INDArray create(DataBuffer data, long rows, long columns, int[] strides, long offset) {
    return create(data, new long[] {rows, columns}, longs(strides), offset);
  }

  @Override
  public INDArray create(DataBuffer data) {
    return create(data, new long[] {1, data.length()});
  }

  @Override
  public INDArray create(
      DataType type, long[] shape, long[] strides, char order, MemoryWorkspace workspace) {
    return RustArray.allocate(Layout.of(type, shape, strides, order), true, workspace);
  }

  @Override
  public INDArray create(DataType type, long[] shape, char order, MemoryWorkspace workspace) {
    return RustArray.allocate(Layout.dense(type, shape, order), true, workspace);
  }

  @Override
  public INDArray create(
      DataType type,
      long[] shape,
      long[] paddings,
      long[] paddingOffsets,
      char order,
      MemoryWorkspace workspace) {
    long[] starts =
        paddingOffsets == null || paddingOffsets.length == 0
            ? new long[shape.length]
            : paddingOffsets;
    long[] padded = shape.clone();
    for (int axis = 0; axis < shape.length; axis++) {
      if (paddings.length != shape.length
          || starts.length != shape.length
          || starts[axis] < 0
          || starts[axis] > paddings[axis]) {
        throw new IllegalArgumentException("each axis needs a padding, and an offset within it");
      }
      padded[axis] += paddings[axis];
    }
    RustArray whole = RustArray.allocate(Layout.dense(type, padded, order), true, workspace);
    long offset = whole.isEmpty() ? 0 : Indexing.slot(whole.layout(), starts);
    return whole.view(offset, Layout.of(type, shape, whole.layout().strides, order));
  }

  @Override
  public INDArray create(long[] shape, long[] strides, long offset, char order) {
    Layout layout = Layout.of(Nd4j.dataType(), shape, strides, order);
    return over(Nd4j.createBuffer(offset + layout.extent), layout, offset);
  }

  @Override
  public INDArray create(long[] shape, long[] strides, long offset) {
    return create(shape, strides, offset, Nd4j.order());
  }

  @Override
  public INDArray create(int[] shape, int[] strides, long offset, char order) {
    return create(longs(shape), longs(strides), offset, order);
  }

  @Override
  public INDArray create(int[] shape, int[] strides, long offset) {
    return create(shape, strides, offset, Nd4j.order());
  }

  @Override
  public INDArray create(long rows, long columns, long[] strides, long offset) {
    return create(new long[] {rows, columns}, strides, offset);
  }

  @Override
  public INDArray create(long rows, long columns, int[] strides, long offset) {
    return create(rows, columns, longs(strides), offset);
  }

  @Override
  public INDArray create(long[] shape, char order) {
    return create(Nd4j.dataType(), shape, order, RustArray.currentWorkspace());
  }

  @Override
  public INDArray create(int[] shape, char order) {
    return create(longs(shape), order);
  }

  @Override
  public INDArray create(int[] shape, DataType type, MemoryWorkspace workspace) {
    return create(type, longs(shape), Nd4j.order(), workspace);
  }

  @Override
  public INDArray createUninitialized(
      DataType type, long[] shape, char order, MemoryWorkspace workspace) {
    return RustArray.allocate(Layout.dense(type, shape, order), false, workspace);
  }

  @Override
  public INDArray createUninitialized(long[] shape, char order) {
    return RustArray.uninitialized(Nd4j.dataType(), shape, order);
  }

  @Override
  public INDArray createUninitialized(int[] shape, char order) {
    return createUninitialized(longs(shape), order);
  }

  @Override
  public INDArray createUninitializedDetached(DataType type, char order, long... shape) {
    return createUninitialized(type, shape, order, null);
  }

  @Override
  public INDArray empty(DataType type) {
    return new RustArray(null, Layout.empty(type));
  }

  @Override
  public INDArray create(List<INDArray> slices, long[] shape, char order) {
    if (slices.isEmpty()
        || slices.stream().mapToLong(INDArray::length).sum() != Layout.lengthOf(shape)) {
      throw new IllegalArgumentException(
          "create: the " + slices.size() + " slices do not fill shape " + Arrays.toString(shape));
    }
    RustArray result = RustArray.uninitialized(slices.get(0).dataType(), shape, 'c');
    long filled = 0;
    for (INDArray slice : slices) {
      result.view(filled, Layout.dense(result.dataType(), slice.shape(), 'c')).assign(slice);
      filled += slice.length();
    }
    return order == 'f' ? result.dup(order) : result;
  }

  @Override
  public INDArray create(List<INDArray> slices, int[] shape, char order) {
    return create(slices, longs(shape), order);
  }

  @Override
  public INDArray create(List<INDArray> slices, long[] shape) {
    return create(slices, shape, Nd4j.order());
  }

  @Override
  public INDArray create(List<INDArray> slices, int[] shape) {
    return create(slices, longs(shape));
  }
}
