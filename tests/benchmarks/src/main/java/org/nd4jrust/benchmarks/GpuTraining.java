package org.nd4jrust.benchmarks;

import java.util.Locale;
import org.nd4jrust.benchmarks.workloads.Batched;
import org.nd4jrust.benchmarks.workloads.Workload;
import org.nd4jrust.cuda.Cuda;

/** Times the training steps of the convolutional networks, on whichever device is in use. */
public final class GpuTraining {
  /** The peer that is this backend with no GPU. */
  static final String CPU = "our CPU";

  private GpuTraining() {}

  /** Takes the batch size, and the seconds of a single call's case. Prints for {@link Gpu}. */
  public static void main(String[] arguments) {
    int batch = Integer.parseInt(arguments[0]);
    double seconds = Double.parseDouble(arguments[1]);
    Batched.ALL.forEach((name, setUp) -> time(name + "." + batch, setUp.apply(batch), seconds));
  }

  private static void time(String name, Workload workload, double seconds) {
    int[] steps = {0};
    Runnable step = () -> workload.step(steps[0]++);
    step.run();
    step.run();
    String device = Cuda.isActive() ? "GPU" : "CPU";
    System.out.printf(
        Locale.ROOT, "  %s has quality %.6g on the %s%n", name, workload.quality(), device);

    // Deeplearning4j gives the JIT much to compile.
    for (long start = System.nanoTime(); System.nanoTime() - start < 15e9 * seconds; ) {
      step.run();
    }
    double nanos = new GpuClock(step, Cuda::finish).medianNanos(seconds, 5 * seconds);
    Gpu.report(Cuda.isActive() ? RatioTable.OURS : CPU, name, nanos);
  }
}
