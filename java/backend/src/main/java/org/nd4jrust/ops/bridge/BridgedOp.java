package org.nd4jrust.ops.bridge;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.javacpp.BooleanPointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.OpaqueContext;
import org.nd4j.nativeblas.OpaqueShapeList;
import org.nd4jrust.array.Operand;
import org.nd4jrust.ops.OtherOp;
import org.nd4jrust.ops.Request;

/**
 * An op of libnd4j. It reads inputs where they lie if they are dense and row-major, and copies of
 * the others, because many of its ops ignore strides. It writes to new arrays, because it may still
 * refuse a call after it has begun.
 */
final class BridgedOp implements OtherOp {
  private final NativeOps library;
  private final CustomOpDescriptor descriptor;

  BridgedOp(NativeOps library, CustomOpDescriptor descriptor) {
    this.library = library;
    this.descriptor = descriptor;
  }

  @Override
  public List<LongShapeDescriptor> shapes(Request request) {
    List<INDArray> inputs = inputs(request);
    try (Arguments arguments = new Arguments(request);
        var buffers = new PointerPointer<>(inputs.size() + 1L);
        var layouts = new PointerPointer<>(inputs.size() + 1L)) {
      for (int i = 0; i < inputs.size(); i++) {
        buffers.put(i, address(inputs.get(i)));
        layouts.put(i, layout(inputs.get(i)));
      }
      OpaqueShapeList list =
          library.calculateOutputShapes2(
              null,
              descriptor.getHash(),
              buffers,
              layouts,
              inputs.size(),
              arguments.reals,
              request.reals.length,
              arguments.integers,
              request.integers.length,
              arguments.flags,
              request.flags.length,
              arguments.types,
              request.types.length);
      check(request, list != null);
      List<LongShapeDescriptor> shapes = new ArrayList<>();
      for (long i = 0; i < library.getShapeListSize(list); i++) {
        shapes.add(decode(library.getShape(list, i)));
      }
      library.deleteShapeList(list);
      return shapes;
    } finally {
      Reference.reachabilityFence(inputs);
    }
  }

  private static LongShapeDescriptor decode(LongPointer words) {
    long[] info = new long[Shape.shapeInfoLength(words.get(0))];
    words.get(info);
    long[] shape = Shape.shape(info);
    char order = Shape.order(info);
    DataType type = ArrayOptionsHelper.dataType(info);
    return LongShapeDescriptor.fromShape(
        shape, Nd4j.getStrides(shape, order), 1, order, type, Shape.isEmpty(info));
  }

  @Override
  public void run(Request request, List<INDArray> outputs) {
    List<INDArray> inputs = inputs(request);
    List<LongShapeDescriptor> shapes = shapes(request);
    request.expectOutputs(shapes.size(), outputs);
    List<INDArray> targets = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      targets.add(target(request, outputs.get(i), shapes.get(i)));
    }
    execute(request, inputs, targets);
    for (int i = 0; i < outputs.size(); i++) {
      if (targets.get(i) != outputs.get(i)) {
        outputs.get(i).assign(targets.get(i));
      }
    }
  }

  private void execute(Request request, List<INDArray> inputs, List<INDArray> targets) {
    OpaqueContext context = library.createGraphContext(1);
    try (Arguments arguments = new Arguments(request)) {
      for (int i = 0; i < inputs.size(); i++) {
        INDArray input = inputs.get(i);
        library.setGraphContextInputArray(context, i, address(input), layout(input), null, null);
      }
      for (int i = 0; i < targets.size(); i++) {
        INDArray target = targets.get(i);
        library.setGraphContextOutputArray(context, i, address(target), layout(target), null, null);
      }
      library.setGraphContextIArguments(context, arguments.integers, request.integers.length);
      library.setGraphContextTArguments(context, arguments.reals, request.reals.length);
      library.setGraphContextBArguments(context, arguments.flags, request.flags.length);
      library.setGraphContextDArguments(context, arguments.types, request.types.length);
      if (request.name.matches(".*(random|dropout).*")) {
        library.setRandomGeneratorStates(
            library.getGraphContextRandomGenerator(context),
            request.random().nextLong(),
            request.random().nextLong());
      }
      check(request, library.execCustomOp2(null, descriptor.getHash(), context) == 0);
    } finally {
      library.deleteGraphContext(context);
      Reference.reachabilityFence(inputs);
      Reference.reachabilityFence(targets);
    }
  }

  /** libnd4j's shape functions read their arguments without counting them. */
  private List<INDArray> inputs(Request request) {
    if (request.inputs.size() < descriptor.getNumInputs()
        || request.integers.length < descriptor.getNumIArgs()
        || request.reals.length < descriptor.getNumTArgs()) {
      throw request.refusal(
          String.format(
              "%d inputs, %d integer arguments and %d real ones are needed",
              Math.max(0, descriptor.getNumInputs()),
              Math.max(0, descriptor.getNumIArgs()),
              Math.max(0, descriptor.getNumTArgs())));
    }
    List<INDArray> inputs = new ArrayList<>();
    for (INDArray input : request.inputs) {
      inputs.add(isDense(request, input) ? input : input.dup('c'));
    }
    return inputs;
  }

  /** Checks an output, and makes the array that stands in for it. Some ops expect to find zeros. */
  private static INDArray target(Request request, INDArray output, LongShapeDescriptor shape) {
    new Operand(output, request.name, "an output").release();
    if (output.isS()) {
      throw request.refusal("an op that runs in nd4j-native cannot return strings");
    } else if (output.isEmpty() && shape.isEmpty()) {
      return output;
    } else if (output.isEmpty() || !Arrays.equals(output.shape(), shape.getShape())) {
      throw request.refusal(
          String.format(
              "the output has shape %s, not %s",
              Arrays.toString(output.shape()), Arrays.toString(shape.getShape())));
    }
    return Nd4j.create(shape.dataType(), shape.getShape(), 'c');
  }

  /** Also refuses an array that is closed, or not ours. */
  private static boolean isDense(Request request, INDArray array) {
    new Operand(array, request.name, "an input").release();
    return array.isEmpty() || array.ordering() == 'c' && array.elementWiseStride() == 1;
  }

  private static Pointer address(INDArray array) {
    return array.isEmpty() ? null : array.data().addressPointer();
  }

  private static Pointer layout(INDArray array) {
    return array.shapeInfoDataBuffer().addressPointer();
  }

  /** Reading the message clears the error, which belongs to this thread. */
  private void check(Request request, boolean succeeded) {
    if (library.lastErrorCode() != 0 || !succeeded) {
      throw request.refusal("nd4j-native refused the call: " + library.lastErrorMessage());
    }
  }

  /** The arguments in native memory. Each has a spare slot, so that none is a null pointer. */
  private static final class Arguments implements AutoCloseable {
    final LongPointer integers;
    final DoublePointer reals;
    final BooleanPointer flags;
    final IntPointer types;

    Arguments(Request request) {
      integers = new LongPointer(Arrays.copyOf(request.integers, request.integers.length + 1));
      reals = new DoublePointer(Arrays.copyOf(request.reals, request.reals.length + 1));
      flags = new BooleanPointer(Arrays.copyOf(request.flags, request.flags.length + 1));
      int[] codes = Arrays.stream(request.types).mapToInt(DataType::toInt).toArray();
      types = new IntPointer(Arrays.copyOf(codes, codes.length + 1));
    }

    @Override
    public void close() {
      List.of(integers, reals, flags, types).forEach(Pointer::close);
    }
  }
}
