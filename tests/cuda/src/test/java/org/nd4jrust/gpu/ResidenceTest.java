package org.nd4jrust.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.gpu.Observed.LARGE;
import static org.nd4jrust.gpu.Observed.assertCount;
import static org.nd4jrust.gpu.Observed.counting;
import static org.nd4jrust.gpu.Observed.during;
import static org.nd4jrust.gpu.Observed.onGpu;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.ShortPointer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.DataTypeEx;
import org.nd4j.linalg.api.memory.MemoryManager;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.MemoryKind;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.nd4jrust.cuda.Cuda;
import org.nd4jrust.cuda.Traffic;
import org.nd4jrust.cuda.Traffic.Counter;

/** Data moves when the other side needs it, and only then. */
class ResidenceTest {
  @Test
  void aChainOfOpsUploadsItsInputOnceAndCopiesBackOnlyItsResult() {
    float[] halves = new float[LARGE];
    Arrays.fill(halves, 0.5f);
    INDArray x = Nd4j.createFromArray(halves).reshape(256, 256);
    INDArray[] result = new INDArray[1];

    Traffic computing = during(() -> result[0] = Transforms.relu(x.mul(4).sub(1)).mmul(x).sum(0));
    assertCount(4L * LARGE, Counter.UPLOADED_BYTES, computing);
    assertCount(0, Counter.DOWNLOADS, computing);

    Traffic reading = during(() -> assertEquals(256 * 128, result[0].getDouble(255)));
    assertCount(4 * 256, Counter.DOWNLOADED_BYTES, reading);
    assertCount(0, Counter.DOWNLOADS, during(() -> assertEquals(0.5, x.getDouble(7, 7))));
  }

  @Test
  void smallArraysStayOnTheHost() {
    Traffic traffic =
        during(
            () ->
                assertEquals(
                    128, Nd4j.ones(4, 4).add(1).mmul(Nd4j.ones(4, 4)).sumNumber().intValue()));
    assertEquals(Set.of(), traffic.ops());
  }

  @Test
  void aSmallOpFollowsItsDataToTheGpu() {
    INDArray means = counting(LARGE).reshape(2, LARGE / 2).mean(1);
    onGpu(() -> means.addi(Nd4j.createFromArray(0.5f, 1.5f)));
    assertArrayEquals(new float[] {LARGE / 4, LARGE / 4 * 3 + 1}, means.toFloatVector());
  }

  @Test
  void anOpWithNoKernelRunsOnTheHostAndIsCounted() {
    INDArray x = counting(LARGE);
    Traffic traffic = during(() -> Nd4j.sort(x, false));
    assertEquals(1, traffic.of("Nd4j.sort", Counter.FALLBACKS), traffic::toString);
    assertEquals(4L * LARGE, traffic.of("Nd4j.sort", Counter.DOWNLOADED_BYTES));
    assertTrue(traffic.toString().contains("Nd4j.sort"));
    assertEquals(2 * (LARGE - 1), x.mul(2).getDouble(0));
  }

  @Test
  void oneElementMovesOnlyItsNeighbourhood() {
    INDArray x = counting(16 * LARGE);
    Traffic writing = during(() -> x.putScalar(5 * LARGE + 3, -1));
    assertTrue(writing.total(Counter.DOWNLOADED_BYTES) <= 4L * LARGE, writing::toString);
    Traffic using = during(() -> assertEquals(5 * LARGE + 3, Nd4j.argMin(x).getLong(0)));
    assertTrue(using.total(Counter.UPLOADED_BYTES) <= 4L * LARGE, using::toString);
    assertEquals(5 * LARGE + 4, x.getDouble(5 * LARGE + 4));
  }

  @Test
  void writingAViewKeepsTheSlotsBetweenItsOwn() {
    INDArray matrix = Nd4j.createFromArray(new float[2 * LARGE]).reshape(LARGE, 2);
    matrix.putScalar(9, 0, 7);
    INDArray values = counting(LARGE);
    onGpu(() -> matrix.getColumn(1).assign(values));
    assertArrayEquals(new float[] {7, 9}, matrix.getRow(9).toFloatVector());
  }

  @Test
  void buffersAndIndexersStayTrueWhileTheyAreHeld() {
    INDArray x = counting(LARGE);
    FloatBuffer buffer = x.data().asNioFloat();
    FloatIndexer indexer = (FloatIndexer) x.data().indexer();
    assertEquals(11, buffer.get(11));

    x.addi(counting(LARGE));
    assertEquals(22, indexer.get(11));
    for (int round = 1; round <= 2; round++) {
      buffer.put(3, -round);
      INDArray[] doubled = new INDArray[1];
      onGpu(() -> doubled[0] = x.mul(2));
      assertEquals(-2 * round, doubled[0].getDouble(3));
    }
    assertEquals(-2, indexer.get(3) * buffer.get(1) / 2);
  }

  @Test
  void anArrayReturnsToTheGpuOnceItsPointerIsGarbage() throws InterruptedException {
    INDArray x = counting(LARGE);
    assertEquals(5, ((FloatPointer) x.data().pointer()).get(5));
    for (int round = 0; during(() -> x.addi(1)).total(Counter.ON_GPU) == 0; round++) {
      assertTrue(round < 1000, "the array is still held on the host");
      System.gc();
      Thread.sleep(10);
    }
  }

  @Test
  void memoryThatIsNotOursIsReadAfreshAndWrittenInPlace() {
    try (FloatPointer memory = new FloatPointer(LARGE)) {
      INDArray x = Nd4j.create(Nd4j.createBuffer(memory.zero(), LARGE, DataType.FLOAT), LARGE);
      INDArray values = counting(LARGE);
      for (int round = 1; round <= 2; round++) {
        memory.put(10, round);
        assertEquals(10 + round, x.add(values).getDouble(10));
      }
      x.addi(values);
      assertEquals(12, memory.get(10));
    }
  }

  @Test
  void aCopyBetweenPlainPointersLandsOnTheHost() {
    MemoryManager manager = Nd4j.getMemoryManager();
    Pointer floats = manager.allocate(4L * LARGE, MemoryKind.HOST, true);
    Pointer shorts = manager.allocate(2L * LARGE, MemoryKind.HOST, true);
    for (int value : new int[] {123, -456}) {
      new FloatPointer(floats).put(value);
      Nd4j.factory().convertDataEx(DataTypeEx.FLOAT, floats, DataTypeEx.INT16, shorts, LARGE);
      assertEquals(value, new ShortPointer(shorts).get());
    }
    manager.release(floats, MemoryKind.HOST);
    manager.release(shorts, MemoryKind.HOST);
  }

  @Test
  void recycledMemoryIsZeroOnBothSides() {
    WorkspaceConfiguration room = WorkspaceConfiguration.builder().initialSize(1 << 22).build();
    for (int round = 0; round < 4; round++) {
      boolean readsOnHost = round % 2 == 0;
      Runnable useAndSoil =
          () -> {
            INDArray x = Nd4j.create(DataType.FLOAT, LARGE);
            assertEquals(0, readsOnHost ? x.getDouble(LARGE - 1) : x.amaxNumber().doubleValue());
            x.putScalar(LARGE - 1, 3).addi(1);
            if (x.closeable() && !x.isAttached()) {
              x.close();
            }
          };
      useAndSoil.run();
      try (MemoryWorkspace scope =
          Nd4j.getWorkspaceManager().getAndActivateWorkspace(room, "recycled")) {
        assertTrue(scope.isScopeActive());
        useAndSoil.run();
      }
    }
  }

  @Test
  void theHostAndTheGpuMayWriteDifferentColumnsAtOnce() {
    int rounds = 40;
    INDArray matrix = Nd4j.zeros(DataType.FLOAT, LARGE, 2);
    CompletableFuture<Void> host =
        CompletableFuture.runAsync(
            () -> {
              for (int round = 0; round < rounds; round++) {
                matrix.putScalar(round * 1000L, 0, 1);
                Nd4j.sort(matrix.getColumn(0), true);
              }
            });
    for (int round = 0; round < rounds; round++) {
      matrix.getColumn(1).addi(1);
    }
    host.join();
    assertArrayEquals(new float[] {rounds, rounds * LARGE}, matrix.sum(0).toFloatVector());
  }

  @Test
  void aRefusedCallLaunchesNothing() {
    INDArray x = counting(LARGE);
    INDArray beyond =
        Nd4j.create(x.data(), new long[] {LARGE}, new long[] {1}, 0, 'c', x.dataType());
    Traffic traffic =
        during(
            () -> {
              assertThrows(RuntimeException.class, () -> x.addi(x.reshape(2, -1)));
              assertThrows(RuntimeException.class, () -> Nd4j.pullRows(x.reshape(2, -1), 1, 2));
              assertThrows(
                  RuntimeException.class,
                  () -> {
                    beyond.setShapeAndStride(new int[] {LARGE}, new int[] {2});
                    beyond.addi(1);
                  });
              assertThrows(
                  RuntimeException.class,
                  () ->
                      Nd4j.getBlasWrapper()
                          .level1()
                          .axpy(LARGE, 1, x.data(), 1, 1, x.data(), 0, 1));
            });
    assertCount(0, Counter.ON_GPU, traffic);
    assertEquals(LARGE - 1, x.maxNumber().intValue());
  }

  @Test
  void closedArraysGiveTheirDeviceMemoryToTheNext() {
    INDArray x = counting(16 * LARGE);
    x.add(1).close();
    long before = Cuda.bytesInUse() + Cuda.idleBytes();
    for (int round = 0; round < 20; round++) {
      x.add(1).close();
    }
    assertTrue(Cuda.bytesInUse() + Cuda.idleBytes() <= before);
  }
}
