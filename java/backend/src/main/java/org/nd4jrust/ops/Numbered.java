package org.nd4jrust.ops;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4jrust.array.Layout;

/**
 * The operands of an op that ND4J calls by number, as {@link Request} has those of a named one.
 * Arrays come from the context if there is one, and otherwise from the op. A missing one is null.
 */
public final class Numbered {
  private Numbered() {}

  /** The first input. */
  public static INDArray x(Op op, OpContext context) {
    return context == null ? op.x() : context.getInputArray(0);
  }

  /** The second input. */
  public static INDArray y(Op op, OpContext context) {
    return context == null ? op.y() : context.getInputArray(1);
  }

  /** The output. */
  public static INDArray z(Op op, OpContext context) {
    return context == null ? op.z() : context.getOutputArray(0);
  }

  /** Leaves a new output where the caller will look for it. */
  public static void setZ(Op op, OpContext context, INDArray z) {
    if (context == null) {
      op.setZ(z);
    } else {
      context.setOutputArray(0, z);
    }
  }

  /** Whether this is the layout of {@code Nd4j.empty}, whose shape alone would make a scalar. */
  public static boolean isShapeless(Layout layout) {
    return layout.rank() == 0 && layout.length == 0;
  }

  /** One of an op's extra arguments, or 0. Each op has only as many as it reads. */
  public static double number(Object[] arguments, int index) {
    boolean given =
        arguments != null && index < arguments.length && arguments[index] instanceof Number;
    return given ? ((Number) arguments[index]).doubleValue() : 0;
  }
}
