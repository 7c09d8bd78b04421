package org.nd4jrust.array;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.bool.MatchConditionTransform;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.indexing.SpecifiedIndex;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4jrust.memory.Span;

/** Methods whose inherited bodies always throw, do nothing, or give wrong values. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class MendedArray extends StridedArray {
  private static final long serialVersionUID = 1;

  MendedArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  /** ND4J's own takes the order's letter for a size. */
  @Override
  public INDArray ravel(char order) {
    boolean dense = layout().order == order && layout().elementWiseStride == 1;
    return (dense ? this : dup(order)).reshape(order, new long[] {length()});
  }

  /** ND4J's own makes a scalar of {@code Nd4j.empty}. */
  @Override
  public INDArray like() {
    return isEmpty() && rank() == 0 ? Nd4j.empty(dataType()) : super.like();
  }

  /** ND4J's own lays a vector of rank 1 along the rows, unless both operands are dense. */
  @Override
  protected INDArray doColumnWise(INDArray column, char operation) {
    boolean flat = rank() == 2 && !isScalar() && column.rank() == 1;
    return super.doColumnWise(flat ? column.reshape(column.length(), 1) : column, operation);
  }

  /** ND4J's own ignores the index if there is one row. */
  @Override
  public INDArray putRow(long row, INDArray values) {
    if (rank() == 2) {
      Indexing.position(layout(), 0, row);
    }
    return super.putRow(row, values);
  }

  @Override
  public INDArray putColumn(int column, INDArray values) {
    if (rank() == 2) {
      Indexing.position(layout(), 1, column);
    }
    return super.putColumn(column, values);
  }

  /** ND4J's own passes single elements through {@code double}. */
  @Override
  public INDArray get(INDArray indices) {
    if (isS() || indices.rank() > 2 || indices.isEmpty()) {
      return super.get(indices);
    }
    Layout layout = layout();
    if (rank() == 1 && indices.rank() <= 1) {
      return pick(indices.length(), i -> Indexing.slot(layout, indices.getLong(i)));
    }
    if (rank() > 1 && indices.rank() == 2 && indices.size(0) == rank()) {
      return pick(indices.size(1), i -> Indexing.slot(layout, indices.getColumn(i).toLongVector()));
    }
    return super.get(indices);
  }

  private INDArray pick(long count, LongUnaryOperator slots) {
    Span source = span("get", "the array");
    RustArray result = RustArray.uninitialized(source.type, new long[] {count}, 'c');
    Span target = result.span("get", "the result");
    for (long i = 0; i < count; i++) {
      target.putBits(i, source.getBits(slots.applyAsLong(i)));
    }
    return result;
  }

  /** ND4J's own does nothing when one row of indices names slices. */
  @Override
  public INDArray put(INDArray indices, INDArray values) {
    if (rank() < 2 || !indices.isRowVectorOrScalar()) {
      return super.put(indices, values);
    }
    // Every index is checked before the first write.
    INDArray[] slices =
        Arrays.stream(indices.toLongVector()).mapToObj(this::slice).toArray(INDArray[]::new);
    INDArray first = slices[0].assign(values);
    Arrays.stream(slices).skip(1).forEach(slice -> slice.assign(first));
    return this;
  }

  /** ND4J's own fills a copy when an index lists positions. */
  @Override
  public INDArray put(INDArrayIndex[] indices, Number value) {
    // This also checks every listed position before the first write.
    INDArray selected = get(indices);
    for (int k = 0; k < indices.length; k++) {
      if (indices[k] instanceof SpecifiedIndex) {
        INDArrayIndex[] narrowed = indices.clone();
        for (long position : ((SpecifiedIndex) indices[k]).getIndexes()) {
          narrowed[k] = NDArrayIndex.point(position);
          put(narrowed, value);
        }
        return this;
      }
    }
    selected.assign(value);
    return this;
  }

  /** ND4J's own writes the mask into {@code comparand}, and so takes only a BOOL one. */
  @Override
  public INDArray putWhere(INDArray comparand, INDArray values, Condition condition) {
    return comparand.isB()
        ? super.putWhere(comparand, values, condition)
        : putWhereWithMask(match(comparand, condition), values);
  }

  @Override
  public INDArray putWhere(Number comparand, INDArray values, Condition condition) {
    return putWhereWithMask(match(comparand, condition), values);
  }

  @Override
  public INDArray putWhere(Number comparand, Number value, Condition condition) {
    return putWhereWithMask(match(comparand, condition), value);
  }

  /** ND4J's own ignores the number. An integer type might not hold it. */
  @Override
  public INDArray match(Number comparand, Condition condition) {
    INDArray x = isR() ? this : castTo(DataType.DOUBLE);
    INDArray mask = RustArray.uninitialized(DataType.BOOL, shape(), Nd4j.order());
    return Nd4j.exec(
        new MatchConditionTransform(x, Nd4j.scalar(x.dataType(), comparand), mask, condition));
  }

  /** Tensors are sorted into row-major order, but read back in the order of the array. */
  @Override
  public INDArray percentile(Number percent, int... dimensions) {
    return ordering() == 'c'
        ? super.percentile(percent, dimensions)
        : dup('c').percentile(percent, dimensions);
  }

  /** ND4J's own gives the least element for every percentage below 1. */
  @Override
  protected double getPercentile(Number percent, INDArray sorted) {
    long last = sorted.length() - 1;
    double place = Math.max(0, Math.min(last, percent.doubleValue() / 100 * (last + 2) - 1));
    long below = (long) place;
    double lower = sorted.getDouble(below);
    return place == below ? lower : lower + (place - below) * (sorted.getDouble(below + 1) - lower);
  }
}
