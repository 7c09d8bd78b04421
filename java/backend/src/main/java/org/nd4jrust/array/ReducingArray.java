package org.nd4jrust.array;

import static org.nd4jrust.ops.reduce.Reduction.ALL;
import static org.nd4jrust.ops.reduce.Reduction.ANY;
import static org.nd4jrust.ops.reduce.Reduction.ARG_MAX;
import static org.nd4jrust.ops.reduce.Reduction.DEVIATION;
import static org.nd4jrust.ops.reduce.Reduction.EUCLIDEAN;
import static org.nd4jrust.ops.reduce.Reduction.MANHATTAN;
import static org.nd4jrust.ops.reduce.Reduction.MAX;
import static org.nd4jrust.ops.reduce.Reduction.MAX_MAGNITUDE;
import static org.nd4jrust.ops.reduce.Reduction.MEAN;
import static org.nd4jrust.ops.reduce.Reduction.MEAN_MAGNITUDE;
import static org.nd4jrust.ops.reduce.Reduction.MIN;
import static org.nd4jrust.ops.reduce.Reduction.MIN_MAGNITUDE;
import static org.nd4jrust.ops.reduce.Reduction.NORM1;
import static org.nd4jrust.ops.reduce.Reduction.NORM2;
import static org.nd4jrust.ops.reduce.Reduction.PRODUCT;
import static org.nd4jrust.ops.reduce.Reduction.SAMPLE_DEVIATION;
import static org.nd4jrust.ops.reduce.Reduction.SAMPLE_VARIANCE;
import static org.nd4jrust.ops.reduce.Reduction.SQUARED_DISTANCE;
import static org.nd4jrust.ops.reduce.Reduction.SUM;
import static org.nd4jrust.ops.reduce.Reduction.VARIANCE;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.reduce.floating.AMean;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.ops.custom.Call;
import org.nd4jrust.ops.custom.NamedOp;
import org.nd4jrust.ops.reduce.Axes;
import org.nd4jrust.ops.reduce.Reduction;
import org.nd4jrust.ops.reduce.Reductions;

/** Reductions and distances, without ND4J's op objects. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class ReducingArray extends ArithmeticArray {
  private static final long serialVersionUID = 1;

  ReducingArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  /** Empty arrays and those that hold no numbers go the inherited way, which has rules for them. */
  private boolean takesShortcut() {
    Layout layout = layout();
    return Shortcuts.allowed()
        && layout.length > 0
        && layout.type != DataType.BOOL
        && layout.type != DataType.UTF8;
  }

  private boolean hasFloatingShortcut() {
    return takesShortcut() && layout().type.isFPType();
  }

  /** Whether a result may be an integer that no {@code double} holds. */
  private boolean isWide() {
    return layout().type == DataType.INT64 && !isScalar();
  }

  /** ND4J gives a {@code Double}, which we do too unless that would round. */
  private static Number exactly(INDArray scalar) {
    long value = scalar.getLong(0);
    return Math.abs((double) value) < 0x1p53 ? (Number) (double) value : (Number) value;
  }

  private DataType floatingType() {
    return Reductions.floatingType(layout().type);
  }

  private Number number(Reduction reduction) {
    return reduction.number(this, layout().type);
  }

  private INDArray same(Reduction reduction, boolean keepDims, int[] dimensions) {
    return reduction.of(this, dimensions, keepDims, layout().type);
  }

  private INDArray floating(Reduction reduction, boolean keepDims, int[] dimensions) {
    return reduction.of(this, dimensions, keepDims, floatingType());
  }

  @Override
  public INDArray sum(boolean keepDims, int... dimensions) {
    return takesShortcut() ? same(SUM, keepDims, dimensions) : super.sum(keepDims, dimensions);
  }

  @Override
  public INDArray sum(int... dimensions) {
    return takesShortcut() ? same(SUM, false, dimensions) : super.sum(dimensions);
  }

  @Override
  public INDArray prod(boolean keepDims, int... dimensions) {
    return takesShortcut() ? same(PRODUCT, keepDims, dimensions) : super.prod(keepDims, dimensions);
  }

  @Override
  public INDArray max(boolean keepDims, int... dimensions) {
    return takesShortcut() ? same(MAX, keepDims, dimensions) : super.max(keepDims, dimensions);
  }

  @Override
  public INDArray min(boolean keepDims, int... dimensions) {
    return takesShortcut() ? same(MIN, keepDims, dimensions) : super.min(keepDims, dimensions);
  }

  @Override
  public INDArray amax(int... dimensions) {
    return takesShortcut() ? same(MAX_MAGNITUDE, false, dimensions) : super.amax(dimensions);
  }

  @Override
  public INDArray amin(int... dimensions) {
    return takesShortcut() ? same(MIN_MAGNITUDE, false, dimensions) : super.amin(dimensions);
  }

  @Override
  public INDArray mean(boolean keepDims, int... dimensions) {
    return takesShortcut()
        ? floating(MEAN, keepDims, dimensions)
        : super.mean(keepDims, dimensions);
  }

  @Override
  public INDArray norm1(boolean keepDims, int... dimensions) {
    return takesShortcut()
        ? floating(NORM1, keepDims, dimensions)
        : super.norm1(keepDims, dimensions);
  }

  @Override
  public INDArray norm2(boolean keepDims, int... dimensions) {
    return takesShortcut()
        ? floating(NORM2, keepDims, dimensions)
        : super.norm2(keepDims, dimensions);
  }

  @Override
  public INDArray normmax(boolean keepDims, int... dimensions) {
    return takesShortcut()
        ? floating(MAX_MAGNITUDE, keepDims, dimensions)
        : super.normmax(keepDims, dimensions);
  }

  /** The inherited method picks a constructor that loses the dimensions. */
  @Override
  public INDArray amean(int... dimensions) {
    validateNumericalArray("amean", false);
    return Shortcuts.allowed()
        ? floating(MEAN_MAGNITUDE, false, dimensions)
        : Nd4j.exec(new AMean(this, null, null, dimensions));
  }

  @Override
  public INDArray var(int... dimensions) {
    return var(true, dimensions);
  }

  @Override
  public INDArray var(boolean biasCorrected, int... dimensions) {
    return takesShortcut()
        ? floating(biasCorrected ? SAMPLE_VARIANCE : VARIANCE, false, dimensions)
        : super.var(biasCorrected, dimensions);
  }

  @Override
  public INDArray std(boolean biasCorrected, boolean keepDims, int... dimensions) {
    return takesShortcut()
        ? floating(biasCorrected ? SAMPLE_DEVIATION : DEVIATION, keepDims, dimensions)
        : super.std(biasCorrected, keepDims, dimensions);
  }

  @Override
  public INDArray argMax(int... dimensions) {
    if (isEmpty() && Axes.haveNoElements("argMax", layout(), dimensions)) {
      throw new ND4JIllegalStateException(
          "argMax: a reduced axis of shape " + layout() + " is empty");
    }
    return takesShortcut()
        ? ARG_MAX.of(this, dimensions, false, DataType.INT64)
        : super.argMax(dimensions);
  }

  @Override
  public Number sumNumber() {
    if (hasFloatingShortcut()) {
      return number(SUM);
    }
    return isWide() ? exactly(sum()) : super.sumNumber();
  }

  @Override
  public Number prodNumber() {
    if (hasFloatingShortcut()) {
      return number(PRODUCT);
    }
    return isWide() ? exactly(prod()) : super.prodNumber();
  }

  @Override
  public Number maxNumber() {
    if (hasFloatingShortcut()) {
      return number(MAX);
    }
    return isWide() ? exactly(max()) : super.maxNumber();
  }

  @Override
  public Number minNumber() {
    if (hasFloatingShortcut()) {
      return number(MIN);
    }
    return isWide() ? exactly(min()) : super.minNumber();
  }

  @Override
  public Number amaxNumber() {
    if (hasFloatingShortcut()) {
      return number(MAX_MAGNITUDE);
    }
    return isWide() ? exactly(amax()) : super.amaxNumber();
  }

  @Override
  public Number aminNumber() {
    if (hasFloatingShortcut()) {
      return number(MIN_MAGNITUDE);
    }
    return isWide() ? exactly(amin()) : super.aminNumber();
  }

  @Override
  public Number meanNumber() {
    return hasFloatingShortcut() ? number(MEAN) : super.meanNumber();
  }

  @Override
  public Number ameanNumber() {
    return hasFloatingShortcut() ? number(MEAN_MAGNITUDE) : super.ameanNumber();
  }

  @Override
  public Number norm1Number() {
    return hasFloatingShortcut() ? number(NORM1) : super.norm1Number();
  }

  @Override
  public Number norm2Number() {
    return hasFloatingShortcut() ? number(NORM2) : super.norm2Number();
  }

  @Override
  public Number normmaxNumber() {
    return hasFloatingShortcut() ? number(MAX_MAGNITUDE) : super.normmaxNumber();
  }

  @Override
  public Number varNumber() {
    return hasFloatingShortcut() ? number(SAMPLE_VARIANCE) : super.varNumber();
  }

  @Override
  public Number stdNumber() {
    return hasFloatingShortcut() ? number(SAMPLE_DEVIATION) : super.stdNumber();
  }

  @Override
  public Number stdNumber(boolean biasCorrected) {
    return hasFloatingShortcut()
        ? number(biasCorrected ? SAMPLE_DEVIATION : DEVIATION)
        : super.stdNumber(biasCorrected);
  }

  @Override
  public double distance1(INDArray other) {
    return takesShortcut() ? MANHATTAN.number(this, other, floatingType()) : super.distance1(other);
  }

  @Override
  public double distance2(INDArray other) {
    return takesShortcut() ? EUCLIDEAN.number(this, other, floatingType()) : super.distance2(other);
  }

  @Override
  public double squaredDistance(INDArray other) {
    return takesShortcut()
        ? SQUARED_DISTANCE.number(this, other, floatingType())
        : super.squaredDistance(other);
  }

  @Override
  public boolean any() {
    return Shortcuts.allowed()
        ? ANY.of(this, null, false, DataType.BOOL).getLong(0) != 0
        : super.any();
  }

  @Override
  public boolean all() {
    return Shortcuts.allowed()
        ? ALL.of(this, null, false, DataType.BOOL).getLong(0) != 0
        : super.all();
  }

  /** As in ND4J, a vector is summed along its length whatever the dimension. */
  @Override
  public INDArray cumsumi(int dimension) {
    validateNumericalArray("cumsumi", true);
    if (isScalar() || isEmpty()) {
      return this;
    }
    boolean flattens = dimension == Integer.MAX_VALUE && !isVector();
    INDArray totals = flattens ? ravel() : this;
    try (Call call = NamedOp.of("cumsum").call()) {
      call.input(totals).output(totals).integer(0).integer(0);
      call.integer(isVector() ? Integer.MAX_VALUE : dimension).run();
    }
    return totals;
  }
}
