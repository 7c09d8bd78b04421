package org.nd4jrust.ops.reduce;

import java.util.Arrays;
import java.util.Map;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.ReduceBoolOp;
import org.nd4j.linalg.api.ops.ReduceLongOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ReduceSameOp;
import org.nd4j.linalg.api.ops.impl.reduce3.BaseReduce3Op;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Conditions.ConditionMode;
import org.nd4jrust.array.Layout;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.ops.Numbered;

/** Runs ND4J's reduce, reduce3, summary statistics and index ops. */
public final class Reductions {
  private Reductions() {}

  /**
   * Runs a {@link ReduceOp} or an {@link IndexAccumulation}, on the arrays of the context if there
   * is one. Where z is missing or is x, a new array takes its place.
   *
   * @return z
   */
  public static INDArray exec(Op op, OpContext context) {
    Reduction reduction = OpClasses.reductionOf(op);
    INDArray x = Numbered.x(op, context);
    INDArray y = Numbered.y(op, context);
    INDArray z = Numbered.z(op, context);
    Layout layout = RustArray.of(x, reduction.label, "x").layout();
    long axes = axes(op, reduction, layout);
    boolean paired = op instanceof BaseReduce3Op;
    boolean allPairs = paired && ((BaseReduce3Op) op).isComplex();

    DataType type = resultType(op, layout.type);
    boolean staysEmpty = axes == Axes.NONE && !allPairs && Numbered.isShapeless(layout);
    Layout expected;
    if (staysEmpty) {
      expected = Layout.dense(type, new long[] {0}, 'c');
    } else if (allPairs) {
      expected = pairs(layout, RustArray.of(y, reduction.label, "y").layout(), axes, type);
    } else {
      expected = Axes.reduced(layout, axes, keepsDims(op), type);
    }
    boolean allocates = z == null || z == x;
    if (allocates) {
      z = staysEmpty ? Nd4j.empty(type) : RustArray.uninitialized(expected);
    } else {
      check(reduction, z, expected, axes == Axes.NONE, isFloating(op));
    }

    if (paired) {
      double tolerance = reduction == Reduction.COUNT_DIFFERENCES ? tolerance(op) : 0;
      reduction.into(x, y, axes, z, allPairs, tolerance);
    } else if (reduction == Reduction.COUNT_MATCHES || op instanceof IndexAccumulation) {
      Object[] condition = condition(op);
      reduction.into(x, axes, z, (int) real(condition[2]), real(condition[0]), real(condition[1]));
    } else {
      reduction.into(x, axes, z, 0, 0, 0);
    }

    if (allocates) {
      Numbered.setZ(op, context, z);
    }
    return z;
  }

  /** The type of a mean, a norm or a distance of elements of this type. */
  public static DataType floatingType(DataType type) {
    return type.isFPType() ? type : Nd4j.defaultFloatingPointType();
  }

  private static long axes(Op op, Reduction reduction, Layout layout) {
    if (op instanceof BaseReduceOp && ((BaseReduceOp) op).isEmptyReduce()) {
      return Axes.NONE;
    }
    INDArray listed =
        op instanceof ReduceOp
            ? ((ReduceOp) op).dimensions()
            : ((IndexAccumulation) op).dimensions();
    int[] dimensions = new int[listed == null ? 0 : Math.toIntExact(listed.length())];
    Arrays.setAll(dimensions, i -> Math.toIntExact(listed.getLong(i)));
    return Axes.of(reduction.label, layout, dimensions);
  }

  private static boolean keepsDims(Op op) {
    return op instanceof ReduceOp
        ? ((ReduceOp) op).isKeepDims()
        : ((IndexAccumulation) op).isKeepDims();
  }

  private static boolean isFloating(Op op) {
    return op instanceof ReduceOp
        && !(op instanceof ReduceSameOp
            || op instanceof ReduceLongOp
            || op instanceof ReduceBoolOp);
  }

  private static DataType resultType(Op op, DataType input) {
    if (isFloating(op)) {
      return floatingType(input);
    } else if (op instanceof ReduceSameOp) {
      return input;
    }
    return op instanceof ReduceBoolOp ? DataType.BOOL : DataType.INT64;
  }

  private static Layout pairs(Layout x, Layout y, long axes, DataType type) {
    long rows = Axes.reduced(x, axes, false, type).length;
    long columns = Axes.reduced(y, axes, false, type).length;
    return Layout.dense(type, new long[] {rows, columns}, Nd4j.order());
  }

  /** SameDiff gives a reduction over no axes an output of the input's type, whatever the op. */
  private static void check(
      Reduction reduction, INDArray z, Layout expected, boolean anyType, boolean anyFloating) {
    DataType type = z.dataType();
    if (!(anyType || type == expected.type || (anyFloating && type.isFPType()))) {
      String wanted = anyFloating ? "a floating type" : expected.type.toString();
      throw new IllegalArgumentException(reduction.label + ": z is " + type + ", not " + wanted);
    }
    if (z.length() != expected.length) {
      throw new ND4JIllegalStateException(
          reduction.label + ": z has shape " + Arrays.toString(z.shape()) + ", not " + expected);
    }
  }

  /** The value, the tolerance and the mode. Some constructors leave them only in private fields. */
  private static Object[] condition(Op op) {
    Object[] arguments = op.extraArgs();
    if (arguments != null && arguments.length >= 3) {
      return arguments;
    }
    Map<String, Object> fields = ((DifferentialFunction) op).propertiesForFunction();
    Object mode = fields.get("mode");
    int number = mode instanceof ConditionMode ? ((ConditionMode) mode).index : 0;
    return new Object[] {fields.get("compare"), fields.get("eps"), number};
  }

  private static double tolerance(Op op) {
    Object[] arguments = op.extraArgs();
    if (arguments != null && arguments.length >= 3) {
      return Math.abs(real(arguments[2]));
    }
    return Math.abs(real(((DifferentialFunction) op).propertiesForFunction().get("eps")));
  }

  private static double real(Object argument) {
    return argument == null ? 0 : ((Number) argument).doubleValue();
  }
}
