package org.nd4jrust.contract.movement;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.indices;
import static org.nd4j.linalg.indexing.NDArrayIndex.point;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertShape;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.ViewKind;

/** The methods of {@code INDArray} that read or write some of the elements. */
class SelectionTest {
  private final Random random = new Random(41);

  private Sample sample(ViewKind kind, long[] shape, double... values) {
    return new Sample(random, kind, DataType.DOUBLE, values, shape);
  }

  private Sample twoByThree(ViewKind kind) {
    return sample(kind, new long[] {2, 3}, 1, 2, 3, 4, 5, 6);
  }

  @ParameterizedTest
  @EnumSource
  void ravelReadsInTheOrderGiven(ViewKind kind) {
    INDArray x = twoByThree(kind).array;
    assertShape(x.ravel('f'), 6);
    assertHolds(x.ravel('c'), 1, 2, 3, 4, 5, 6);
    assertHolds(x.ravel('f'), 1, 4, 2, 5, 3, 6);
  }

  @ParameterizedTest
  @EnumSource
  void aColumnOfRankOneRunsDownASquareMatrix(ViewKind kind) {
    Sample x = sample(kind, new long[] {2, 2}, 1, 2, 3, 4);
    x.array.putiColumnVector(sample(kind, new long[] {2}, 10, 20).array);
    x.assertHolds(10, 10, 20, 20);
    x.array.addiColumnVector(Inputs.vector(DataType.FLOAT, 1, 2));
    x.assertHolds(11, 11, 22, 22);
  }

  @Test
  void aTensorHasTheOrderInWhichItIsEvenlySpaced() {
    INDArray x = Inputs.counting(DataType.FLOAT, 4, 2, 3).permute(2, 0, 1);
    assertEquals('f', x.tensorAlongDimension(0, 0, 2).ordering());
    assertEquals('c', x.tensorAlongDimension(0, 1, 2).ordering());
  }

  @Test
  void aLoneRowOrColumnHasOnlyOneIndex() {
    INDArray row = Nd4j.zeros(1, 3);
    assertThrows(IllegalArgumentException.class, () -> row.putRow(1, Nd4j.ones(3)));
    assertThrows(IllegalArgumentException.class, () -> row.transpose().putColumn(1, Nd4j.ones(3)));
    assertHolds(row, 0, 0, 0);
    assertHolds(row.putRow(0, Nd4j.ones(3)), 1, 1, 1);
  }

  @Test
  void getByAnArrayOfIndicesKeepsEveryBit() {
    long big = (1L << 60) + 1;
    INDArray x = Nd4j.createFromArray(big, big + 1, big + 2, big + 3);
    assertArrayEquals(new long[] {big + 3, big}, x.get(Nd4j.createFromArray(3, 0)).toLongVector());
    INDArray coordinates = Nd4j.createFromArray(new int[][] {{1, 0, 1}, {0, 1, 1}});
    assertArrayEquals(
        new long[] {big + 1, big + 2, big + 3},
        x.reshape(2, 2).transpose().get(coordinates).toLongVector());
    assertThrows(IllegalArgumentException.class, () -> x.get(Nd4j.createFromArray(0, 4)));
  }

  @ParameterizedTest
  @EnumSource
  void aNumberIsPutAtListedPositions(ViewKind kind) {
    Sample x = twoByThree(kind);
    assertThrows(
        IllegalArgumentException.class,
        () -> x.array.put(new INDArrayIndex[] {all(), indices(0, 3)}, 9));
    x.assertUnchanged();
    x.array.put(new INDArrayIndex[] {indices(1), indices(2, 0)}, 9);
    x.assertHolds(1, 2, 3, 9, 5, 9);
    x.array.put(new INDArrayIndex[] {all(), point(1)}, 7);
    x.assertHolds(1, 7, 3, 9, 7, 9);
  }

  @ParameterizedTest
  @EnumSource
  void aRowOfIndicesNamesSlicesToPut(ViewKind kind) {
    Sample x = sample(kind, new long[] {3, 2}, 1, 2, 3, 4, 5, 6);
    INDArray values = Inputs.vector(DataType.DOUBLE, 8, 9);
    assertThrows(
        IllegalArgumentException.class, () -> x.array.put(Nd4j.createFromArray(0, 3), values));
    x.assertUnchanged();
    x.array.put(Nd4j.createFromArray(2, 0), values);
    x.assertHolds(8, 9, 3, 4, 8, 9);
  }

  @ParameterizedTest
  @EnumSource
  void putWhereComparesWithItsFirstArgument(ViewKind kind) {
    Sample x = twoByThree(kind);
    INDArray bounds = sample(kind, new long[] {2, 3}, 0, 9, 0, 9, 9, 0).array;
    assertHolds(x.array.putWhere(4, 0, Conditions.greaterThan(0)), 1, 2, 3, 4, 0, 0);
    assertHolds(x.array.putWhere(2, x.array.neg(), Conditions.lessThan(0)), -1, 2, 3, 4, 5, 6);
    assertHolds(
        x.array.putWhere(bounds, x.array.neg(), Conditions.lessThan(0)), 1, -2, 3, -4, -5, 6);
    x.assertUnchanged();
  }

  @ParameterizedTest
  @EnumSource
  void mediansAreTheSameInAnyLayout(ViewKind kind) {
    INDArray x = sample(kind, new long[] {2, 3}, 32, 1, 8, 2, 16, 4).array;
    assertEquals(6, x.medianNumber().doubleValue());
    assertHolds(x.median(0, 1), 6);
    assertHolds(x.median(1), 8, 4);
    INDArray cube =
        sample(kind, new long[] {2, 2, 3}, 32, 1, 8, 2, 16, 4, 90, 50, 3, 7, 0, 21).array;
    assertHolds(cube.median(1, 2), 6, 14);
    assertHolds(cube.median(2, 0), 20, 5.5);
  }

  /** ND4J puts percentile p at rank p (n + 1) / 100, counting from 1. */
  @Test
  void percentilesInterpolateAtBothEnds() {
    INDArray x = Nd4j.createFromArray(IntStream.rangeClosed(1, 999).asDoubleStream().toArray());
    assertEquals(1, x.percentileNumber(0).doubleValue());
    assertEquals(2.5, x.percentileNumber(0.25).doubleValue(), 1e-12);
    assertEquals(997.5, x.percentileNumber(99.75).doubleValue(), 1e-12);
    assertEquals(999, x.percentileNumber(100).doubleValue());
  }

  @Test
  void aBufferRefusesToAssignWithoutAdvancing() {
    DataBuffer buffer = Nd4j.zeros(2).data();
    long[] positions = {1, 0};
    double[] values = {5, 6};
    assertThrows(IllegalArgumentException.class, () -> buffer.assign(positions, values, false, 0));
    buffer.assign(positions, values, false, 1L << 32);
    assertArrayEquals(new double[] {0, 5}, buffer.asDouble());
  }
}
