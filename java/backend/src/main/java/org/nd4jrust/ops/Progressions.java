package org.nd4jrust.ops;

import java.util.List;
import java.util.Map;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.random.impl.Linspace;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.util.HashUtil;
import org.nd4jrust.array.ArrayCalls;

/** The ops behind {@code Nd4j.arange} and {@code Nd4j.linspace}. */
final class Progressions {
  static final Map<String, CustomOpDescriptor> DESCRIPTORS =
      Map.of("range", descriptor("range"), "lin_space", descriptor("lin_space"));

  private Progressions() {}

  /** Their three numbers may come as inputs or as arguments, so no count is fixed. */
  private static CustomOpDescriptor descriptor(String name) {
    return new CustomOpDescriptor(HashUtil.getLongHash(name), -2, 1, false, -2, -2);
  }

  static void run(Linspace op) {
    Object[] fromToStep = op.extraArgs();
    double from = (double) fromToStep[0];
    double step = (double) fromToStep[2];
    if (step == 0) {
      ArrayCalls.linspace(from, (double) fromToStep[1], op.z());
    } else {
      ArrayCalls.range(from, step, op.z());
    }
  }

  static void run(CustomOp op) {
    if (op.numOutputArguments() == 0) {
      op.addOutputArgument(Nd4j.create(outputShape(op).get(0), false));
    }
    INDArray target = op.getOutputArgument(0);
    if (op.opName().equals("range")) {
      ArrayCalls.range(argument(op, 0), argument(op, 2), target);
    } else {
      ArrayCalls.linspace(argument(op, 0).doubleValue(), argument(op, 1).doubleValue(), target);
    }
  }

  static List<LongShapeDescriptor> outputShape(CustomOp op) {
    double length = argument(op, 2).doubleValue();
    if (op.opName().equals("range")) {
      length = Math.ceil((argument(op, 1).doubleValue() - argument(op, 0).doubleValue()) / length);
    }
    if (!Double.isFinite(length)) {
      throw new IllegalArgumentException(op.opName() + ": the arguments give no finite length");
    }
    DataType given =
        op.numInputArguments() > 0 ? op.getInputArgument(0).dataType() : Nd4j.dataType();
    DataType type = op.numDArguments() > 0 ? op.dArgs()[0] : given;
    return List.of(LongShapeDescriptor.fromShape(new long[] {Math.max(0, (long) length)}, type));
  }

  private static Number argument(CustomOp op, int index) {
    if (op.numInputArguments() == 3) {
      return op.getInputArgument(index).getNumber(0);
    } else if (op.numTArguments() == 3) {
      return op.getTArgument(index);
    } else if (op.numIArguments() == 3) {
      return op.getIArgument(index);
    }
    throw new IllegalArgumentException(op.opName() + ": expected three inputs or three arguments");
  }
}
