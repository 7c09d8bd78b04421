package org.nd4jrust.contract.elementwise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.INDArrayStatistics;
import org.nd4j.linalg.exception.ND4JOpProfilerException;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4j.linalg.profiler.ProfilerConfig;
import org.nd4jrust.contract.support.Inputs;

/** ND4J's profiler and panic modes see the calls that otherwise skip op objects. */
class WatchingTest {
  private static void watch(ProfilerConfig.ProfilerConfigBuilder config) {
    OpProfiler.getInstance().setConfig(config.build());
  }

  @AfterEach
  void stopWatching() {
    watch(ProfilerConfig.builder());
  }

  @Test
  void nanAndInfinityRaisePanics() {
    INDArray x = vector(FLOAT, 0, 1);
    INDArray matrix = Inputs.array(FLOAT, new double[] {0, 1, 1, 1}, 2, 2);
    watch(ProfilerConfig.builder().checkForNAN(true));
    assertRefused(ND4JOpProfilerException.class, () -> x.div(x), "NaN");
    assertRefused(ND4JOpProfilerException.class, () -> x.add(Double.NaN), "NaN");
    assertRefused(ND4JOpProfilerException.class, () -> matrix.divRowVector(x), "NaN");
    assertRefused(ND4JOpProfilerException.class, () -> Transforms.sqrt(x.neg()), "NaN");
    assertHolds(x.rdiv(1), Double.POSITIVE_INFINITY, 1);
    watch(ProfilerConfig.builder().checkForINF(true));
    assertRefused(ND4JOpProfilerException.class, () -> x.rdiv(1), "Inf");
    assertRefused(ND4JOpProfilerException.class, () -> vector(FLOAT, 3e38, 3e38).sum(), "Inf");
  }

  @Test
  void everyCallIsCounted() {
    INDArray x = counting(FLOAT, 2, 2);
    watch(ProfilerConfig.builder().checkElapsedTime(true));
    OpProfiler.getInstance().reset();
    x.addi(x);
    x.muli(0.5);
    x.gt(1);
    x.sum(0);
    x.mmul(x);
    Transforms.exp(x);
    assertTrue(OpProfiler.getInstance().getInvocationsCount() >= 6);
    assertHolds(x, 1, 2, 3, 4);
  }

  @Test
  void statisticsDescribeTheResult() {
    INDArray x = vector(FLOAT, -3, -1, 1, 3);
    watch(ProfilerConfig.builder().nativeStatistics(true));
    x.add(1);
    INDArrayStatistics found = OpProfiler.getInstance().getStatistics();
    assertArrayEquals(
        new double[] {-2, 4, 1, Math.sqrt(5), 2, 1, 1},
        new double[] {
          found.getMinValue(),
          found.getMaxValue(),
          found.getMeanValue(),
          found.getStdDevValue(),
          found.getCountPositive(),
          found.getCountNegative(),
          found.getCountZero()
        },
        1e-12);
  }
}
