package org.nd4jrust.benchmarks.workloads;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Times the workloads on whichever backend is on the class path. */
public final class Workloads {
  private static final long WARM_NANOS = 3_000_000_000L;

  /** Deeplearning4j and SameDiff give the JIT far more to compile. */
  private static final long NETWORK_WARM_NANOS = 10_000_000_000L;

  private static final long TIMED_NANOS = 1_500_000_000L;
  private static final int LEAST_TIMED_STEPS = 5;

  private static final PrintStream RESULTS = System.out;

  private static final Map<String, Supplier<Workload>> ALL = new LinkedHashMap<>();

  static {
    ALL.put("networks/mlp", Mlp::new);
    ALL.put("networks/mlp-infer", MlpInfer::new);
    ALL.put("networks/lenet", LeNet::new);
    ALL.put("networks/resnet-block", ResNetBlock::new);
    ALL.put("networks/lstm", CharLstm::new);
    ALL.put("networks/word2vec", SkipGramWords::new);
    ALL.put("samediff/transformer", Transformer::new);
    ALL.put("workloads/kmeans", KMeans::new);
    ALL.put("workloads/cg", ConjugateGradient::new);
    ALL.put("workloads/embedding-search", EmbeddingSearch::new);
    ALL.put("workloads/small-arrays", SmallArrays::new);
    ALL.put("workloads/preprocess", Preprocess::new);
  }

  private Workloads() {}

  /** Builds the model and the data of the one that has this full name. */
  public static Workload create(String name) {
    return ALL.get(name).get();
  }

  /** Prints the name, median nanoseconds per step and quality of each one that a prefix selects. */
  public static void main(String[] prefixes) {
    // SameDiff prints while it differentiates.
    System.setOut(System.err);
    ALL.forEach(
        (name, setUp) -> {
          if (prefixes.length == 0 || Arrays.stream(prefixes).anyMatch(name::startsWith)) {
            run(name, setUp.get());
          }
        });
  }

  private static void run(String name, Workload workload) {
    int step = 0;
    long warmUntil =
        System.nanoTime() + (name.startsWith("workloads") ? WARM_NANOS : NETWORK_WARM_NANOS);
    while (step < workload.stepsBeforeQuality()) {
      workload.step(step++);
    }
    double quality = workload.quality();
    while (System.nanoTime() - warmUntil < 0) {
      workload.step(step++);
    }

    List<Long> times = new ArrayList<>();
    long timedUntil = System.nanoTime() + TIMED_NANOS;
    while (times.size() < LEAST_TIMED_STEPS || System.nanoTime() - timedUntil < 0) {
      long start = System.nanoTime();
      workload.step(step++);
      times.add(System.nanoTime() - start);
    }
    Collections.sort(times);
    RESULTS.printf(Locale.ROOT, "%s\t%d\t%.7g%n", name, times.get(times.size() / 2), quality);
  }
}
