package org.nd4jrust.contract.level1;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.contract.level1.Blas.BLAS;
import static org.nd4jrust.contract.support.Checks.withThreads;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Types;

class AccuracyTest {
  private final SplittableRandom random = new SplittableRandom(3);

  /** Equal terms are the worst case, because their rounding errors all lean one way. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("large")
  void longFloatSumsKeepSixDigits(boolean equalTerms) {
    float[] values = new float[1 << 25];
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < values.length; i++) {
      values[i] = equalTerms ? 0.1f : (float) random.nextDouble(-1, 1);
      sum += Math.abs(values[i]);
      squares += (double) values[i] * values[i];
    }
    try (INDArray x = Nd4j.createFromArray(values)) {
      assertEquals(sum, BLAS.asum(x), 1e-6 * sum);
      assertEquals(squares, BLAS.dot(values.length, 1, x, x), 1e-6 * squares);
      assertEquals(Math.sqrt(squares), BLAS.nrm2(x), 1e-6 * Math.sqrt(squares));
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void totalsAreNotHeldInTheElementType(DataType type) {
    INDArray ones = Nd4j.ones(type, 100_001);
    assertEquals(100_001, BLAS.dot(100_001, 1, ones, ones));
    assertEquals(100_001, BLAS.asum(ones));
  }

  @Test
  void normsNeitherOverflowNorUnderflow() {
    checkNorms(DOUBLE, -1074, 1021);
    checkNorms(FLOAT, -149, 125);
    checkNorms(BFLOAT16, -133, 125);
    checkNorms(FLOAT16, -24, 13);
  }

  private static void checkNorms(DataType type, int leastExponent, int greatestExponent) {
    for (int exponent = leastExponent; exponent <= greatestExponent; exponent++) {
      double unit = Math.scalb(1.0, exponent);
      double found = BLAS.nrm2(vector(type, 3 * unit, 0, -4 * unit));
      assertEquals(5, found / unit, type == DOUBLE ? 1e-15 : 5e-7, type + " at 2^" + exponent);
    }
    INDArray infinite = vector(type, POSITIVE_INFINITY, NEGATIVE_INFINITY, 1);
    assertEquals(POSITIVE_INFINITY, BLAS.nrm2(infinite));
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  @Tag("large")
  void bitsDependOnNeitherThreadsNorAlignment(DataType type) {
    int n = 2_100_003;
    INDArray x = vector(type, random.doubles(n, -1, 1).toArray());
    double[] expected = withThreads(1, () -> reductions(x));
    for (int threads : new int[] {2, 3, 8}) {
      INDArray shifted = Nd4j.create(type, n + threads).get(interval(threads, n + threads));
      BLAS.copy(x, shifted);
      assertArrayEquals(expected, withThreads(threads, () -> reductions(shifted)));
    }
  }

  private static double[] reductions(INDArray x) {
    return new double[] {BLAS.dot(x.length(), 1, x, x), BLAS.asum(x), BLAS.nrm2(x), BLAS.iamax(x)};
  }
}
