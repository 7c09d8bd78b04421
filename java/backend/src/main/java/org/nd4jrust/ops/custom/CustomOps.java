package org.nd4jrust.ops.custom;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.Layout;
import org.nd4jrust.ops.random.RustRandom;

/** Runs ND4J's op objects. Where a context is given, arrays and arguments come from it instead. */
public final class CustomOps {
  private CustomOps() {}

  /**
   * Runs an op, and returns its outputs. If it has none, a call in place writes to its first
   * inputs, and any other gets new arrays, which are also added to the op or context.
   */
  public static INDArray[] exec(CustomOp op, OpContext context) {
    try (Call call = NamedOp.of(op.opName()).call()) {
      List<INDArray> inputs = describe(op, context, call);
      if (op.opName().startsWith("random")) {
        RustRandom random = RustRandom.from(Nd4j.getRandom());
        call.random(random.rootState(), random.takePosition());
      }
      List<INDArray> given = context == null ? op.outputArguments() : context.getOutputArrays();
      if (given.isEmpty() && !isInPlace(op, context)) {
        INDArray[] outputs = call.runAllocating();
        if (context == null) {
          op.addOutputArgument(outputs);
        } else {
          context.setOutputArrays(outputs);
        }
        return outputs;
      }
      if (given.isEmpty()) {
        given = inputs.subList(0, Math.min(inputs.size(), call.shapes().size()));
      }
      INDArray[] outputs = new INDArray[given.size()];
      for (int i = 0; i < outputs.length; i++) {
        outputs[i] = given.get(i);
        call.output(outputs[i]);
      }
      call.run();
      return outputs;
    }
  }

  /** Describes an op's outputs. There are none while the op still lacks its inputs. */
  public static List<LongShapeDescriptor> outputShapes(CustomOp op, OpContext context) {
    List<LongShapeDescriptor> shapes = new ArrayList<>();
    try (Call call = NamedOp.of(op.opName()).call()) {
      if (!describe(op, context, call).isEmpty() || op.getDescriptor().getNumInputs() < 1) {
        for (Layout layout : call.shapes()) {
          shapes.add(
              call.isShapeless(layout) ? LongShapeDescriptor.empty(layout.type) : shapeOf(layout));
        }
      }
    }
    return shapes;
  }

  /** Every op that ND4J knows, with those that we lack: graphs need them to be built and saved. */
  public static Map<String, CustomOpDescriptor> descriptors() {
    return Descriptors.ALL;
  }

  private static boolean isInPlace(CustomOp op, OpContext context) {
    return context instanceof RustOpContext
        ? ((RustOpContext) context).inPlace
        : op.isInplaceCall();
  }

  /** Adds all but the outputs to a call, and returns the inputs. */
  private static List<INDArray> describe(CustomOp op, OpContext context, Call call) {
    boolean fromContext = context != null && context.numInputArguments() > 0;
    List<INDArray> inputs = fromContext ? context.getInputArrays() : op.inputArguments();
    for (int i = 0; i < inputs.size(); i++) {
      call.input(inputs.get(i));
    }
    if (context == null) {
      addArguments(op, call);
    } else {
      context.getIArguments().forEach(call::integer);
      context.getTArguments().forEach(call::real);
      context.getBArguments().forEach(call::flag);
      context.getDArguments().forEach(call::type);
    }
    return inputs;
  }

  /** Some op classes compute their arguments, and then only these methods are right. */
  private static void addArguments(CustomOp op, Call call) {
    for (long value : op.iArgs()) {
      call.integer(value);
    }
    for (double value : op.tArgs()) {
      call.real(value);
    }
    for (boolean value : op.bArgs()) {
      call.flag(value);
    }
    for (DataType value : op.dArgs()) {
      call.type(value);
    }
  }

  private static LongShapeDescriptor shapeOf(Layout layout) {
    long[] shape = layout.shape();
    long[] strides = Nd4j.getStrides(shape, layout.order);
    return LongShapeDescriptor.fromShape(
        shape, strides, 1, layout.order, layout.type, layout.length == 0);
  }
}
