package org.nd4jrust.contract.arrays;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.Arrays;
import java.util.Random;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Types;

class BuffersTest {
  @ParameterizedTest
  @MethodSource(Types.ALL)
  void singleAndBulkAccessAgree(DataType type) {
    double[] values = Inputs.values(new Random(9), type, 300);
    DataBuffer buffer = Nd4j.createBuffer(type, values.length, true);
    assertEquals(type.width(), buffer.getElementSize());
    assertArrayEquals(new double[values.length], buffer.asDouble());
    for (int i = 0; i < values.length; i++) {
      buffer.put(i, values[i]);
      assertEquals(values[i], buffer.getInt(i));
    }
    assertArrayEquals(values, buffer.asDouble());
    assertArrayEquals(Arrays.stream(values).mapToLong(v -> (long) v).toArray(), buffer.asLong());
    assertArrayEquals(values, Nd4j.createTypedBuffer(buffer.asFloat(), type).asDouble());
    assertArrayEquals(values, Nd4j.createTypedBuffer(buffer.asInt(), type).dup().asDouble());
    assertArrayEquals(Arrays.copyOf(values, 310), buffer.reallocate(310).asDouble());
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void aViewSharesOnlyItsOwnElements(DataType type) {
    DataBuffer root = counting(type, 6).data();
    DataBuffer view = Nd4j.createBuffer(root, 2, 3);
    assertArrayEquals(new double[] {3, 4, 5}, view.asDouble());
    view.assign(0);
    assertThrows(IndexOutOfBoundsException.class, () -> view.put(3, 0));
    assertThrows(IndexOutOfBoundsException.class, () -> view.getDouble(-1));
    assertThrows(IllegalArgumentException.class, () -> Nd4j.createBuffer(root, 4, 3));
    assertThrows(IllegalArgumentException.class, () -> view.setData(new double[4]));
    assertArrayEquals(new double[] {1, 2, 0, 0, 0, 6}, root.asDouble());
  }

  @Test
  void longsAreNeverCopiedThroughDouble() {
    long[] values = {Long.MAX_VALUE - 1, (1L << 53) + 1};
    DataBuffer copy = Nd4j.createBuffer(INT64, 2, true);
    copy.assign(Nd4j.createTypedBuffer(values, INT64).dup());
    assertArrayEquals(values, copy.asLong());
  }

  /** Libraries such as DataVec add the offset themselves. */
  @Test
  void aViewsPointersFollowNd4jsConventions() {
    DataBuffer root = counting(FLOAT, 6).data();
    DataBuffer view = Nd4j.createBuffer(root, 2, 3);
    assertEquals(2, view.offset());
    assertEquals(root.address(), view.address());
    assertEquals(1, new FloatPointer(view.pointer()).get(0));
    assertEquals(1, view.asNio().asFloatBuffer().get(0));
    assertEquals(3, new FloatPointer(view.addressPointer()).get(0));
    assertEquals(3, ((FloatIndexer) view.indexer()).get(0));
  }
}
