package org.nd4jrust.contract.movement;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.contract.movement.Reference.assertResult;
import static org.nd4jrust.contract.movement.Reference.repeatedly;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.array;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
import java.util.List;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.ShortPointer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.DataTypeEx;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.NDArrayFactory;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** Sums and means of whole arrays, and conversions of raw memory. */
class CombiningTest {
  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void accumulatingAddsToTheTargetAndAveragingReplacesAll(DataType type) {
    repeatedly(
        random -> {
          long[] shape = Inputs.shape(random, 3, 12);
          Sample x = Sample.random(random, type, shape);
          Sample y = Sample.random(random, type, shape);
          Sample target = Sample.random(random, type, shape);
          Nd4j.accumulate(target.array, List.of(x.array, target.array, y.array));
          double[] expected = new double[x.values.length];
          Arrays.setAll(expected, i -> 2 * target.values[i] + x.values[i] + y.values[i]);
          target.assertHolds(expected);

          Nd4j.averageAndPropagate(target.array, List.of(x.array, y.array));
          Arrays.setAll(expected, i -> (x.values[i] + y.values[i]) / 2);
          Arrays.setAll(expected, i -> type.isFPType() ? expected[i] : (long) expected[i]);
          List.of(x, y, target).forEach(sample -> sample.assertHolds(expected));
        });
  }

  @Test
  void aMeanIsNotLostToOverflow() {
    INDArray[] longs = {
      Nd4j.createFromArray(Long.MAX_VALUE), Nd4j.createFromArray(Long.MAX_VALUE - 2)
    };
    assertEquals(Long.MAX_VALUE - 1, Nd4j.averageAndPropagate(longs).getLong(0));
    INDArray[] halves = {vector(DataType.FLOAT16, 65504), vector(DataType.FLOAT16, 65504)};
    assertHolds(Nd4j.averageAndPropagate(halves), 65504);
  }

  @Test
  void longArraysAreSummedInTasks() {
    INDArray x = counting(DataType.FLOAT, 300, 401).dup('f');
    assertResult(Nd4j.accumulate(x, x, x), x.shape(), i -> 3 * (401 * i[0] + i[1] + 1));
  }

  @Test
  void arraysOfUnequalLengthAreRefused() {
    INDArray x = counting(DataType.FLOAT, 2);
    List<INDArray> arrays = List.of(x, counting(DataType.FLOAT, 3));
    assertRefused(
        IllegalArgumentException.class,
        () -> Nd4j.averageAndPropagate(arrays),
        "average",
        "[2]",
        "[3]");
    assertHolds(x, 1, 2);
  }

  @Test
  void anArrayIsNarrowedAndWidenedAgain() {
    INDArray x = array(DataType.FLOAT, new double[] {1.5, -2, 2049, 0}, 2, 2);
    NDArrayFactory factory = Nd4j.factory();
    assertTrue(factory.convertDataEx(DataTypeEx.FLOAT, x, DataTypeEx.FLOAT16).isCompressed());
    assertFalse(factory.convertDataEx(DataTypeEx.FLOAT16, x, DataTypeEx.DOUBLE).isCompressed());
    assertEquals(array(DataType.DOUBLE, new double[] {1.5, -2, 2048, 0}, 2, 2), x);
  }

  @Test
  void conversionStaysWithinItsMemory() {
    NDArrayFactory factory = Nd4j.factory();
    try (FloatPointer source = new FloatPointer(1.9f, -3f, 5f);
        ShortPointer target = new ShortPointer(2)) {
      factory.convertDataEx(DataTypeEx.FLOAT, source, DataTypeEx.INT16, target, 2);
      assertArrayEquals(new short[] {1, -3}, new short[] {target.get(0), target.get(1)});
      assertRefused(
          IllegalArgumentException.class,
          () -> factory.convertDataEx(DataTypeEx.FLOAT, source, DataTypeEx.INT16, target, 3),
          "convertDataEx",
          "4 bytes");
    }
    DataBuffer floats = Nd4j.createBuffer(new float[4]);
    assertRefused(
        IllegalArgumentException.class,
        () -> factory.convertDataEx(DataTypeEx.DOUBLE, floats, DataTypeEx.INT8),
        "16 bytes");
    assertRefused(
        UnsupportedOperationException.class,
        () -> factory.convertDataEx(DataTypeEx.FLOAT, floats, DataTypeEx.THRESHOLD),
        "THRESHOLD");
  }
}
