package org.nd4jrust.ops.elementwise;

import static org.nd4jrust.ops.Numbered.number;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.impl.transforms.bool.MatchConditionTransform;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndReplace;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.Operand;
import org.nd4jrust.jni.NativeElementwise;
import org.nd4jrust.jni.NativeElementwise.Conditional;

/** The transforms that apply one of ND4J's conditions. */
final class Conditionals {
  private Conditionals() {}

  /** Runs the op if it is one of these, and says whether it was. */
  static boolean exec(Op op, INDArray x, INDArray y, INDArray z) {
    if (op instanceof MatchConditionTransform) {
      call(op, y == null ? Conditional.MARK : Conditional.MARK_AGAINST_Y, x, y == null ? x : y, z);
    } else if (op instanceof CompareAndReplace) {
      call(op, Conditional.REPLACE_IF_X, x, y, z);
    } else if (op instanceof CompareAndSet && y != null) {
      // The two classes share a number, so a graph that was saved or copied has this for the other.
      boolean inGraph = ((CompareAndSet) op).getSameDiff() != null;
      call(op, inGraph ? Conditional.REPLACE_IF_X : Conditional.REPLACE_IF_Y, x, y, z);
    } else if (op instanceof CompareAndSet) {
      call(
          op,
          Conditional.REPLACE_IF_X,
          x,
          Nd4j.scalar(DataType.DOUBLE, number(op.extraArgs(), 1)),
          z);
    } else {
      return false;
    }
    return true;
  }

  /** Each op's arguments begin with the value, and end with the tolerance and the mode. */
  private static void call(
      Op op, Conditional kind, INDArray first, INDArray second, INDArray result) {
    Object[] arguments = op.extraArgs();
    if (arguments == null || arguments.length < 3) {
      throw new IllegalArgumentException(op.opName() + ": there is no condition");
    }
    Operand x = new Operand(first, op.opName(), "x");
    Operand y = new Operand(second, op.opName(), "y");
    Operand z = new Operand(result, op.opName(), "z");
    NativeElementwise.conditional(
        kind.ordinal(),
        (int) number(arguments, arguments.length - 1),
        number(arguments, 0),
        number(arguments, arguments.length - 2),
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
        z.layout.address);
    x.release();
    y.release();
    z.release();
  }
}
