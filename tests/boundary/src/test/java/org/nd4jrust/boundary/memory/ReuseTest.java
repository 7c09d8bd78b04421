package org.nd4jrust.boundary.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.bytedeco.javacpp.FloatPointer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.boundary.ChildJvm;

class ReuseTest {
  private static void assertAll(byte expected, INDArray array) {
    byte[] bytes = new byte[(int) array.length()];
    Arrays.fill(bytes, expected);
    assertTrue(Arrays.equals(bytes, array.data().asBytes()), () -> "not all " + expected);
  }

  /** Threads that create, keep, drop and close arrays of every size, each with its own mark. */
  static final class Churn {
    public static void main(String[] arguments) {
      List<CompletableFuture<Void>> threads = new ArrayList<>();
      for (int thread = 0; thread < 8; thread++) {
        Random random = new Random(thread);
        threads.add(
            CompletableFuture.runAsync(() -> churn(random), task -> new Thread(task).start()));
      }
      threads.forEach(CompletableFuture::join);
    }

    private static void churn(Random random) {
      INDArray[] arrays = new INDArray[16];
      byte[] marks = new byte[arrays.length];
      for (int step = 0; step < 1500; step++) {
        int slot = random.nextInt(arrays.length);
        if (arrays[slot] != null) {
          assertAll(marks[slot], arrays[slot]);
          if (random.nextBoolean()) {
            arrays[slot].close();
          }
        }
        arrays[slot] = Nd4j.create(DataType.INT8, (long) Math.pow(2, 20 * random.nextDouble()));
        assertAll((byte) 0, arrays[slot]);
        marks[slot] = (byte) (1 + random.nextInt(127));
        arrays[slot].assign(marks[slot]);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Dnd4jrust.gcThreshold=8m", "-Dorg.bytedeco.javacpp.maxbytes=28m"})
  void newArraysAreZeroAndLiveOnesAreUndisturbed(String option) throws Exception {
    ChildJvm.succeeds(Churn.class, option);
  }

  @Test
  void aClosedSmallArraysMemoryIsUsedNext() {
    INDArray first = Nd4j.create(DataType.FLOAT, 1000).assign(1);
    long address = first.data().address();
    first.close();
    INDArray second = Nd4j.create(DataType.DOUBLE, 500);
    assertEquals(address, second.data().address());
    assertArrayEquals(new double[500], second.data().asDouble());
  }

  private static INDArray sevens() {
    return Nd4j.create(DataType.FLOAT, 1 << 18).assign(7);
  }

  @Test
  void castsOfPointersAndTheirBuffersKeepTheMemory() {
    FloatPointer cast = new FloatPointer(sevens().data().pointer());
    ByteBuffer bytes = sevens().data().pointer().asByteBuffer();
    INDArray wrapped =
        Nd4j.create(Nd4j.createBuffer(sevens().data().pointer(), 1 << 18, DataType.FLOAT));
    List<INDArray> others = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      System.gc();
      for (int i = 0; i < 10; i++) {
        others.add(Nd4j.create(DataType.FLOAT, 1 << 18));
      }
    }
    assertEquals(7, cast.get(others.size()));
    assertEquals(7, bytes.getFloat(400));
    assertEquals(7, wrapped.getDouble(100));
  }
}
