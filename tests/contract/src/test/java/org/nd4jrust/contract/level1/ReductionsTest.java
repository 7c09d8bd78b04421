package org.nd4jrust.contract.level1;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.contract.level1.Blas.BLAS;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

class ReductionsTest {
  private final Random random = new Random(2);

  private static double dot(int n, double[] x, double[] y) {
    return IntStream.range(0, n).mapToDouble(i -> x[i] * y[i]).sum();
  }

  private static double asum(double[] x) {
    return Arrays.stream(x).map(Math::abs).sum();
  }

  private static void assertNorm(double[] x, double found) {
    double expected = Math.sqrt(dot(x.length, x, x));
    assertEquals(expected, found, 1e-7 * expected);
  }

  /** The first greatest magnitude for a sign of 1, and the first least for -1. */
  private static int extreme(double[] x, int sign) {
    return IntStream.range(0, x.length)
        .reduce((best, i) -> sign * Math.abs(x[i]) > sign * Math.abs(x[best]) ? i : best)
        .orElse(-1);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void anyViewIsReadInRowMajorOrder(DataType type) {
    for (int round = 0; round < 200; round++) {
      long[] shape = Inputs.shape(random, 4, 6);
      Sample x = Sample.random(random, type, shape);
      Sample y = Sample.random(random, type, round % 2 == 0 ? shape : Inputs.shape(random, 3, 9));
      int most = Math.min(x.values.length, y.values.length);
      int n = round % 3 == 0 ? random.nextInt(most) : most;
      double dot = dot(n, x.values, y.values);

      assertEquals(dot, BLAS.dot(n, 7, x.array, y.array), 0, () -> x + " with " + y);
      assertEquals(dot, BLAS.dsdot(n, x.array, y.array), 0);
      assertEquals(dot + 7, BLAS.sdsdot(n, 7, x.array, y.array), 0);
      assertEquals(asum(x.values), BLAS.asum(x.array), x::toString);
      assertNorm(x.values, BLAS.nrm2(x.array));
      assertEquals(extreme(x.values, 1), BLAS.iamax(x.array), x::toString);
      assertEquals(extreme(x.values, -1), BLAS.iamin(x.array), x::toString);
      x.assertUnchanged();
      y.assertUnchanged();
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void buffersAreAddressedAsInBlas(DataType type) {
    for (int xStep = -3; xStep <= 3; xStep++) {
      for (int yStep = -2; yStep <= 2; yStep++) {
        for (int n : new int[] {-1, 0, 1, 7, 67}) {
          BufferVector x = BufferVector.random(random, type, n, xStep);
          BufferVector y = BufferVector.random(random, type, n, yStep);
          double dot = dot(n, x.values(), y.values());

          assertEquals(dot, BLAS.dot(n, x.buffer, x.offset, xStep, y.buffer, y.offset, yStep), 0);
          assertEquals(dot, BLAS.dsdot(n, x.buffer, x.offset, xStep, y.buffer, y.offset, yStep), 0);
          assertEquals(
              dot + 7, BLAS.sdsdot(n, 7, x.buffer, x.offset, xStep, y.buffer, y.offset, yStep), 0);
          assertEquals(asum(x.values()), BLAS.asum(n, x.buffer, x.offset, xStep));
          assertNorm(x.values(), BLAS.nrm2(n, x.buffer, x.offset, xStep));
          assertEquals(extreme(x.values(), 1), BLAS.iamax(n, x.buffer, x.offset, xStep));
          assertEquals(extreme(x.values(), -1), BLAS.iamin(n, x.buffer, x.offset, xStep));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void viewsThatNd4jMakes(DataType type) {
    INDArray block = counting(type, 4, 4).get(interval(1, 3), interval(1, 3));
    assertEquals(34, BLAS.asum(block));
    assertEquals(306, BLAS.dot(4, 1, block, block));
    assertEquals(3, BLAS.iamax(block));
    assertEquals(86, BLAS.dot(6, 1, counting(type, 2, 3).transpose(), counting(type, 3, 2)));

    INDArray column = counting(type, 3, 3).getColumn(1);
    assertEquals(72, BLAS.dot(3, 1, column, counting(type, 8).get(interval(1, 2, 7))));
    assertEquals(2, BLAS.iamax(3, column, 3));
    assertEquals(0, BLAS.iamax(3, column, -3));
    assertEquals(1, BLAS.iamax(3, vector(type, 1, 9, -4, 9, 2), 2));
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void nothingSumsToZeroAndHasNoPosition(DataType type) {
    for (INDArray empty : new INDArray[] {Nd4j.empty(type), Nd4j.create(type, 3, 0)}) {
      assertEquals(0, BLAS.dot(0, 1, empty, empty));
      assertEquals(0, BLAS.asum(empty));
      assertEquals(0, BLAS.nrm2(empty));
      assertEquals(-1, BLAS.iamax(empty));
      assertEquals(-1, BLAS.iamin(empty));
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void theFirstNanWinsWhereverItIs(DataType type) {
    for (int at = 0; at < 70; at++) {
      double[] values = Inputs.values(random, type, 72);
      values[random.nextInt(72)] = POSITIVE_INFINITY;
      values[at] = NaN;
      values[71] = NaN;
      INDArray x = Sample.holding(random, type, values, 8, 9).array;
      assertEquals(at, BLAS.iamax(x));
      assertEquals(at, BLAS.iamin(x));
      assertEquals(NaN, BLAS.asum(x));
      assertEquals(NaN, BLAS.nrm2(x));
    }
  }

  @Test
  void wideDotsKeepWhatFloatWouldLose() {
    INDArray x = vector(FLOAT, 4097, -4096, 1e30, -1e30);
    INDArray y = vector(FLOAT, 4097, 4098, 1e30, 1e30);
    assertEquals(1, BLAS.dsdot(2, x, y));
    assertEquals(1.5f, BLAS.sdsdot(2, 0.5f, x, y));
    assertEquals(0, BLAS.dsdot(2, x.data(), 2, 1, y.data(), 2, 1));
  }

  /** Rows that slide along one short buffer make 2^31 elements out of 400 KB. */
  @Test
  @Tag("large")
  void aPositionBeyondIntIsRefused() {
    long[] shape = {(1 << 15) + 1, 1 << 16};
    DataBuffer buffer = Nd4j.createBuffer(FLOAT, shape[0] + shape[1] - 1, true);
    buffer.put(buffer.length() - 1, 5);
    INDArray x = Nd4j.create(buffer, shape, new long[] {1, 1}, 0, 'c');
    String position = Long.toString(x.length() - 1);
    assertRefused(ArithmeticException.class, () -> BLAS.iamax(x), "iamax", position);
  }
}
