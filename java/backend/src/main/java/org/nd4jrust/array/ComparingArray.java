package org.nd4jrust.array;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.jni.NativeElementwise;

/** Comparisons, without ND4J's op objects. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class ComparingArray extends ProductArray {
  private static final long serialVersionUID = 1;

  ComparingArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  private INDArray compare(Arithmetic op, INDArray other) {
    Layout layout = layout();
    // ND4J keeps this array's order only if nothing is broadcast.
    char order = layout.hasShapeOf(((RustArray) other).layout()) ? layout.order : Nd4j.order();
    INDArray result = RustArray.uninitialized(layout.dense(DataType.BOOL, order));
    return op.formula.apply(this, other, NativeElementwise.BROADCAST, result);
  }

  @Override
  public INDArray eq(INDArray other) {
    return isPlainPair(other) ? compare(Arithmetic.EQUAL, other) : super.eq(other);
  }

  @Override
  public INDArray neq(INDArray other) {
    return isPlainPair(other) ? compare(Arithmetic.NOT_EQUAL, other) : super.neq(other);
  }

  @Override
  public INDArray lt(INDArray other) {
    return isPlainPair(other) ? compare(Arithmetic.LESS, other) : super.lt(other);
  }

  @Override
  public INDArray gt(INDArray other) {
    return isPlainPair(other) ? compare(Arithmetic.GREATER, other) : super.gt(other);
  }

  @Override
  public INDArray eq(Number value) {
    return holdsNumbers()
        ? Arithmetic.EQUAL.apply(this, value, like(DataType.BOOL))
        : super.eq(value);
  }

  @Override
  public INDArray neq(Number value) {
    return holdsNumbers()
        ? Arithmetic.NOT_EQUAL.apply(this, value, like(DataType.BOOL))
        : super.neq(value);
  }

  @Override
  public INDArray lt(Number value) {
    return holdsNumbers()
        ? Arithmetic.LESS.apply(this, value, like(DataType.BOOL))
        : super.lt(value);
  }

  @Override
  public INDArray gt(Number value) {
    return holdsNumbers()
        ? Arithmetic.GREATER.apply(this, value, like(DataType.BOOL))
        : super.gt(value);
  }

  @Override
  public INDArray lte(Number value) {
    return holdsNumbers()
        ? Arithmetic.LESS_OR_EQUAL.apply(this, value, like(DataType.BOOL))
        : super.lte(value);
  }

  @Override
  public INDArray gte(Number value) {
    return holdsNumbers()
        ? Arithmetic.GREATER_OR_EQUAL.apply(this, value, like(DataType.BOOL))
        : super.gte(value);
  }
}
