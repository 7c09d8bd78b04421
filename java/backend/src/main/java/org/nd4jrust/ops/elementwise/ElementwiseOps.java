package org.nd4jrust.ops.elementwise;

import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Stabilize;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.ArrayCalls;
import org.nd4jrust.array.Formula;
import org.nd4jrust.array.Layout;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.jni.NativeElementwise;
import org.nd4jrust.ops.Numbered;

/** Runs the element-wise op objects. Where a context is given, the arrays come from it instead. */
public final class ElementwiseOps {
  private ElementwiseOps() {}

  /** z = f(x, scalar), or along dimensions, each tensor of x with its own element of y. */
  public static INDArray exec(ScalarOp op, OpContext context) {
    Formula formula = Formulas.of(op.opName());
    INDArray x = decompressed(Numbered.x(op, context));
    INDArray z = output(op, context, x);
    if (op.dimensions() == null) {
      return formula.apply(x, op.scalar(), NativeElementwise.ROW_MAJOR, z);
    }
    long others = ~axes(op, x, op.dimensions().toIntVector()) & Long.MAX_VALUE;
    return formula.apply(x, decompressed(Numbered.y(op, context)), others, z);
  }

  /** Each tensor of z = f(that tensor of x, y). */
  public static INDArray exec(BroadcastOp op, OpContext context) {
    Formula formula = Formulas.of(op.opName());
    INDArray x = decompressed(Numbered.x(op, context));
    int[] dimensions = op.getDimension();
    long spanned = axes(op, x, dimensions);
    INDArray y = RustArray.of(decompressed(Numbered.y(op, context)), op.opName(), "y");
    if (dimensions.length > 1 && dimensions.length == y.rank() && y.rank() < x.rank()) {
      y = inAxisOrder(y, dimensions, x.rank());
    }
    return formula.apply(x, y, spanned, output(op, context, x));
  }

  /** Axis i of y lies along {@code dimensions[i]}, and those may come in any order. */
  private static INDArray inAxisOrder(INDArray y, int[] dimensions, int rank) {
    return y.permute(
        IntStream.range(0, dimensions.length)
            .boxed()
            .sorted(Comparator.comparingInt(i -> Math.floorMod(dimensions[i], rank)))
            .mapToInt(Integer::intValue)
            .toArray());
  }

  /** z = f(x), or f(x, y). */
  public static INDArray exec(TransformOp op, OpContext context) {
    INDArray x = decompressed(Numbered.x(op, context));
    INDArray y = decompressed(Numbered.y(op, context));
    INDArray z = output(op, context, x);
    if (op instanceof Assign) {
      ArrayCalls.assign(y == null ? x : y, z);
      return z;
    }
    op.validateDataTypes(context, false);
    if (Conditionals.exec(op, x, y, z)) {
      return z;
    }
    Object[] constants =
        op instanceof Stabilize ? new Object[] {stabilizeFactor(op)} : op.extraArgs();
    return Formulas.of(op.opName())
        .apply(
            x,
            y == null ? x : y,
            NativeElementwise.ROW_MAJOR,
            z,
            Numbered.number(constants, 0),
            Numbered.number(constants, 1));
  }

  private static INDArray decompressed(INDArray input) {
    if (input != null && input.isCompressed()) {
      Nd4j.getCompressor().decompressi(input);
    }
    return input;
  }

  private static INDArray output(Op op, OpContext context, INDArray x) {
    INDArray z = Numbered.z(op, context);
    if (z == null) {
      Layout layout = RustArray.of(x, op.opName(), "x").layout();
      DataType type = resultType(op, context, x);
      boolean likeX = op instanceof ScalarOp && type != DataType.BOOL;
      z =
          Numbered.isShapeless(layout)
              ? Nd4j.empty(type)
              : RustArray.uninitialized(layout.dense(type, likeX ? layout.order : Nd4j.order()));
      Numbered.setZ(op, context, z);
    }
    return z;
  }

  private static DataType resultType(Op op, OpContext context, INDArray x) {
    if (op instanceof TransformOp) {
      return context == null
          ? ((TransformOp) op).resultType()
          : ((TransformOp) op).resultType(context);
    }
    Op.Type family =
        op instanceof ScalarOp ? ((ScalarOp) op).getOpType() : ((BroadcastOp) op).getOpType();
    return family == Op.Type.SCALAR_BOOL || family == Op.Type.BROADCAST_BOOL
        ? DataType.BOOL
        : x.dataType();
  }

  /** The axes as bits. None, or {@code Integer.MAX_VALUE}, stands for all. */
  private static long axes(Op op, INDArray x, int[] dimensions) {
    Layout layout = RustArray.of(x, op.opName(), "x").layout();
    long all = (1L << layout.rank()) - 1;
    long axes = 0;
    for (int dimension : dimensions) {
      int axis = dimension < 0 ? dimension + layout.rank() : dimension;
      if (axis != Integer.MAX_VALUE && (axis < 0 || axis >= layout.rank())) {
        throw new IllegalArgumentException(
            op.opName() + ": shape " + layout + " has no axis " + dimension);
      }
      axes |= axis == Integer.MAX_VALUE ? all : 1L << axis;
    }
    return axes == 0 ? all : axes;
  }

  /** {@code Stabilize} keeps its factor to itself, and leaves it out of its arguments. */
  private static double stabilizeFactor(Op op) {
    try {
      Field field = Stabilize.class.getDeclaredField("k");
      field.setAccessible(true);
      return field.getDouble(op);
    } catch (ReflectiveOperationException cause) {
      throw new IllegalStateException("stabilize: cannot read the factor", cause);
    }
  }
}
