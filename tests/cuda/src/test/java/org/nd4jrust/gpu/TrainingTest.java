package org.nd4jrust.gpu;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.gpu.Observed.assertCount;
import static org.nd4jrust.gpu.Observed.during;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4jrust.benchmarks.workloads.Workload;
import org.nd4jrust.benchmarks.workloads.Workloads;
import org.nd4jrust.cuda.Traffic;
import org.nd4jrust.cuda.Traffic.Counter;

class TrainingTest {
  /** The recurrent network cuts its sequences in two, and has a score for each half. */
  @ParameterizedTest
  @CsvSource({"mlp, 1", "lenet, 1", "resnet-block, 1", "lstm, 2"})
  void aStepCopiesBackNothingButItsScore(String name, int scores) {
    Workload workload = Workloads.create("networks/" + name);
    // Workspaces learn their sizes in the first step.
    for (int step = 0; step < 2; step++) {
      int index = step;
      Traffic traffic = during(() -> workload.step(index));
      assertTrue(traffic.total(Counter.ON_GPU) > 10, traffic::toString);
      if (step > 0) {
        assertCount(0, Counter.FALLBACKS, traffic);
        assertCount(scores, Counter.DOWNLOADS, traffic);
        assertTrue(
            traffic.total(Counter.DOWNLOADED_BYTES) <= scores * Double.BYTES, traffic::toString);
      }
    }
  }
}
