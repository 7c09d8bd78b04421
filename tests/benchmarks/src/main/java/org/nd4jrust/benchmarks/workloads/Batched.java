package org.nd4jrust.benchmarks.workloads;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** The workloads whose batch size can be chosen. */
public final class Batched {
  /** Each one's full name, and what builds it for a batch size. */
  public static final Map<String, IntFunction<Workload>> ALL =
      Collections.unmodifiableMap(
          new TreeMap<>(
              Map.<String, IntFunction<Workload>>of(
                  "networks/lenet", LeNet::new, "networks/resnet-block", ResNetBlock::new)));

  private Batched() {}
}
