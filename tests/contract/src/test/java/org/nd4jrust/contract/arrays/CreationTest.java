package org.nd4jrust.contract.arrays;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4j.linalg.api.buffer.DataType.INT8;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Types;

class CreationTest {
  private static void check(INDArray array, DataType type, double... expected) {
    assertEquals(type, array.dataType());
    assertHolds(array, expected);
  }

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void zerosOnesScalarsAndEmptyArrays(DataType type) {
    check(Nd4j.zeros(type, 2, 2), type, 0, 0, 0, 0);
    check(Nd4j.ones(type, 3), type, 1, 1, 1);
    check(Nd4j.scalar(type, 1), type, 1);
    assertShape(Nd4j.scalar(type, 1));
    assertShape(Nd4j.createUninitialized(type, 2, 3), 2, 3);

    for (INDArray empty : List.of(Nd4j.empty(type), Nd4j.create(type, 2, 0))) {
      assertTrue(empty.isEmpty());
      check(empty.dup(), type);
      check(empty.castTo(FLOAT), FLOAT);
    }
  }

  @Test
  void aJavaArrayGivesItsType() {
    check(Nd4j.createFromArray(1.5, -2), DOUBLE, 1.5, -2);
    check(Nd4j.createFromArray(1.5f, -2f), FLOAT, 1.5, -2);
    check(Nd4j.createFromArray(1L << 40, -2L), INT64, 0x1p40, -2);
    check(Nd4j.createFromArray(70_000, -2), INT32, 70_000, -2);
    check(Nd4j.createFromArray(new short[] {300, -2}), INT16, 300, -2);
    check(Nd4j.createFromArray(new byte[] {100, -2}), INT8, 100, -2);
    check(Nd4j.createFromArray(true, false), BOOL, 1, 0);
    assertEquals(Long.MAX_VALUE - 1, Nd4j.createFromArray(Long.MAX_VALUE - 1).getLong(0));
  }

  @Test
  void flatDataFollowsTheOrderAndNestedDataDoesNot() {
    double[] flat = {1, 2, 3, 4, 5, 6};
    check(Nd4j.create(flat, new long[] {2, 3}, 'c'), DOUBLE, 1, 2, 3, 4, 5, 6);
    check(Nd4j.create(flat, new long[] {2, 3}, 'f'), DOUBLE, 1, 3, 5, 2, 4, 6);
    for (char order : new char[] {'c', 'f'}) {
      INDArray nested = Nd4j.create(new float[][] {{1, 2, 3}, {4, 5, 6}}, order);
      check(nested, FLOAT, flat);
      assertEquals(order, nested.ordering());
    }
    assertShape(Nd4j.createFromArray(new int[][][] {{{1, 2, 3}}, {{4, 5, 6}}}), 2, 1, 3);
  }

  @Test
  void anArrayOverABufferSharesIt() {
    DataBuffer buffer = counting(INT32, 12).data();
    INDArray array = Nd4j.create(buffer, new long[] {2, 2}, new long[] {4, 2}, 5, 'c');
    check(array, INT32, 6, 8, 10, 12);
    array.putScalar(1, 0, -1);
    assertEquals(-1, buffer.getInt(9));
  }

  @Test
  void slicesAreJoined() {
    List<INDArray> slices = List.of(counting(DOUBLE, 2), counting(DOUBLE, 2, 2).getColumn(1));
    check(Nd4j.create(slices, new long[] {2, 2}), DOUBLE, 1, 2, 2, 4);
  }

  @Test
  void aPaddedArrayLiesInsideItsBuffer() {
    long[] ones = {1, 1};
    INDArray array = Nd4j.factory().create(FLOAT, new long[] {2, 2}, ones, ones, 'c', null);
    array.assign(counting(FLOAT, 2, 2));
    assertHolds(Nd4j.create(array.data().originalDataBuffer()), 0, 0, 0, 0, 1, 2, 0, 3, 4);
  }

  @Test
  void aShapeThatTheDataDoesNotFillIsRefused() {
    DataBuffer buffer = counting(FLOAT, 4).data();
    long[] shape = {2, 2};
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertThrows(refusal, () -> Nd4j.create(buffer, shape, new long[] {3, 1}, 0, 'c'));
    assertThrows(refusal, () -> Nd4j.create(buffer, shape, new long[] {2, 1}, 1, 'c'));
    assertThrows(refusal, () -> Nd4j.create(buffer, shape, new long[] {2, 1}, -1, 'c'));
    assertThrows(refusal, () -> Nd4j.create(buffer, shape, new long[] {Long.MAX_VALUE, 1}, 0, 'c'));
    assertThrows(RuntimeException.class, () -> Nd4j.create(new double[][] {{1, 2}, {3}}));
    assertRefused(refusal, () -> Nd4j.create(FLOAT, 1L << 40, 1L << 40), "not a valid shape");
    assertThrows(OutOfMemoryError.class, () -> Nd4j.create(FLOAT, 1L << 50));
  }
}
