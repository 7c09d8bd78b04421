package org.nd4jrust.ops;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.environment.Nd4jEnvironment;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.INDArrayStatistics;
import org.nd4j.linalg.api.ops.BaseIndexAccumulation;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.BaseScalarBoolOp;
import org.nd4j.linalg.api.ops.BaseScalarOp;
import org.nd4j.linalg.api.ops.BaseTransformOp;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.aggregates.Aggregate;
import org.nd4j.linalg.api.ops.aggregates.Batch;
import org.nd4j.linalg.api.ops.executioner.DefaultOpExecutioner;
import org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.random.BaseRandomOp;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.api.shape.TadPack;
import org.nd4j.linalg.cache.TADManager;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.RustTadManager;
import org.nd4jrust.array.Shortcuts;
import org.nd4jrust.buffer.RustConstantHandler;
import org.nd4jrust.buffer.TextBuffer;
import org.nd4jrust.cuda.Cuda;
import org.nd4jrust.jni.NativeRuntime;
import org.nd4jrust.memory.Allocator;
import org.nd4jrust.ops.aggregate.Aggregates;
import org.nd4jrust.ops.custom.CustomOps;
import org.nd4jrust.ops.custom.RustOpContext;
import org.nd4jrust.ops.elementwise.ElementwiseOps;
import org.nd4jrust.ops.graph.Releases;
import org.nd4jrust.ops.movement.Scatter;
import org.nd4jrust.ops.random.RandomOps;
import org.nd4jrust.ops.reduce.Reductions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands each op object to its family, and lets ND4J's profiler and our logs see it. */
public final class RustExecutioner extends DefaultOpExecutioner {
  private static final Logger LOG = LoggerFactory.getLogger(RustExecutioner.class);

  private final TADManager tensors = new RustTadManager();

  @Override
  public INDArray exec(Op op) {
    return exec(op, (OpContext) null);
  }

  @Override
  public INDArray exec(Op op, OpContext context) {
    return exec(op, context, null);
  }

  private INDArray exec(Op op, OpContext context, Random random) {
    if (context != null) {
      Releases.ran(op, context);
    }
    if (Shortcuts.allowed()) {
      return run(op, context, random);
    }
    long start = profilingConfigurableHookIn(op);
    INDArray result = run(op, context, random);
    profilingConfigurableHookOut(op, context, start);
    return result;
  }

  private static INDArray run(Op op, OpContext context, Random random) {
    // BaseOp's subclasses are tested first: a failed test against an interface is slow.
    if (op instanceof BaseTransformOp) {
      return ElementwiseOps.exec(LineSearch.meant(op), context);
    } else if (op instanceof BaseScalarOp || op instanceof BaseScalarBoolOp) {
      return ElementwiseOps.exec((ScalarOp) op, context);
    } else if (op instanceof BaseReduceOp || op instanceof BaseIndexAccumulation) {
      return Reductions.exec(op, context);
    } else if (op instanceof BaseRandomOp) {
      return RandomOps.exec((RandomOp) op, context, random == null ? Nd4j.getRandom() : random);
    } else if (op instanceof BroadcastOp) {
      return ElementwiseOps.exec((BroadcastOp) op, context);
    }
    throw Unsupported.operation("the op " + op.opName());
  }

  @Override
  public INDArray exec(ScalarOp op) {
    return exec((Op) op);
  }

  @Override
  public INDArray exec(BroadcastOp op) {
    return exec((Op) op);
  }

  @Override
  public INDArray exec(ReduceOp op) {
    return exec((Op) op);
  }

  @Override
  public INDArray exec(Variance op) {
    return exec((Op) op);
  }

  @Override
  public INDArray exec(IndexAccumulation op) {
    return exec((Op) op);
  }

  @Override
  public INDArray exec(RandomOp op, Random random) {
    return exec(op, null, random);
  }

  @Override
  public INDArray[] exec(CustomOp op) {
    return exec(op, null);
  }

  @Override
  public INDArray[] exec(CustomOp op, OpContext context) {
    if (context != null) {
      Releases.ran(op, context);
    }
    if (Shortcuts.allowed()) {
      return CustomOps.exec(op, context);
    }
    logOp(op.opName(), context == null ? op.inputArguments() : context.getInputArrays());
    long start = profilingConfigurableHookIn(op, context);
    INDArray[] outputs = CustomOps.exec(op, context);
    profilingConfigurableHookOut(op, context, start);
    return outputs;
  }

  @Override
  public void exec(Aggregate op) {
    Aggregates.exec(List.of(op));
  }

  @Override
  public void exec(List<Aggregate> batch) {
    Aggregates.exec(batch);
  }

  @Override
  public <T extends Aggregate> void exec(Batch<T> batch) {
    Aggregates.exec(batch.getAggregates());
  }

  /** Deeplearning4j passes a null boundary when it wants none. */
  @Override
  public INDArray thresholdEncode(INDArray input, double threshold, Integer boundary) {
    return super.thresholdEncode(input, threshold, boundary == null ? Integer.MAX_VALUE : boundary);
  }

  @Override
  public long profilingConfigurableHookIn(Op op, DataBuffer... tensorBuffers) {
    logOp(op.opName(), Arrays.asList(op.x(), op.y()));
    return super.profilingConfigurableHookIn(op, tensorBuffers);
  }

  private void logOp(String name, List<INDArray> inputs) {
    if (isDebug() || isVerbose()) {
      LOG.info(
          "{}({})",
          name,
          inputs.stream()
              .filter(Objects::nonNull)
              .map(input -> input.dataType() + " " + Arrays.toString(input.shape()))
              .collect(Collectors.joining(", ")));
    }
  }

  @Override
  public void enableDebugMode(boolean on) {
    debug.set(on);
    Shortcuts.setLogging(isDebug() || isVerbose());
  }

  @Override
  public void enableVerboseMode(boolean on) {
    verbose.set(on);
    Shortcuts.setLogging(isDebug() || isVerbose());
  }

  /** As on other backends, a value that is not positive changes nothing. */
  @Override
  public void setElementsThreshold(int value) {
    if (value > 0) {
      Nd4j.getEnvironment().setElementwiseThreshold(value);
    }
  }

  @Override
  public void setTadThreshold(int value) {
    if (value > 0) {
      Nd4j.getEnvironment().setTadThreshold(value);
    }
  }

  @Override
  public void scatterUpdate(
      ScatterUpdate.UpdateOp op, INDArray array, INDArray indices, INDArray updates, int[] axes) {
    Scatter.update(op, array, indices, updates, axes);
  }

  /** Only SameDiff's memory manager asks, and the answer decides what it does with the array. */
  @Override
  public int useCount(DataBuffer buffer) {
    return Releases.useCount(buffer);
  }

  @Override
  public INDArrayStatistics inspectArray(INDArray array) {
    return Inspection.of(array);
  }

  @Override
  public String getString(DataBuffer buffer, long index) {
    if (!(buffer instanceof TextBuffer)) {
      throw new IllegalArgumentException("getString: the buffer is not of type UTF8");
    }
    return ((TextBuffer) buffer).getString(index);
  }

  @Override
  public List<LongShapeDescriptor> calculateOutputShape(CustomOp op) {
    return CustomOps.outputShapes(op, null);
  }

  @Override
  public List<LongShapeDescriptor> calculateOutputShape(CustomOp op, OpContext context) {
    return CustomOps.outputShapes(op, context);
  }

  @Override
  public OpContext buildContext() {
    return new RustOpContext();
  }

  @Override
  public Map<String, CustomOpDescriptor> getCustomOperations() {
    return CustomOps.descriptors();
  }

  @Override
  public TADManager getTADManager() {
    return tensors;
  }

  @Override
  public TadPack tadShapeInfoAndOffsets(INDArray array, int[] dimensions) {
    Pair<DataBuffer, DataBuffer> described = tensors.getTADOnlyShapeInfo(array, dimensions);
    return new TadPack(described.getFirst(), described.getSecond());
  }

  @Override
  public DataBuffer createShapeInfo(
      long[] shape,
      long[] strides,
      long elementWiseStride,
      char order,
      DataType type,
      boolean empty) {
    return Nd4j.getShapeInfoProvider()
        .createShapeInformation(shape, strides, elementWiseStride, order, type, empty)
        .getFirst();
  }

  @Override
  public DataBuffer createShapeInfo(
      long[] shape,
      long[] strides,
      long elementWiseStride,
      char order,
      DataType type,
      long extras) {
    return Nd4j.getShapeInfoProvider()
        .createShapeInformation(shape, strides, elementWiseStride, order, extras)
        .getFirst();
  }

  @Override
  public DataBuffer createConstantBuffer(long[] values, DataType type) {
    return RustConstantHandler.constant(values, type);
  }

  @Override
  public DataBuffer createConstantBuffer(double[] values, DataType type) {
    return RustConstantHandler.constant(values, type);
  }

  /**
   * Waits for a GPU, as programs that time themselves expect. Results never depend on it, and ND4J
   * calls it at the end of every workspace scope, so within one it returns at once.
   */
  @Override
  public void commit() {
    if (Cuda.isActive() && Nd4j.getMemoryManager().getCurrentWorkspace() == null) {
      Cuda.finish();
    }
  }

  @Override
  public ExecutionerType type() {
    return ExecutionerType.NATIVE_CPU;
  }

  @Override
  public Properties getEnvironmentInformation() {
    Properties information = super.getEnvironmentInformation();
    long limit = Allocator.get().limit();
    long budget = limit > 0 ? limit : Runtime.getRuntime().maxMemory();
    // Any other name makes Deeplearning4j look for another backend's helpers.
    information.put(Nd4jEnvironment.BACKEND_KEY, "CPU");
    information.put(Nd4jEnvironment.BLAS_VENDOR_KEY, "nd4j-rust");
    information.put(Nd4jEnvironment.BLAS_THREADS_KEY, NativeRuntime.threads());
    information.put(Nd4jEnvironment.OMP_THREADS_KEY, NativeRuntime.threads());
    information.put(
        Nd4jEnvironment.HOST_FREE_MEMORY_KEY, Math.max(0, budget - Allocator.get().bytesInUse()));
    return information;
  }

  /** The backend logs one line of its own instead. */
  @Override
  public void printEnvironmentInformation() {}
}
