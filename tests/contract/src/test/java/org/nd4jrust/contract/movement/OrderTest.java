package org.nd4jrust.contract.movement;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.nd4jrust.contract.movement.Reference.assertResult;
import static org.nd4jrust.contract.movement.Reference.at;
import static org.nd4jrust.contract.movement.Reference.repeatedly;
import static org.nd4jrust.contract.movement.Reference.tensorPositions;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Checks.withThreads;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;
import static org.nd4jrust.contract.support.NamedOps.named;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.custom.TopK;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.NamedOps;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** Sorting, and selecting the greatest. */
class OrderTest {
  private static final double NAN = Double.NaN;
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void eachTensorIsSortedIntoRowMajorOrder(DataType type) {
    repeatedly(
        random -> {
          long[] shape = Inputs.shape(random, 4, 7);
          int[] axes = Reference.someAxes(random, shape.length);
          Sample x = Sample.random(random, type, shape);
          boolean descending = random.nextBoolean();
          double[] expected = x.values.clone();
          for (List<Integer> places : tensorPositions(shape, axes)) {
            double[] sorted = places.stream().mapToDouble(i -> x.values[i]).sorted().toArray();
            for (int j = 0; j < sorted.length; j++) {
              expected[places.get(j)] = sorted[descending ? sorted.length - 1 - j : j];
            }
          }
          assertSame(x.array, Nd4j.factory().sort(x.array, descending, axes));
          x.assertHolds(expected);
        });
  }

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void aWholeArrayIsSortedByLinearIndex(DataType type) {
    repeatedly(
        random -> {
          Sample x = Sample.random(random, type, 2, 1 + random.nextInt(4), 3);
          assertSame(x.array, Nd4j.sort(x.array, true));
          assertArrayEquals(
              DoubleStream.of(x.values).sorted().toArray(),
              LongStream.range(0, x.values.length).mapToDouble(x.array::getDouble).toArray());
        });
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void nansOfEitherSignComeLastInBothDirections(DataType type) {
    double negativeNan = Double.longBitsToDouble(-1L);
    INDArray x = vector(type, NAN, 1, -INFINITY, negativeNan, INFINITY, -0.5, 0);
    assertHolds(Nd4j.sort(x, true), -INFINITY, -0.5, 0, 1, INFINITY, NAN, NAN);
    assertHolds(Nd4j.sort(x, false), INFINITY, 1, 0, -0.5, -INFINITY, NAN, NAN);
  }

  @Test
  void aLongVectorIsSortedAlikeByAnyNumberOfThreads() {
    long[] values = new Random(4).longs(300_000).toArray();
    long[] expected = LongStream.of(values).sorted().toArray();
    for (int threads : new int[] {1, 3}) {
      INDArray sorted = withThreads(threads, () -> Nd4j.sort(Nd4j.createFromArray(values), true));
      assertArrayEquals(expected, sorted.toLongVector());
    }
  }

  @Test
  void unsignedValuesAboveTheSignBitAreGreatest() {
    assertHolds(Nd4j.sort(vector(DataType.UINT8, 200, 3, 128, 127), true), 3, 127, 128, 200);
  }

  @Test
  void sortingRefusesAMissingAxisAndAcceptsNoElements() {
    INDArray x = vector(DataType.FLOAT, 2, 1);
    assertRefused(IllegalArgumentException.class, () -> Nd4j.sort(x, 1, true), "sort", "axis 1");
    assertHolds(x, 2, 1);
    assertShape(Nd4j.sort(Nd4j.create(DataType.FLOAT, 0, 3), 1, true), 0, 3);
  }

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void topKIsThePrefixOfAStableSort(DataType type) {
    repeatedly(
        random -> {
          int rows = 1 + random.nextInt(3);
          int length = 1 + random.nextInt(random.nextBoolean() ? 10 : 700);
          int k = 1 + random.nextInt(Math.min(length, random.nextBoolean() ? 5 : 700));
          boolean sorted = random.nextBoolean();
          Sample x = Sample.random(random, type, rows, length);
          int[][] best = new int[rows][];
          for (int r = 0; r < rows; r++) {
            int row = r;
            Comparator<Integer> greaterFirst = Comparator.comparingDouble(i -> -at(x, row, i));
            IntStream top =
                IntStream.range(0, length).boxed().sorted(greaterFirst).limit(k).mapToInt(i -> i);
            best[r] = (sorted ? top : top.sorted()).toArray();
          }
          INDArray[] result = Nd4j.exec(NamedOps.op("top_k", x.array, k, sorted));
          long[] shape = {rows, k};
          assertResult(result[1], shape, i -> best[(int) i[0]][(int) i[1]]);
          assertResult(result[0], shape, i -> at(x, i[0], best[(int) i[0]][(int) i[1]]));
        });
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void topKRanksNanFirstAndTheTwoZerosAlike(DataType type) {
    double[] values = new double[400];
    Arrays.fill(values, -1);
    values[70] = -0.0;
    values[140] = 0.0;
    values[200] = INFINITY;
    values[270] = Double.longBitsToDouble(-1L);
    values[399] = NAN;
    assertHolds(Nd4j.exec(new TopK(vector(type, values), 4, true))[1], 270, 399, 200, 70);
    assertHolds(NamedOps.all("top_k", vector(type, values), 4, 0, false)[1], 70, 200, 270, 399);
  }

  @Test
  void topKRefusesMoreThanThereAre() {
    INDArray x = counting(DataType.FLOAT, 3);
    assertRefused(IllegalArgumentException.class, () -> named("top_k", x, 4), "top_k", "k is 4");
  }

  @Test
  void inTopKTellsLongsApart() {
    long big = 1L << 60;
    INDArray scores = Nd4j.createFromArray(new long[][] {{big, big + 1}, {big, big + 1}});
    assertHolds(named("in_top_k", scores, Nd4j.createFromArray(0, 1), 1), 0, 1);
  }
}
