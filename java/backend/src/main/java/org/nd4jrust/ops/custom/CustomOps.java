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
import org.nd4jrust.ops.OtherOp;
import org.nd4jrust.ops.Request;
import org.nd4jrust.ops.bridge.Bridge;
import org.nd4jrust.ops.graph.JavaOps;
import org.nd4jrust.ops.random.RustRandom;

/** Runs ND4J's op objects. Where a context is given, arrays and arguments come from it instead. */
public final class CustomOps {
  private CustomOps() {}

  /**
   * Runs an op, and returns its outputs. If it has none, a call in place writes to its first
   * inputs, and any other gets new arrays, which are also added to the op or context.
   */
  public static INDArray[] exec(CustomOp op, OpContext context) {
    Request request = new Request(op, context);
    List<INDArray> given = context == null ? op.outputArguments() : context.getOutputArrays();
    if (given.isEmpty() && isInPlace(op, context)) {
      int count = Math.min(request.inputs.size(), shapes(request).size());
      return run(request, request.inputs.subList(0, count));
    } else if (!given.isEmpty()) {
      return run(request, given);
    }
    INDArray[] outputs = runAllocating(request);
    if (context == null) {
      op.addOutputArgument(outputs);
    } else {
      context.setOutputArrays(outputs);
    }
    return outputs;
  }

  /** Describes an op's outputs. There are none while the op still lacks its inputs. */
  public static List<LongShapeDescriptor> outputShapes(CustomOp op, OpContext context) {
    Request request = new Request(op, context);
    CustomOpDescriptor descriptor = request.inputs.isEmpty() ? op.getDescriptor() : null;
    return descriptor != null && descriptor.getNumInputs() > 0
        ? new ArrayList<>()
        : shapes(request);
  }

  /** Every op that ND4J knows, with those that we lack: graphs need them to be built and saved. */
  public static Map<String, CustomOpDescriptor> descriptors() {
    return Descriptors.FOR_ND4J;
  }

  private static boolean isInPlace(CustomOp op, OpContext context) {
    return context instanceof RustOpContext
        ? ((RustOpContext) context).inPlace
        : op.isInplaceCall();
  }

  private static List<LongShapeDescriptor> shapes(Request request) {
    NamedOp row = NamedOp.find(request.name);
    if (row == null) {
      return other(request).shapes(request);
    }
    List<LongShapeDescriptor> shapes = new ArrayList<>();
    try (Call call = row.call()) {
      for (Layout layout : describe(request, call).shapes()) {
        shapes.add(
            call.isShapeless(layout) ? LongShapeDescriptor.empty(layout.type) : shapeOf(layout));
      }
    }
    return shapes;
  }

  private static INDArray[] run(Request request, List<INDArray> given) {
    INDArray[] outputs = given.toArray(new INDArray[0]);
    NamedOp row = NamedOp.find(request.name);
    if (row == null) {
      other(request).run(request, given);
      return outputs;
    }
    try (Call call = row.call()) {
      describe(request, call);
      for (INDArray output : outputs) {
        call.output(output);
      }
      seeded(row, request, call).run();
    }
    return outputs;
  }

  private static INDArray[] runAllocating(Request request) {
    NamedOp row = NamedOp.find(request.name);
    if (row == null) {
      List<INDArray> outputs = new ArrayList<>();
      shapes(request).forEach(shape -> outputs.add(Nd4j.create(shape, true)));
      return run(request, outputs);
    }
    try (Call call = row.call()) {
      return seeded(row, request, describe(request, call)).runAllocating();
    }
  }

  private static OtherOp other(Request request) {
    String name = String.valueOf(request.name);
    OtherOp own = JavaOps.find(name);
    return own != null ? own : Bridge.op(name, Descriptors.ALL.get(name));
  }

  /** Adds all but the outputs to a call. */
  private static Call describe(Request request, Call call) {
    for (int i = 0; i < request.inputs.size(); i++) {
      call.input(request.inputs.get(i));
    }
    for (long value : request.integers) {
      call.integer(value);
    }
    for (double value : request.reals) {
      call.real(value);
    }
    for (boolean value : request.flags) {
      call.flag(value);
    }
    for (DataType value : request.types) {
      call.type(value);
    }
    return call;
  }

  private static Call seeded(NamedOp row, Request request, Call call) {
    return row.isRandom ? call.random(RustRandom.from(request.random())) : call;
  }

  private static LongShapeDescriptor shapeOf(Layout layout) {
    long[] shape = layout.shape();
    long[] strides = Nd4j.getStrides(shape, layout.order);
    return LongShapeDescriptor.fromShape(
        shape, strides, 1, layout.order, layout.type, layout.length == 0);
  }
}
