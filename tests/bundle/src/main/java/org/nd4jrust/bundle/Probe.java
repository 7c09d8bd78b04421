package org.nd4jrust.bundle;

import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOpsHolder;

/** Starts the backend, which throws if the GPU that was asked for cannot be used. */
public final class Probe {
  private Probe() {}

  /** Prints one line, which names the GPU, says whether cuBLAS is in use, and ends in free MiB. */
  public static void main(String[] arguments) {
    String backend = Nd4j.getBackend().buildInfo();
    long free = NativeOpsHolder.getInstance().getDeviceNativeOps().getDeviceFreeMemoryDefault();
    System.out.println(backend + ", free MiB " + (free >> 20));
  }
}
