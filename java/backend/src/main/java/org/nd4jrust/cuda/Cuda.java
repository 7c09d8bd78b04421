package org.nd4jrust.cuda;

import java.util.Objects;
import org.nd4jrust.jni.NativeCuda;
import org.nd4jrust.memory.Residence;

/** The GPU that holds arrays. On the CPU, every figure is zero. */
public final class Cuda {
  static {
    if (isActive() && Boolean.getBoolean("nd4jrust.cuda.report")) {
      // A logger may have been shut down by then.
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.print(traffic())));
    }
  }

  private Cuda() {}

  /** Whether ops run on a GPU. */
  public static boolean isActive() {
    return Residence.ON_GPU;
  }

  /** Returns once every op that was started has run. Only timings need this. */
  public static void finish() {
    if (isActive()) {
      NativeCuda.finish();
    }
  }

  /** The transfers and fallbacks of all threads since the program began. */
  public static Traffic traffic() {
    return Traffic.parse(isActive() ? Objects.toString(NativeCuda.traffic(), "") : "");
  }

  /** The bytes of the GPU's memory that arrays and workspaces hold, garbage included. */
  public static long bytesInUse() {
    return isActive() ? NativeCuda.pooledBytes(false) : 0;
  }

  /** The bytes of the GPU's memory that are kept for reuse. */
  public static long idleBytes() {
    return isActive() ? NativeCuda.pooledBytes(true) : 0;
  }
}
