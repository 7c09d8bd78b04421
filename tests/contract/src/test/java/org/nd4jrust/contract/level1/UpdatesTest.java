package org.nd4jrust.contract.level1;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.contract.level1.Blas.BLAS;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.doubles;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

class UpdatesTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource
  void theFirstElementsOfAnyViewsPairUpInRowMajorOrder(Update update) {
    for (DataType type : Types.floating()) {
      for (int round = 0; round < 80; round++) {
        long[] shape = Inputs.shape(random, 4, 6);
        Sample x = Sample.random(random, type, shape);
        Sample y = Sample.random(random, type, round % 2 == 0 ? shape : Inputs.shape(random, 3, 9));
        if (x.values.length > y.values.length && !update.takesLength()) {
          continue;
        }
        int most = Math.min(x.values.length, y.values.length);
        check(update, update.takesLength() && round % 3 == 0 ? random.nextInt(most) : most, x, y);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void viewsLongEnoughForSeveralThreads(Update update) {
    for (int round = 0; round < 3; round++) {
      Sample x = Sample.random(random, DOUBLE, 301, 307);
      check(update, x.values.length, x, Sample.random(random, DOUBLE, 307, 301));
    }
  }

  private static void check(Update update, int n, Sample x, Sample y) {
    double[] newX = x.values.clone();
    double[] newY = y.values.clone();
    for (int i = 0; i < n; i++) {
      update.apply(newX, i, newY, i);
    }
    update.onArrays.call(n, x.array, y.array);
    x.assertHolds(newX);
    y.assertHolds(newY);
  }

  @ParameterizedTest
  @EnumSource
  void buffersAreAddressedAsInBlas(Update update) {
    for (DataType type : Types.floating()) {
      for (int xStep : new int[] {1, 3, -1, -2}) {
        for (int yStep : new int[] {1, 2, -1, -3}) {
          for (int n : new int[] {-1, 0, 1, 7, 67}) {
            checkBuffers(update, type, n, xStep, yStep);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aZeroIncrementActsAsThePlainLoopWould(Update update) {
    for (DataType type : new DataType[] {DOUBLE, FLOAT}) {
      checkBuffers(update, type, 5, 0, 1);
      checkBuffers(update, type, 5, -2, 0);
      checkBuffers(update, type, 5, 0, 0);
    }
  }

  private void checkBuffers(Update update, DataType type, int n, int xStep, int yStep) {
    BufferVector x = BufferVector.random(random, type, n, xStep);
    BufferVector y = BufferVector.random(random, type, n, yStep);
    update.apply(n, x, y);
    update.call(n, x, y);
    String call = type + ", n " + n + ", increments " + xStep + " and " + yStep;
    assertArrayEquals(x.memory, x.buffer.asDouble(), 0, call);
    assertArrayEquals(y.memory, y.buffer.asDouble(), 0, call);
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY", "AXPY", "AXPBY"})
  void overlappingVectorsActAsIfCopiedFirst(Update update) {
    int[] steps = {1, 1, 2, -1, -2};
    for (DataType type : Types.floating()) {
      for (int round = 0; round < 100; round++) {
        int n = 1 + random.nextInt(90);
        DataBuffer shared = vector(type, Inputs.values(random, type, 200)).data();
        BufferVector x = new BufferVector(shared, n, random.nextInt(6), steps[round % 5]);
        BufferVector y = new BufferVector(shared, n, random.nextInt(6), steps[round / 5 % 5]);
        update.apply(n, x, y);
        update.call(n, x, y);
        assertArrayEquals(y.memory, shared.asDouble(), 0, type + ", round " + round);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void aMatrixMayMeetItsOwnTranspose(DataType type) {
    INDArray matrix = counting(type, 3, 3);
    BLAS.axpy(9, 1, matrix.transpose(), matrix);
    assertHolds(matrix, 2, 6, 10, 6, 10, 14, 10, 14, 18);

    matrix = counting(type, 3, 3);
    BLAS.swap(matrix, matrix.transpose());
    assertHolds(matrix, 1, 4, 7, 2, 5, 8, 3, 6, 9);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void viewsThatNd4jMakesAreUpdatedInPlace(DataType type) {
    INDArray matrix = counting(type, 3, 3);
    INDArray block = matrix.get(interval(0, 2), interval(1, 3));
    BLAS.axpy(4, 10, counting(type, 2, 2), block);
    BLAS.scal(4, -1, block);
    assertHolds(matrix, 1, -12, -23, 4, -35, -46, 7, 8, 9);

    BLAS.rot(3, matrix.getColumn(0), matrix.getColumn(2), 0, 1);
    assertHolds(matrix, -23, -12, -1, -46, -35, -4, 9, 8, -7);

    INDArray target = counting(type, 2, 2, 2);
    BLAS.copy(counting(type, 2, 2, 2).permute(1, 0, 2), target);
    assertHolds(target, 1, 2, 5, 6, 3, 4, 7, 8);
  }

  @Test
  void anOffsetCountsFromAViewsOwnFirstElement() {
    INDArray matrix = counting(FLOAT, 3, 3);
    BLAS.scal(2, 10, matrix.getRow(1).data(), 1, 1);
    assertHolds(matrix, 1, 2, 3, 4, 50, 60, 7, 8, 9);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void specialScalarsFollowTheReferenceBlas(DataType type) {
    INDArray x = vector(type, NaN, POSITIVE_INFINITY, -1);
    INDArray y = vector(type, 1, 2, 3);
    BLAS.axpy(3, 0, x, y);
    assertHolds(y, 1, 2, 3);
    BLAS.axpby(3, 0, x, 2, y);
    assertHolds(y, 2, 4, 6);
    BLAS.scal(3, 0, x);
    assertArrayEquals(new double[] {NaN, NaN, -0.0}, doubles(x));
    BLAS.axpby(3, 1, y, 0, x);
    assertHolds(x, NaN, NaN, 6);
    BLAS.scal(2, NaN, y);
    assertHolds(y, NaN, NaN, 6);
  }

  @Test
  void halvesAreComputedInFloatAndRoundedOnce() {
    INDArray y = vector(FLOAT16, -60000, -2048);
    BLAS.axpy(2, 3, vector(FLOAT16, 32768, 683), y);
    assertHolds(y, 38304, 1);
  }
}
