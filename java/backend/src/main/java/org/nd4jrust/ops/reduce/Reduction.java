package org.nd4jrust.ops.reduce;

import java.lang.ref.Reference;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.array.Layout;
import org.nd4jrust.array.Operand;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.jni.NativeReduce;
import org.nd4jrust.memory.Residence;
import org.nd4jrust.memory.Span;

/** The rows of the native table of reductions, in its order, and the calls that run them. */
public enum Reduction {
  SUM("sum"),
  PRODUCT("prod"),
  MAX("max"),
  MIN("min"),
  MAX_MAGNITUDE("amax"),
  MIN_MAGNITUDE("amin"),
  NORM1("norm1"),
  NORM2("norm2"),
  SQUARED_NORM("squaredNorm"),
  MEAN("mean"),
  MEAN_MAGNITUDE("amean"),
  VARIANCE("var"),
  SAMPLE_VARIANCE("var"),
  DEVIATION("std"),
  SAMPLE_DEVIATION("std"),
  ENTROPY("entropy"),
  SHANNON_ENTROPY("shannonEntropy"),
  LOG_ENTROPY("logEntropy"),
  LOG_SUM_EXP("logSumExp"),
  COUNT_NON_ZERO("countNonZero"),
  COUNT_ZERO("countZero"),
  COUNT_MATCHES("matchCondition"),
  ANY("any"),
  ALL("all"),
  HAS_NAN("hasNaN"),
  HAS_INFINITY("hasInf"),
  ARG_MAX("argMax"),
  ARG_MIN("argMin"),
  ARG_MAX_MAGNITUDE("argAmax"),
  ARG_MIN_MAGNITUDE("argAmin"),
  FIRST_MATCH("firstIndex"),
  LAST_MATCH("lastIndex"),
  DOT("dot"),
  MANHATTAN("distance1"),
  EUCLIDEAN("distance2"),
  SQUARED_DISTANCE("squaredDistance"),
  COSINE_SIMILARITY("cosineSimilarity"),
  COSINE_DISTANCE("cosineDistance"),
  JACCARD("jaccardDistance"),
  HAMMING("hammingDistance"),
  COUNT_DIFFERENCES("equalsWithEps");

  /** Its name in messages. */
  public final String label;

  Reduction(String label) {
    this.label = label;
  }

  /** Reduces an array into a new one. */
  public INDArray of(INDArray array, int[] dimensions, boolean keepDims, DataType type) {
    Operand x = new Operand(array, label, "the array");
    long axes = Axes.of(label, x.layout, dimensions);
    Layout reduced = Axes.reduced(x.layout, axes, keepDims, type);
    RustArray result = RustArray.uninitialized(reduced);
    if (reduced.step != 1) {
      into(array, axes, result, 0, 0, 0);
      return result;
    }
    Span z = result.span(label, "the result");
    NativeReduce.intoNew(
        ordinal(),
        axes,
        x.span.address,
        x.span.length,
        x.span.code,
        x.layout.address,
        z.address,
        reduced.length,
        z.code);
    x.release();
    Reference.reachabilityFence(z);
    return result;
  }

  /** The result for all of an array, rounded to {@code type}. */
  public double number(INDArray array, DataType type) {
    Operand x = new Operand(array, label, "the array");
    if (!isDense(x, type)) {
      return of(array, null, false, type).getDouble(0);
    }
    double result =
        NativeReduce.number(
            ordinal(), x.span.code, x.layout.length, x.span.address, x.span.address);
    x.release();
    return result;
  }

  /** The result for all of two arrays, rounded to {@code type}. */
  public double number(INDArray left, INDArray right, DataType type) {
    Operand x = new Operand(left, label, "the array");
    Operand y = new Operand(right, label, "the other array");
    boolean aligned =
        x.layout == y.layout
            || (x.layout.length == y.layout.length && x.layout.step == 1 && y.layout.step == 1);
    if (!(aligned && isDense(x, type) && isDense(y, type))) {
      INDArray result = RustArray.uninitialized(Axes.reduced(x.layout, Axes.ALL, false, type));
      into(left, right, Axes.ALL, result, false, 0);
      return result.getDouble(0);
    }
    double result =
        NativeReduce.number(
            ordinal(), x.span.code, x.layout.length, x.span.address, y.span.address);
    x.release();
    y.release();
    return result;
  }

  /**
   * Whether the elements are of one floating type, and fill the start of their span on the host.
   */
  private static boolean isDense(Operand x, DataType type) {
    long length = x.layout.length;
    return !Residence.ON_GPU
        && x.span.type == type
        && type.isFPType()
        && x.layout.step == 1
        && length > 0
        && length <= x.span.length;
  }

  void into(INDArray array, long axes, INDArray result, int mode, double value, double tolerance) {
    Operand x = new Operand(array, label, "x");
    Operand z = new Operand(result, label, "z");
    NativeReduce.single(
        ordinal(),
        axes,
        x.span.address,
        x.span.length,
        x.span.code,
        x.layout.address,
        z.span.address,
        z.span.length,
        z.span.code,
        z.layout.address,
        mode,
        value,
        tolerance);
    x.release();
    z.release();
  }

  void into(
      INDArray left,
      INDArray right,
      long axes,
      INDArray result,
      boolean allPairs,
      double tolerance) {
    Operand x = new Operand(left, label, "x");
    Operand y = new Operand(right, label, "y");
    Operand z = new Operand(result, label, "z");
    NativeReduce.pair(
        ordinal(),
        axes,
        x.span.address,
        x.span.length,
        x.span.code,
        x.layout.address,
        y.span.address,
        y.span.length,
        y.span.code,
        y.layout.address,
        z.span.address,
        z.span.length,
        z.span.code,
        z.layout.address,
        allPairs,
        tolerance);
    x.release();
    y.release();
    z.release();
  }
}
