package org.nd4jrust.array;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.jni.NativeElementwise;

/**
 * Arithmetic without ND4J's op objects. Anything unusual, bad arguments included, is left to the
 * inherited methods, which reach the same kernels.
 */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class ArithmeticArray extends TextArray {
  private static final long serialVersionUID = 1;

  ArithmeticArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  final boolean holdsNumbers() {
    Layout layout = layout();
    return layout.length > 0 && layout.isNumerical;
  }

  final boolean isPlain() {
    return holdsNumbers() && !compressed && Shortcuts.allowed();
  }

  /** Whether the result of an op with {@code other} has this array's shape. */
  final boolean isPlainPair(INDArray other) {
    return isPlain()
        && other instanceof RustArray
        && layout().absorbs(((RustArray) other).layout());
  }

  private boolean isPlainCall(INDArray other, INDArray result) {
    return isPlainPair(other)
        && (result == this
            || result instanceof RustArray && layout().hasShapeOf(((RustArray) result).layout()));
  }

  private boolean isPlainVector(INDArray vector, int axis) {
    if (!isPlain() || layout().rank() != 2 || !(vector instanceof RustArray)) {
      return false;
    }
    Layout other = ((RustArray) vector).layout();
    return other.length == layout().size(axis)
        && (other.rank() == 1 || other.rank() == 2 && other.size(axis) == other.length);
  }

  /** A new array of this shape and order. */
  final RustArray like(DataType type) {
    return RustArray.uninitialized(layout().dense(type, ordering()));
  }

  private RustArray likeDup() {
    return RustArray.uninitialized(layout().dense(dataType(), Nd4j.order()));
  }

  private INDArray fresh(Arithmetic op, INDArray other) {
    return into(op, other, like(Shape.pickPairwiseDataType(dataType(), other.dataType())));
  }

  private INDArray into(Arithmetic op, INDArray other, INDArray result) {
    return op.formula.apply(this, other, NativeElementwise.BROADCAST, result);
  }

  private INDArray along(Arithmetic op, INDArray vector, int axis, INDArray result) {
    return op.formula.apply(this, vector, 1L << axis, result);
  }

  private INDArray fresh(Arithmetic op, Number value) {
    validateNumericalArray(op.formula.name, false);
    DataType type = plainData().dataType();
    // ND4J widens an integer array for a floating number, except in sub, where 3 - 0.5 is an
    // integer.
    boolean keepsType =
        type.isFPType() || op == Arithmetic.SUBTRACT && value.doubleValue() % 1 == 0;
    return op.apply(this, value, like(keepsType ? type : Shape.pickPairwiseDataType(type, value)));
  }

  /** Never inherited: ND4J would turn a NaN into 1e-5, and 0.5 into 0 beside integers. */
  private INDArray into(Arithmetic op, Number value, INDArray result) {
    validateNumericalArray(op.formula.name, false);
    return op.apply(this, value, result == null ? like(dataType()) : result);
  }

  @Override
  protected INDArray doRowWise(INDArray row, char operation) {
    INDArray result = tryAlong(Arithmetic.lettered(operation), row, 1);
    return result != null ? result : super.doRowWise(row, operation);
  }

  @Override
  protected INDArray doColumnWise(INDArray column, char operation) {
    INDArray result = tryAlong(Arithmetic.lettered(operation), column, 0);
    return result != null ? result : super.doColumnWise(column, operation);
  }

  private INDArray tryAlong(Arithmetic op, INDArray vector, int axis) {
    if (op != null && isPlainVector(vector, axis)) {
      return along(op, vector, axis, this);
    }
    // For a scalar, ND4J would exchange the operands and write the result into the vector.
    return op != null && isScalar() && vector != null && vector.length() > 1
        ? into(op, vector, vector.ulike())
        : null;
  }

  @Override
  public INDArray neg() {
    return isPlain() ? negate(like(dataType())) : super.neg();
  }

  @Override
  public INDArray negi() {
    return isPlain() ? negate(this) : super.negi();
  }

  private INDArray negate(INDArray result) {
    return Arithmetic.NEGATION.apply(this, this, NativeElementwise.BROADCAST, result);
  }

  @Override
  public INDArray add(INDArray other) {
    return isPlainPair(other) ? fresh(Arithmetic.ADD, other) : super.add(other);
  }

  @Override
  public INDArray addi(INDArray other, INDArray result) {
    return isPlainCall(other, result)
        ? into(Arithmetic.ADD, other, result)
        : super.addi(other, result);
  }

  @Override
  public INDArray add(Number value) {
    return fresh(Arithmetic.ADD, value);
  }

  @Override
  public INDArray addi(Number value, INDArray result) {
    return into(Arithmetic.ADD, value, result);
  }

  @Override
  public INDArray addRowVector(INDArray row) {
    return isPlainVector(row, 1)
        ? along(Arithmetic.ADD, row, 1, likeDup())
        : super.addRowVector(row);
  }

  @Override
  public INDArray addColumnVector(INDArray column) {
    return isPlainVector(column, 0)
        ? along(Arithmetic.ADD, column, 0, likeDup())
        : super.addColumnVector(column);
  }

  @Override
  public INDArray sub(INDArray other) {
    return isPlainPair(other) ? fresh(Arithmetic.SUBTRACT, other) : super.sub(other);
  }

  @Override
  public INDArray subi(INDArray other, INDArray result) {
    return isPlainCall(other, result)
        ? into(Arithmetic.SUBTRACT, other, result)
        : super.subi(other, result);
  }

  @Override
  public INDArray sub(Number value) {
    return fresh(Arithmetic.SUBTRACT, value);
  }

  @Override
  public INDArray subi(Number value, INDArray result) {
    return into(Arithmetic.SUBTRACT, value, result);
  }

  @Override
  public INDArray subRowVector(INDArray row) {
    return isPlainVector(row, 1)
        ? along(Arithmetic.SUBTRACT, row, 1, likeDup())
        : super.subRowVector(row);
  }

  @Override
  public INDArray subColumnVector(INDArray column) {
    return isPlainVector(column, 0)
        ? along(Arithmetic.SUBTRACT, column, 0, likeDup())
        : super.subColumnVector(column);
  }

  @Override
  public INDArray mul(INDArray other) {
    return isPlainPair(other) ? fresh(Arithmetic.MULTIPLY, other) : super.mul(other);
  }

  @Override
  public INDArray muli(INDArray other, INDArray result) {
    return isPlainCall(other, result)
        ? into(Arithmetic.MULTIPLY, other, result)
        : super.muli(other, result);
  }

  @Override
  public INDArray mul(Number value) {
    return fresh(Arithmetic.MULTIPLY, value);
  }

  @Override
  public INDArray muli(Number value, INDArray result) {
    return into(Arithmetic.MULTIPLY, value, result);
  }

  @Override
  public INDArray mulRowVector(INDArray row) {
    return isPlainVector(row, 1)
        ? along(Arithmetic.MULTIPLY, row, 1, likeDup())
        : super.mulRowVector(row);
  }

  @Override
  public INDArray mulColumnVector(INDArray column) {
    return isPlainVector(column, 0)
        ? along(Arithmetic.MULTIPLY, column, 0, likeDup())
        : super.mulColumnVector(column);
  }

  @Override
  public INDArray div(INDArray other) {
    return isPlainPair(other) ? fresh(Arithmetic.DIVIDE, other) : super.div(other);
  }

  @Override
  public INDArray divi(INDArray other, INDArray result) {
    return isPlainCall(other, result)
        ? into(Arithmetic.DIVIDE, other, result)
        : super.divi(other, result);
  }

  @Override
  public INDArray div(Number value) {
    return fresh(Arithmetic.DIVIDE, value);
  }

  @Override
  public INDArray divi(Number value, INDArray result) {
    return into(Arithmetic.DIVIDE, value, result);
  }

  @Override
  public INDArray divRowVector(INDArray row) {
    return isPlainVector(row, 1)
        ? along(Arithmetic.DIVIDE, row, 1, likeDup())
        : super.divRowVector(row);
  }

  @Override
  public INDArray divColumnVector(INDArray column) {
    return isPlainVector(column, 0)
        ? along(Arithmetic.DIVIDE, column, 0, likeDup())
        : super.divColumnVector(column);
  }

  @Override
  public INDArray rsub(INDArray other) {
    return isPlainPair(other) ? fresh(Arithmetic.SUBTRACT_FROM, other) : super.rsub(other);
  }

  @Override
  public INDArray rsubi(INDArray other, INDArray result) {
    return isPlainCall(other, result)
        ? into(Arithmetic.SUBTRACT_FROM, other, result)
        : super.rsubi(other, result);
  }

  @Override
  public INDArray rsub(Number value) {
    return fresh(Arithmetic.SUBTRACT_FROM, value);
  }

  @Override
  public INDArray rsubi(Number value, INDArray result) {
    return into(Arithmetic.SUBTRACT_FROM, value, result);
  }

  @Override
  public INDArray rsubRowVector(INDArray row) {
    return isPlainVector(row, 1)
        ? along(Arithmetic.SUBTRACT_FROM, row, 1, likeDup())
        : super.rsubRowVector(row);
  }

  @Override
  public INDArray rsubColumnVector(INDArray column) {
    return isPlainVector(column, 0)
        ? along(Arithmetic.SUBTRACT_FROM, column, 0, likeDup())
        : super.rsubColumnVector(column);
  }

  @Override
  public INDArray rdiv(INDArray other) {
    return isPlainPair(other) ? fresh(Arithmetic.DIVIDE_INTO, other) : super.rdiv(other);
  }

  @Override
  public INDArray rdivi(INDArray other, INDArray result) {
    return isPlainCall(other, result)
        ? into(Arithmetic.DIVIDE_INTO, other, result)
        : super.rdivi(other, result);
  }

  @Override
  public INDArray rdiv(Number value) {
    return fresh(Arithmetic.DIVIDE_INTO, value);
  }

  @Override
  public INDArray rdivi(Number value, INDArray result) {
    return into(Arithmetic.DIVIDE_INTO, value, result);
  }

  @Override
  public INDArray rdivRowVector(INDArray row) {
    return isPlainVector(row, 1)
        ? along(Arithmetic.DIVIDE_INTO, row, 1, likeDup())
        : super.rdivRowVector(row);
  }

  @Override
  public INDArray rdivColumnVector(INDArray column) {
    return isPlainVector(column, 0)
        ? along(Arithmetic.DIVIDE_INTO, column, 0, likeDup())
        : super.rdivColumnVector(column);
  }
}
