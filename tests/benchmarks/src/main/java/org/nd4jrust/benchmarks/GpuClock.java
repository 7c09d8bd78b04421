package org.nd4jrust.benchmarks;

import java.util.Arrays;

/** Times calls that may return before their work is done. {@code gpu_peers.py} does the same. */
final class GpuClock {
  private static final int ROUNDS = 5;

  private final Runnable call;
  private final Runnable finish;

  /** Each round of calls ends with {@code finish}, which waits for their work. */
  GpuClock(Runnable call, Runnable finish) {
    this.call = call;
    this.finish = finish;
  }

  /** The median round's nanoseconds per call. */
  double medianNanos(double warmSeconds, double timedSeconds) {
    // The first call compiles kernels and moves data.
    each(1);
    double warm = each(fitting(warmSeconds, each(1)));
    double[] rounds = new double[ROUNDS];
    Arrays.setAll(rounds, round -> each(fitting(timedSeconds / ROUNDS, warm)));
    Arrays.sort(rounds);
    return rounds[ROUNDS / 2];
  }

  private double each(long calls) {
    long start = System.nanoTime();
    for (long i = 0; i < calls; i++) {
      call.run();
    }
    finish.run();
    return (double) (System.nanoTime() - start) / calls;
  }

  private static long fitting(double seconds, double nanos) {
    return Math.max(1, (long) (seconds * 1e9 / nanos));
  }
}
