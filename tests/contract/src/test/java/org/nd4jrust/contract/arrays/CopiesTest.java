package org.nd4jrust.contract.arrays;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4j.linalg.api.buffer.DataType.INT8;
import static org.nd4j.linalg.api.buffer.DataType.UINT64;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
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

/** {@code dup}, {@code assign}, {@code castTo}, {@code equals} and {@code toString}. */
class CopiesTest {
  private final Random random = new Random(8);

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void aDuplicateIsDenseEqualAndIndependent(DataType type) {
    for (int round = 0; round < 60; round++) {
      Sample source = Sample.random(random, type, Inputs.shape(random, 4, 6));
      char order = round % 2 == 0 ? 'c' : 'f';
      INDArray copy = source.array.dup(order);
      assertShape(copy, source.array.shape());
      assertHolds(copy, source.values);
      assertEquals(order, copy.ordering());
      assertEquals(copy.length(), copy.data().length());
      assertEquals(source.array, copy);
      assertEquals(source.array.hashCode(), copy.hashCode());
      assertEquals(copy.toString(), source.array.toString());

      int changed = random.nextInt(source.values.length);
      copy.putScalar(changed, copy.getDouble(changed) == 0 ? 1 : 0);
      assertNotEquals(source.array, copy);
      source.assertUnchanged();
    }
  }

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void anyViewOfAnyTypeConvertsToAnyOther(DataType from) {
    for (DataType to : Types.all()) {
      for (int round = 0; round < 5; round++) {
        long[] shape = Inputs.shape(random, 3, 9);
        double[] values = Inputs.values(random, from, Inputs.length(shape));
        Arrays.setAll(values, i -> to.isSigned() || to == BOOL ? values[i] : Math.abs(values[i]));
        double[] expected =
            Arrays.stream(values).map(value -> to == BOOL && value != 0 ? 1 : value).toArray();
        Sample source = Sample.holding(random, from, values, shape);
        Sample target = Sample.random(random, to, shape);

        target.array.assign(source.array);
        target.assertHolds(expected);
        assertEquals(to, source.array.castTo(to).dataType());
        assertHolds(source.array.castTo(to), expected);
      }
    }
  }

  @Test
  void castsTruncateWrapAndRound() {
    assertHolds(vector(DOUBLE, 2.9, -2.9).castTo(INT32), 2, -2);
    assertHolds(vector(INT32, 130, -129).castTo(INT8), -126, 127);
    assertHolds(vector(FLOAT, 0.25, 0, NaN).castTo(BOOL), 1, 0, 1);
    assertHolds(vector(DOUBLE, 2049.000001, 1e9).castTo(FLOAT16), 2050, POSITIVE_INFINITY);
    assertEquals(Long.MAX_VALUE, Nd4j.scalar(Long.MAX_VALUE).castTo(UINT64).getLong(0));
  }

  @Test
  void assignBroadcastsAndCopiesOverlapFirst() {
    INDArray matrix = Nd4j.create(FLOAT, 2, 3);
    assertHolds(matrix.assign(counting(FLOAT, 3)), 1, 2, 3, 1, 2, 3);
    assertHolds(matrix.assign(counting(FLOAT, 2, 1)), 1, 1, 1, 2, 2, 2);
    assertRefused(
        IllegalArgumentException.class, () -> matrix.assign(counting(FLOAT, 4)), "[4]", "[2, 3]");
    assertHolds(matrix, 1, 1, 1, 2, 2, 2);

    INDArray line = counting(INT64, 5);
    line.get(interval(1, 5)).assign(line.get(interval(0, 4)));
    assertHolds(line, 1, 1, 2, 3, 4);
    INDArray square = counting(DOUBLE, 2, 2);
    assertHolds(square.assign(square.transpose()), 1, 3, 2, 4);
    assertEquals(Long.MAX_VALUE - 1, line.assign(Long.MAX_VALUE - 1).getLong(4));
  }

  @Test
  void floatsAreEqualWithinAToleranceAndIntegersOnlyExactly() {
    assertEquals(vector(DOUBLE, 1, POSITIVE_INFINITY), vector(DOUBLE, 1 + 1e-7, POSITIVE_INFINITY));
    assertFalse(vector(DOUBLE, 1).equalsWithEps(vector(DOUBLE, 1 + 1e-7), 1e-9));
    assertTrue(vector(FLOAT, 1, 2).equalsWithEps(vector(FLOAT, 1.05, 2), 0.1));
    assertNotEquals(vector(FLOAT, 1, NaN), vector(FLOAT, 1, 2));
    assertNotEquals(vector(INT32, 100_000, 1), vector(INT32, 100_001, 1));
    assertNotEquals(Nd4j.scalar(Long.MAX_VALUE), Nd4j.scalar(Long.MAX_VALUE - 1));
    assertNotEquals(counting(FLOAT, 2, 3), counting(FLOAT, 3, 2));
    assertNotEquals(counting(FLOAT, 3), counting(DOUBLE, 3));
  }

  @Test
  void textListsTheElementsByRow() {
    assertEquals("[[1.0000,3.0000],[2.0000,4.0000]]", squeezed(counting(FLOAT, 2, 2).transpose()));
    assertEquals("[1,2,3]", squeezed(counting(INT32, 3)));
    assertEquals("[true,false]", squeezed(vector(BOOL, 1, 0)));
    assertEquals("[]", squeezed(Nd4j.empty(FLOAT)));
  }

  private static String squeezed(INDArray array) {
    return array.toString().replaceAll("\\s", "");
  }
}
