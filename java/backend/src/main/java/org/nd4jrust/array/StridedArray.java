package org.nd4jrust.array;

import java.nio.LongBuffer;
import org.nd4j.common.util.ArrayUtil;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.BaseNDArray;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.buffer.Elements;
import org.nd4jrust.buffer.RustBuffer;
import org.nd4jrust.memory.Span;
import org.nd4jrust.memory.SpanBuffer;

/** An array's geometry, its memory, and access to single elements. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
public abstract class StridedArray extends BaseNDArray {
  private static final long serialVersionUID = 1;

  private transient Layout layout;

  /** The layout that {@link #shape()} last copied, with the copies, which callers may write to. */
  private transient Copies copies;

  private static final class Copies {
    final Layout of;
    final long[] shape;
    final long[] strides;

    Copies(Layout layout) {
      of = layout;
      shape = layout.shape.clone();
      strides = layout.strides.clone();
    }
  }

  StridedArray(DataBuffer buffer, Layout layout) {
    this.layout = layout;
    jvmShapeInfo = layout.info;
    data = buffer;
  }

  /** The geometry. It can be replaced, so read it once per operation. */
  public final Layout layout() {
    return layout;
  }

  final void setLayout(Layout replacement) {
    layout = replacement;
    jvmShapeInfo = replacement.info;
  }

  /**
   * The memory from the first element on, for an operation's argument.
   *
   * @throws IllegalStateException if it was closed, or its workspace has ended
   */
  public final Span span(String operation, String argument) {
    DataBuffer buffer = data;
    if (buffer instanceof SpanBuffer) {
      return SpanBuffer.spanOf(buffer, operation, argument);
    }
    return buffer == null
        ? Span.foreign(0, layout.type, 0, null)
        : SpanBuffer.spanOf(plainData(), operation, argument);
  }

  /** The buffer, decompressed in place if need be. */
  final DataBuffer plainData() {
    if (compressed) {
      Nd4j.getCompressor().decompressi(this);
    }
    return data;
  }

  private Span elements() {
    DataBuffer buffer = plainData();
    return buffer instanceof RustBuffer
        ? ((RustBuffer) buffer).uncheckedSpan()
        : span("get", "the array");
  }

  private Copies copies() {
    Copies known = copies;
    if (known == null || known.of != layout) {
      known = new Copies(layout);
      copies = known;
    }
    return known;
  }

  @Override
  public long[] shape() {
    return copies().shape;
  }

  @Override
  public long[] stride() {
    return copies().strides;
  }

  @Override
  public long[] shapeInfoJava() {
    return layout.info.getJavaShapeInformation().clone();
  }

  @Override
  public DataBuffer shapeInfoDataBuffer() {
    return layout.infoBuffer();
  }

  @Override
  public LongBuffer shapeInfo() {
    return shapeInfoDataBuffer().asNioLong();
  }

  @Override
  public LongShapeDescriptor shapeDescriptor() {
    return LongShapeDescriptor.fromShape(
        layout.shape.clone(),
        layout.strides.clone(),
        layout.elementWiseStride,
        layout.order,
        dataType(),
        isEmpty());
  }

  @Override
  public long length() {
    return layout.length;
  }

  @Override
  public boolean isEmpty() {
    return layout.length == 0;
  }

  @Override
  public boolean isScalar() {
    return layout.length == 1 && layout.shape.length <= 2;
  }

  @Override
  public long offset() {
    return data == null ? 0 : data.offset();
  }

  @Override
  public int stride(int dimension) {
    return Math.toIntExact(layout.strides[Indexing.axis(layout, dimension)]);
  }

  @Override
  public int elementWiseStride() {
    return layout.elementWiseStride > Integer.MAX_VALUE ? 0 : (int) layout.elementWiseStride;
  }

  @Override
  public void setOrder(char order) {
    if (data != null) {
      setLayout(Layout.of(layout.type, layout.shape, layout.strides, order));
    }
  }

  @Override
  public void setShapeAndStride(int[] shape, int[] stride) {
    setLayout(
        Layout.of(
            layout.type,
            ArrayUtil.toLongArray(shape),
            ArrayUtil.toLongArray(stride),
            layout.order));
  }

  @Override
  public INDArray permutei(int... axes) {
    setLayout(Reshaping.permuted(layout, axes));
    return this;
  }

  @Override
  public double getDouble(long index) {
    return Elements.getDouble(elements(), Indexing.slot(layout, index));
  }

  @Override
  public double getDouble(long row, long column) {
    return Elements.getDouble(elements(), Indexing.slot(layout, row, column));
  }

  @Override
  public double getDouble(long... indices) {
    return Elements.getDouble(elements(), Indexing.slot(layout, indices));
  }

  @Override
  public double getDouble(int... indices) {
    return getDouble(ArrayUtil.toLongArray(indices));
  }

  @Override
  public long getLong(long index) {
    return Elements.getLong(elements(), Indexing.slot(layout, index));
  }

  @Override
  public long getLong(long... indices) {
    return Elements.getLong(elements(), Indexing.slot(layout, indices));
  }

  @Override
  public int getInt(int... indices) {
    return Elements.getInt(elements(), Indexing.slot(layout, ArrayUtil.toLongArray(indices)));
  }

  @Override
  public Number getNumber(long... indices) {
    if (isR()) {
      return getDouble(indices);
    }
    return getLong(indices);
  }

  @Override
  public INDArray putScalar(long index, double value) {
    return putAt(Indexing.slot(layout, index), value);
  }

  @Override
  public INDArray putScalar(long row, long column, double value) {
    return putAt(Indexing.slot(layout, row, column), value);
  }

  @Override
  public INDArray putScalar(long i, long j, long k, double value) {
    return putScalar(new long[] {i, j, k}, value);
  }

  @Override
  public INDArray putScalar(long i, long j, long k, long l, double value) {
    return putScalar(new long[] {i, j, k, l}, value);
  }

  @Override
  public INDArray putScalar(int[] indices, double value) {
    return putScalar(ArrayUtil.toLongArray(indices), value);
  }

  @Override
  public INDArray putScalar(long[] indices, double value) {
    return indices.length == 1
        ? putScalar(indices[0], value)
        : putAt(Indexing.slot(layout, indices), value);
  }

  private INDArray putAt(long slot, double value) {
    Span target = elements();
    if (target.type == DataType.BOOL && value != 0 && value != 1) {
      throw new IllegalArgumentException("putScalar: a BOOL array takes 0 or 1, not " + value);
    }
    Elements.put(target, slot, value);
    return this;
  }
}
