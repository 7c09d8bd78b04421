package org.nd4jrust.ops;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.environment.Nd4jEnvironment;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.executioner.DefaultOpExecutioner;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarSet;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.api.ops.random.impl.Linspace;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.api.shape.TadPack;
import org.nd4j.linalg.cache.TADManager;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.ArrayCalls;
import org.nd4jrust.array.RustTadManager;
import org.nd4jrust.buffer.RustConstantHandler;
import org.nd4jrust.jni.NativeRuntime;
import org.nd4jrust.memory.Allocator;
import org.nd4jrust.ops.custom.CustomOps;
import org.nd4jrust.ops.custom.RustOpContext;

/** Runs the ops that creating and copying arrays need, and refuses the others by name. */
public final class RustExecutioner extends DefaultOpExecutioner {
  private final TADManager tensors = new RustTadManager();

  /** Dispatches on the class, because some ops share a number. */
  @Override
  public INDArray exec(Op op) {
    if (op instanceof Assign) {
      ArrayCalls.assign(op.x(), op.z());
    } else if (op instanceof ScalarSet && op.y() == null) {
      ArrayCalls.assign(((ScalarSet) op).scalar(), op.z());
    } else if (op instanceof Linspace) {
      Progressions.run((Linspace) op);
    } else {
      throw unsupported(op.opName());
    }
    return op.z();
  }

  @Override
  public INDArray exec(Op op, OpContext context) {
    if (context != null) {
      throw unsupported(op.opName() + " in an OpContext");
    }
    return exec(op);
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
    return exec((Op) op);
  }

  @Override
  public INDArray[] exec(CustomOp op) {
    return CustomOps.exec(op, null);
  }

  @Override
  public INDArray[] exec(CustomOp op, OpContext context) {
    return CustomOps.exec(op, context);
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

  private static UnsupportedOperationException unsupported(String name) {
    return Unsupported.operation("the op " + name);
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
