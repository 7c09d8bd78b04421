package org.nd4jrust.contract.random;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** Sets samples against exact distributions. */
final class Statistics {
  private Statistics() {}

  /** Kolmogorov's test, for a continuous distribution. */
  static void assertFollows(DoubleUnaryOperator cdf, double[] sample) {
    double[] sorted = sample.clone();
    Arrays.sort(sorted);
    for (int i = 0; i < sorted.length; i += 7) {
      double rank = (double) i / sorted.length;
      assertEquals(rank, cdf.applyAsDouble(sorted[i]), 2.7 / Math.sqrt(sorted.length));
    }
  }

  /** The share of the sample that has this value must be within five deviations of the chance. */
  static void assertShare(double chance, double value, double[] sample) {
    double expected = chance * sample.length;
    long found = Arrays.stream(sample).filter(each -> each == value).count();
    assertEquals(expected, found, 5 * Math.sqrt(expected * (1 - chance)), "times " + value);
  }
}
