package org.nd4jrust.contract.math;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4j.linalg.api.buffer.DataType.INT8;
import static org.nd4j.linalg.api.buffer.DataType.UINT64;
import static org.nd4j.linalg.api.buffer.DataType.UINT8;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Inputs.vector;
import static org.nd4jrust.contract.support.NamedOps.assertOpRefuses;
import static org.nd4jrust.contract.support.NamedOps.named;

import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class BitsAndCountsTest {
  /** Several blocks, and more than one task. */
  private static final int LENGTH = 40_001;

  private final Random random = new Random(3);

  private static void assertPairwise(
      String name, DataType type, long[] x, long[] y, LongBinaryOperator expected) {
    INDArray found = named(name, Nd4j.createFromArray(x).castTo(type), Nd4j.createFromArray(y));
    assertEquals(type, found.dataType());
    long[] values = found.castTo(INT64).data().asLong();
    for (int i = 0; i < x.length; i++) {
      assertEquals(expected.applyAsLong(x[i], y[i]), values[i], name);
    }
  }

  @Test
  void shiftsAndRotationsAreJavas() {
    long[] ints = random.ints(LENGTH).asLongStream().toArray();
    long[] longs = random.longs(LENGTH).toArray();
    long[] within = random.longs(LENGTH, 0, 32).toArray();
    long[] any = random.longs(LENGTH, -99, 99).toArray();
    assertPairwise("shift_bits", INT32, ints, within, (x, n) -> (int) x << n);
    assertPairwise("rshift_bits", INT32, ints, within, (x, n) -> x >> n);
    assertPairwise("rshift_bits", UINT64, longs, within, (x, n) -> x >>> n);
    assertPairwise(
        "cyclic_shift_bits", INT32, ints, any, (x, n) -> Integer.rotateLeft((int) x, (int) n));
    assertPairwise("cyclic_rshift_bits", INT64, longs, any, (x, n) -> Long.rotateRight(x, (int) n));
    assertPairwise("bitwise_xor", INT64, longs, ints, (x, y) -> x ^ y);
  }

  @Test
  void aCountOutsideTheWidthShiftsEverythingOut() {
    INDArray counts = vector(INT8, 8, 100, -1);
    assertHolds(named("shift_bits", vector(INT8, -1), counts), 0, 0, 0);
    assertHolds(named("rshift_bits", vector(INT8, -9), counts), -1, -1, -1);
    assertHolds(named("rshift_bits", vector(UINT8, 255), counts), 0, 0, 0);
  }

  @Test
  void onlyATypesOwnBitsAreCounted() {
    assertHolds(named("bits_hamming_distance", vector(INT8, -1, 3), vector(INT8, 0, 1)), 9);
  }

  @Test
  void histogramsSkipNanAndClampInfinities() {
    double infinity = Double.POSITIVE_INFINITY;
    INDArray x = vector(DOUBLE, -infinity, -1e308, Double.NaN, 0, 1e308, 1e308, infinity);
    assertHolds(named("histogram", x, 3), 2, 1, 3);
    assertHolds(named("histogram", vector(FLOAT, 4, 4), 2), 2, 0);
  }

  @Test
  void aValueOnAnEdgeCountsInTheBinAbove() {
    for (int most = 1; most <= 60; most++) {
      INDArray x = Nd4j.createFromArray(IntStream.rangeClosed(0, most).toArray());
      for (int bins = 1; bins <= 30; bins++) {
        double[] counts = new double[bins];
        for (int value = 0; value <= most; value++) {
          counts[Math.min(bins - 1, value * bins / most)]++;
        }
        assertHolds(named("histogram", x, bins), counts);
      }
    }
  }

  @Test
  void refusalsSayWhy() {
    INDArray classes = vector(INT32, 0, 3);
    assertOpRefuses("labels: index 3", "confusion_matrix", classes, classes, 3);
    assertOpRefuses("index -1", "bincount", vector(INT32, 2, -1));
    assertOpRefuses("not an integer type", "bitwise_and", vector(FLOAT, 1), classes);
    assertOpRefuses("must end in 2", "bitcast", vector(INT32, 1, 2, 3), INT64.toInt());
  }
}
