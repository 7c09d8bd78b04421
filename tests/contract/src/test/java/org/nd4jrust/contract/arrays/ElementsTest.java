package org.nd4jrust.contract.arrays;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4j.linalg.api.buffer.DataType.UINT16;
import static org.nd4j.linalg.api.buffer.DataType.UINT32;
import static org.nd4j.linalg.api.buffer.DataType.UINT64;
import static org.nd4j.linalg.api.buffer.DataType.UINT8;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

class ElementsTest {
  private final Random random = new Random(6);

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void eachElementOfAnyViewIsReadAndWrittenAlone(DataType type) {
    for (int round = 0; round < 50; round++) {
      long[] shape = Inputs.shape(random, 5, 4);
      Sample sample = Sample.random(random, type, shape);
      double[] replacements = Inputs.values(random, type, sample.values.length);
      for (int i = 0; i < replacements.length; i++) {
        long[] indices = Inputs.indices(shape, i);
        assertEquals(sample.values[i], sample.array.getDouble(indices), sample::toString);
        assertEquals(sample.values[i], sample.array.getFloat(indices));
        assertEquals(sample.values[i], sample.array.getLong(indices));
        assertEquals(sample.values[i], sample.array.getScalar(indices).getDouble(0));
        sample.array.putScalar(indices, replacements[i]);
      }
      sample.assertHolds(replacements);
    }
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void vectorsAndMatricesOfAnyViewBecomeJavaArrays(DataType type) {
    for (int round = 0; round < 30; round++) {
      double[] values = {1, 2, 3, 4, 5, 6};
      INDArray vector = Sample.holding(random, type, values, 6).array;
      assertArrayEquals(values, vector.toDoubleVector());
      assertArrayEquals(new float[] {1, 2, 3, 4, 5, 6}, vector.toFloatVector());
      assertArrayEquals(new int[] {1, 2, 3, 4, 5, 6}, vector.toIntVector());
      assertArrayEquals(new long[] {1, 2, 3, 4, 5, 6}, vector.toLongVector());
      INDArray matrix = Sample.holding(random, type, values, 2, 3).array;
      assertArrayEquals(new double[][] {{1, 2, 3}, {4, 5, 6}}, matrix.toDoubleMatrix());
      assertArrayEquals(new int[][] {{1, 2, 3}, {4, 5, 6}}, matrix.toIntMatrix());
    }
  }

  @Test
  void aSingleIndexFollowsTheArraysOrderAndANegativeOneCountsFromTheEnd() {
    INDArray matrix = counting(FLOAT, 2, 3);
    assertEquals(2, matrix.getDouble(1));
    assertEquals(4, matrix.dup('f').getDouble(1));
    assertEquals(6, matrix.getDouble(-1));
    assertHolds(matrix.putScalar(-1, -3, 0), 1, 2, 3, 0, 5, 6);
  }

  @Test
  void everyTypeKeepsItsWholeRange() {
    assertHolds(vector(UINT8, 255), 255);
    assertHolds(vector(UINT16, 65_535), 65_535);
    assertHolds(vector(UINT32, 0xffff_ffffL), 0xffff_ffffL);
    assertHolds(vector(UINT64, 0x1.8p63), 0x1.8p63);

    INDArray longs = Nd4j.create(INT64, 2).put(1, Nd4j.scalar(Long.MIN_VALUE + 1));
    assertEquals(Long.MIN_VALUE + 1, longs.getLong(1));
    assertEquals(Long.MIN_VALUE + 1, longs.getNumber(1L).longValue());
    assertArrayEquals(new long[] {0, Long.MIN_VALUE + 1}, longs.toLongVector());
  }

  @Test
  void halvesRoundToNearestWithTiesToEven() {
    INDArray half = Nd4j.create(FLOAT16, 4);
    half.putScalar(0, 2049.0).putScalar(1, 2051.0).putScalar(2, 2049.000001).putScalar(3, 65_520.0);
    assertHolds(half, 2048, 2052, 2050, Double.POSITIVE_INFINITY);
    INDArray brain = Nd4j.create(BFLOAT16, 3);
    brain.putScalar(0, 257.0).putScalar(1, 259.0).putScalar(2, 257.0000001);
    assertHolds(brain, 256, 260, 258);
  }

  @Test
  void anIndexOutsideTheViewIsRefusedEvenIfTheBufferHasIt() {
    INDArray matrix = counting(FLOAT, 2, 3);
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertRefused(refusal, () -> matrix.getDouble(0, 3), "3", "[2, 3]");
    assertRefused(refusal, () -> matrix.getDouble(-7), "-7");
    assertRefused(refusal, () -> matrix.getRow(0).putScalar(3, 0.0), "[3]");
    assertRefused(refusal, () -> matrix.putScalar(new long[] {0, 0, 1}, 0.0), "too many");
    assertRefused(IllegalStateException.class, () -> Nd4j.empty(FLOAT).getDouble(0), "empty");
    assertHolds(matrix, 1, 2, 3, 4, 5, 6);
  }
}
