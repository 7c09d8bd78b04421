package org.nd4jrust.benchmarks;

import java.util.Locale;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Exp;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.nd4jrust.cuda.Cuda;
import org.nd4jrust.cuda.Traffic;
import org.nd4jrust.cuda.Traffic.Counter;

/** Times calls on the GPU that its memory should limit, and the driver's own copy. */
public final class GpuCalls {
  /** The peer whose time is what a case's bytes take at the rate of the driver's copy. */
  static final String COPY = "copy";

  private static final int DEVICE_TO_DEVICE = 3;

  private final double seconds;
  private final double nanosPerPass;

  private GpuCalls(long length, double seconds) {
    this.seconds = seconds;
    NativeOps ops = NativeOpsHolder.getInstance().getDeviceNativeOps();
    int device = ops.getDevice();
    long bytes = length * Float.BYTES;
    Pointer from = ops.mallocDevice(bytes, device, 0);
    Pointer to = ops.mallocDevice(bytes, device, 0);
    ops.memsetSync(from, 0x3c, bytes, 0, null);
    Runnable copy = () -> ops.memcpyAsync(to, from, bytes, DEVICE_TO_DEVICE, null);
    // A copy passes over the length twice: once to read, and once to write.
    nanosPerPass = nanos(copy, () -> ops.streamSynchronize(null)) / 2;
    ops.freeDevice(from, device);
    ops.freeDevice(to, device);
    System.out.printf(
        Locale.ROOT,
        "%s copies at %.0f GB/s, reads and writes together%n",
        ops.getDeviceName(device),
        bytes / nanosPerPass);
  }

  /**
   * Takes the power of two of the length, and the seconds for each case. Prints for {@link Gpu}.
   */
  public static void main(String[] arguments) {
    int power = Integer.parseInt(arguments[0]);
    long n = 1L << power;
    Level1 blas = Nd4j.getBlasWrapper().level1();
    GpuCalls calls = new GpuCalls(n, Double.parseDouble(arguments[1]));
    INDArray x = Nd4j.rand(DataType.FLOAT, n).subi(0.5);
    INDArray y = Nd4j.rand(DataType.FLOAT, n).subi(0.5);
    INDArray z = Nd4j.rand(DataType.FLOAT, n).subi(0.5);
    INDArray matrix = z.reshape(1L << power / 2, -1);
    INDArray row = y.get(NDArrayIndex.interval(0, matrix.columns()));

    calls.time("level1/dot", 2, () -> blas.dot(n, 1, x, y));
    calls.time("level1/axpy", 3, () -> blas.axpy(n, 1e-3, x, y));
    calls.time("level1/scal", 2, () -> blas.scal(n, -1, x));
    calls.time("level1/copy", 2, () -> blas.copy(x, z));
    calls.time("level1/swap", 4, () -> blas.swap(x, y));
    calls.time("level1/rot", 4, () -> blas.rot(n, x, y, 0.6, 0.8));
    calls.time("level1/nrm2", 1, () -> blas.nrm2(x));
    calls.time("level1/asum", 1, () -> blas.asum(x));
    calls.time("level1/iamax", 1, () -> blas.iamax(x));
    calls.time("elementwise/add", 3, () -> x.add(y, z));
    calls.time("elementwise/mul-scalar", 2, () -> x.mul(0.5, z));
    calls.time("elementwise/exp", 2, () -> Nd4j.exec(new Exp(x, z)));
    calls.time("elementwise/tanh", 2, () -> Nd4j.exec(new Tanh(x, z)));
    calls.time("elementwise/addi-row", 2, () -> matrix.addiRowVector(row));
    calls.time("reductions/sum", 1, x::sumNumber);
    calls.time("reductions/max", 1, x::maxNumber);
    calls.time("reductions/argmax", 1, () -> x.argMax().getLong(0));
    calls.time("reductions/std", 1, x::stdNumber);
    calls.time("reductions/sum-0", 1, () -> matrix.sum(0).close());
    calls.time("reductions/sum-1", 1, () -> matrix.sum(1).close());
  }

  /** A pass is one read, or one write, of the whole length. */
  private void time(String name, int passes, Runnable call) {
    Traffic before = Cuda.traffic();
    Gpu.report(RatioTable.OURS, name, nanos(call, Cuda::finish));
    Gpu.report(COPY, name, passes * nanosPerPass);
    Traffic traffic = Cuda.traffic().since(before);
    if (traffic.total(Counter.ON_GPU) == 0 || traffic.total(Counter.FALLBACKS) > 0) {
      System.out.print(name + " did not run on the GPU alone:\n" + traffic);
    }
  }

  private double nanos(Runnable call, Runnable finish) {
    return new GpuClock(call, finish).medianNanos(seconds / 2, seconds);
  }
}
