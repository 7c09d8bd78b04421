package org.nd4jrust.contract.movement;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4jrust.contract.movement.Reference.repeatedly;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.withThreads;
import static org.nd4jrust.contract.support.Inputs.vector;
import static org.nd4jrust.contract.support.NamedOps.assertOpRefuses;
import static org.nd4jrust.contract.support.NamedOps.named;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

class SegmentTest {
  /** Combines each row of the values into the row of the result that its id names. */
  private static double[] folded(
      double[] result, double[] values, int[] ids, DoubleBinaryOperator op) {
    int width = values.length / ids.length;
    for (int i = 0; i < values.length; i++) {
      int slot = ids[i / width] * width + i % width;
      result[slot] = op.applyAsDouble(result[slot], values[i]);
    }
    return result;
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void rowsOfAnyViewMeetInTheirSegments(DataType type) {
    repeatedly(
        random -> {
          Sample data = Sample.random(random, type, 5, 2, 3);
          Sample start = Sample.random(random, type, 4, 2, 3);
          int[] ids = random.ints(5, 0, 4).toArray();
          INDArray idArray = Nd4j.createFromArray(ids);
          assertHolds(
              named("unsorted_segment_sum", data.array, idArray, 4),
              folded(new double[24], data.values, ids, Double::sum));
          assertHolds(
              named("scatter_max", start.array, idArray, data.array),
              folded(start.values.clone(), data.values, ids, Math::max));
          assertHolds(
              named("scatter_min", start.array, idArray, data.array),
              folded(start.values.clone(), data.values, ids, Math::min));
        });
  }

  /** The shapes cross the edges of tiles and tasks in each direction. */
  @ParameterizedTest
  @CsvSource({"200000, 1, 3001", "200000, 1, 1", "3000, 65, 70", "90, 2100, 7", "50, 40, 5000"})
  void largeSumsAreRoundedOnceOnAnyNumberOfThreads(int rows, int width, int segments) {
    Random random = new Random(rows);
    double[] values = random.doubles(rows * width).map(value -> (float) value).toArray();
    INDArray data = Nd4j.createFromArray(values).castTo(DataType.FLOAT).reshape(rows, width);
    int[] ids = random.ints(rows, 0, segments).toArray();
    double[] sums = folded(new double[segments * width], values, ids, Double::sum);
    for (int threads : new int[] {1, 3}) {
      INDArray result =
          withThreads(
              threads,
              () -> named("unsorted_segment_sum", data, Nd4j.createFromArray(ids), segments));
      assertArrayEquals(
          Arrays.stream(sums).map(sum -> (float) sum).toArray(), result.data().asDouble());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "BYTE, -128, 127",
    "UBYTE, 0, 255",
    "INT, -2147483648, 2147483647",
    "UINT32, 0, 4294967295",
    "HALF, -65504, 65504",
    "DOUBLE, -1.7976931348623157e308, 1.7976931348623157e308"
  })
  void anEmptySegmentHasTheIdentity(DataType type, double least, double greatest) {
    INDArray data = vector(type, 5);
    INDArray ids = Nd4j.createFromArray(1);
    assertHolds(named("unsorted_segment_max", data, ids, 2), least, 5);
    assertHolds(named("unsorted_segment_min", data, ids, 2), greatest, 5);
    assertHolds(named("unsorted_segment_prod", data, ids, 2), 1, 5);
    assertHolds(named("unsorted_segment_mean", data, ids, 2), 0, 5);
    assertHolds(named("segment_min", data, ids), 0, 5);
  }

  @Test
  void aNanIsTheExtremeOfItsSegmentAlone() {
    double nan = Double.NaN;
    INDArray data = vector(DataType.FLOAT, nan, 1, 2, nan, 3, 4);
    INDArray ids = Nd4j.createFromArray(0, 0, 1, 1, 2, 2);
    assertHolds(named("segment_max", data, ids), nan, nan, 4);
    assertHolds(named("segment_min", data, ids), nan, nan, 3);
    assertHolds(named("scatter_max", Nd4j.zeros(DataType.FLOAT, 3), ids, data), nan, nan, 4);
  }

  @Test
  void longsStayExact() {
    INDArray data = Nd4j.createFromArray(Long.MAX_VALUE - 3, 2L);
    assertEquals(
        Long.MAX_VALUE - 1, named("segment_sum", data, Nd4j.createFromArray(0, 0)).getLong(0));
  }

  @Test
  void refusalsSayWhatIsWrong() {
    INDArray data = vector(DataType.FLOAT, 1, 2, 3);
    assertOpRefuses("not in ascending order", "segment_sum", data, Nd4j.createFromArray(1, 0, 1));
    assertOpRefuses("index -1", "unsorted_segment_sum", data, Nd4j.createFromArray(0, -1, 1), 2);
    assertOpRefuses("index 2", "unsorted_segment_max", data, Nd4j.createFromArray(0, 2, 1), 2);
    assertOpRefuses("[3] and [2]", "segment_mean", data, Nd4j.createFromArray(0, 1));
    assertOpRefuses(
        "number of segments", "unsorted_segment_sum", data, Nd4j.createFromArray(0, 1, 1));
  }

  @Test
  void aProductsGradientDoesNotNeedTheWholeProduct() {
    double infinity = Double.POSITIVE_INFINITY;
    INDArray data = vector(DataType.DOUBLE, 1e-200, 1e-200, infinity, 3, 0, 1e200, 1e200, 1e200);
    INDArray ids = vector(DataType.INT32, 0, 0, 1, 1, 2, 2, 2, 2);
    INDArray gradient = named("segment_prod_bp", data, ids, vector(DataType.DOUBLE, 1, 2, 1));
    assertHolds(gradient, 1e-200, 1e-200, 6, infinity, infinity, 0, 0, 0);
  }
}
