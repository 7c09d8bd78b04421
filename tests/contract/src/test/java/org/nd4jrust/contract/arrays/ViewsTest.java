package org.nd4jrust.contract.arrays;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.indices;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4j.linalg.indexing.NDArrayIndex.newAxis;
import static org.nd4j.linalg.indexing.NDArrayIndex.point;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Checks.doubles;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;

class ViewsTest {
  private final Random random = new Random(7);

  /** A view of a random kind whose elements are their own row-major positions. */
  private Sample numbered(long[] shape) {
    double[] positions = IntStream.range(0, Inputs.length(shape)).asDoubleStream().toArray();
    return Sample.holding(random, FLOAT, positions, shape);
  }

  /** The view must show just the chosen elements of the whole, and write to just those. */
  private static void assertSelects(Sample whole, INDArray view, Predicate<long[]> chosen) {
    long[] shape = whole.array.shape();
    double[] selected =
        Arrays.stream(whole.values)
            .filter(position -> chosen.test(Inputs.indices(shape, (long) position)))
            .toArray();
    assertArrayEquals(selected, doubles(view), whole::toString);

    double[] expected = whole.values.clone();
    Arrays.stream(selected).forEach(position -> expected[(int) position] = -1);
    view.assign(-1);
    whole.assertHolds(expected);
  }

  @Test
  void getTakesPointsIntervalsAndNewAxes() {
    for (int round = 0; round < 500; round++) {
      long[] shape = Inputs.shape(random, 4, 6);
      List<INDArrayIndex> indices = new ArrayList<>();
      List<Long> sizes = new ArrayList<>();
      Predicate<long[]> chosen = at -> true;
      for (int k = 0; k < shape.length; k++) {
        int axis = k;
        int begin = random.nextInt((int) shape[axis]);
        int end = begin + 1 + random.nextInt((int) shape[axis] - begin);
        int step = 1 + random.nextInt(3);
        if (random.nextInt(5) == 0) {
          indices.add(newAxis());
          sizes.add(1L);
        }
        if (step == 3) {
          indices.add(point(begin));
          chosen = chosen.and(at -> at[axis] == begin);
        } else {
          indices.add(interval(begin, step, end, false));
          sizes.add((end - begin + step - 1L) / step);
          chosen =
              chosen.and(
                  at -> at[axis] >= begin && at[axis] < end && (at[axis] - begin) % step == 0);
        }
      }
      Sample whole = numbered(shape);
      INDArray view = whole.array.get(indices.toArray(new INDArrayIndex[0]));
      assertShape(view, sizes.stream().mapToLong(size -> size).toArray());
      assertSelects(whole, view, chosen);
    }
  }

  @Test
  void rowsColumnsAndSlices() {
    for (int round = 0; round < 100; round++) {
      long[] shape = random.longs(2, 2, 7).toArray();
      int index = random.nextInt(2);
      Sample whole = numbered(shape);
      assertSelects(whole, whole.array.getRow(index), at -> at[0] == index);
      whole = numbered(shape);
      assertSelects(whole, whole.array.getColumn(index), at -> at[1] == index);

      int axis = random.nextInt(4);
      whole = numbered(random.longs(4, 2, 5).toArray());
      assertSelects(whole, whole.array.slice(index, axis), at -> at[axis] == index);
    }
    assertShape(counting(FLOAT, 2, 3).getRow(1, true), 1, 3);
    assertShape(counting(FLOAT, 2, 3).getColumn(1, true), 2, 1);
  }

  @Test
  void tensorsAreNumberedRowMajorOverTheOtherAxes() {
    for (int index = 0; index < 10; index++) {
      Sample whole = numbered(new long[] {2, 3, 5, 4});
      assertEquals(10, whole.array.tensorsAlongDimension(1, 3));
      INDArray tensor = whole.array.tensorAlongDimension(index, -1, 1);
      assertShape(tensor, 3, 4);
      long wanted = index;
      assertSelects(whole, tensor, at -> at[0] * 5 + at[2] == wanted);
    }
  }

  @Test
  void permuteMovesAxes() {
    for (int round = 0; round < 200; round++) {
      long[] shape = Inputs.shape(random, 5, 4);
      int[] axes = Inputs.permutation(random, shape.length);
      Sample whole = numbered(shape);
      INDArray view = round % 2 == 0 ? whole.array.permute(axes) : whole.array.permutei(axes);
      for (int i = 0; i < whole.values.length; i++) {
        long[] at = Inputs.indices(shape, i);
        assertEquals(i, view.getDouble(Arrays.stream(axes).mapToLong(axis -> at[axis]).toArray()));
      }
    }
  }

  @Test
  void reshapeKeepsTheSequenceInEitherOrder() {
    long[][] shapes = {{24}, {2, 12}, {6, 4}, {2, 3, 4}, {4, 1, 6}, {3, 2, 2, 2}, {1, 24, 1}};
    for (int round = 0; round < 500; round++) {
      Sample whole = numbered(shapes[random.nextInt(shapes.length)]);
      long[] shape = shapes[random.nextInt(shapes.length)];
      assertShape(whole.array.reshape('f', shape), shape);
      assertHolds(whole.array.reshape('c', shape), whole.values);
      assertArrayEquals(columnMajor(whole.array), columnMajor(whole.array.reshape('f', shape)));
    }
  }

  private static double[] columnMajor(INDArray array) {
    int rank = array.rank();
    return doubles(array.permute(IntStream.range(0, rank).map(k -> rank - 1 - k).toArray()));
  }

  @Test
  void reshapeGivesAViewWheneverStridesAllow() {
    INDArray matrix = counting(INT32, 2, 5);
    INDArray block = matrix.get(all(), interval(1, 5));
    block.reshape(2, -1, 2).putScalar(1, 1, 0, 0);
    assertHolds(matrix, 1, 2, 3, 4, 5, 6, 7, 8, 0, 10);
    assertRefused(ND4JIllegalStateException.class, () -> block.reshape('c', true, 8), "no view");
    assertRefused(ND4JIllegalStateException.class, () -> block.reshape(3, 3), "[2, 4]", "[3, 3]");
  }

  @Test
  void listedIndicesGiveACopy() {
    INDArray matrix = counting(INT32, 3, 3);
    INDArray picked = matrix.get(indices(2, 0, 2), indices(1, 0));
    matrix.assign(0);
    assertShape(picked, 3, 2);
    assertHolds(picked, 8, 7, 2, 1, 8, 7);
    assertHolds(counting(INT32, 3, 3).get(point(1), indices(2, 0)), 6, 4);
  }

  @Test
  void writingToAReportedShapeHarmsNoArray() {
    INDArray first = counting(FLOAT, 2, 3);
    first.shape()[0] = 1000;
    first.stride()[0] = 1000;
    assertShape(counting(FLOAT, 2, 3), 2, 3);
    assertHolds(first.dup(), 1, 2, 3, 4, 5, 6);
  }

  @Test
  void aViewOutsideItsArrayIsRefused() {
    INDArray matrix = counting(FLOAT, 4, 4).get(interval(0, 2), interval(0, 3));
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertRefused(refusal, () -> matrix.get(point(2)), "2", "[2, 3]");
    assertRefused(refusal, () -> matrix.get(all(), indices(0, 3)), "3", "[2, 3]");
    assertRefused(refusal, () -> matrix.slice(0, 2), "axis 2");
    assertRefused(refusal, () -> matrix.permute(0, 0), "permute", "[0, 0]");
    assertRefused(refusal, () -> matrix.tensorAlongDimension(2, 1), "number 2");
    assertRefused(IllegalStateException.class, () -> matrix.get(all(), interval(1, 4)), "axis 1");
    assertRefused(IllegalStateException.class, () -> matrix.get(all(), all(), all()), "too many");
    assertThrows(RuntimeException.class, () -> matrix.getRow(2));
  }
}
