package org.nd4jrust.boundary.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.boundary.ChildJvm;

/** Each program runs in a JVM of its own, and fails there. */
class FootprintTest {
  private static final long MB = 1_000_000;

  private static void assertPeakResidentBelow(long bytes) throws IOException {
    long peak = Resident.peak();
    assertTrue(peak < bytes, peak + " bytes");
  }

  static final class Loop {
    public static void main(String[] arguments) throws IOException {
      int steps = 400;
      INDArray x = Nd4j.zeros(DataType.FLOAT, 1 << 21);
      for (int step = 0; step < steps; step++) {
        x = x.add(1);
      }
      assertEquals(steps, x.getDouble(12345));
      assertPeakResidentBelow(600 * MB);
    }
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @ValueSource(
      strings = {
        "-Xmx4g -XX:+UseG1GC",
        "-Xmx4g -XX:+UseSerialGC",
        "-Xmx256m -XX:+DisableExplicitGC"
      })
  void discardedResultsDoNotPileUp(String options) throws Exception {
    ChildJvm.succeeds(Loop.class, options.split(" "));
  }

  static final class GrowingSizes {
    public static void main(String[] arguments) throws IOException {
      for (long bytes = 1000; bytes < 40 * MB; bytes += bytes / 100) {
        Nd4j.createUninitialized(DataType.INT8, bytes).assign(1);
      }
      assertPeakResidentBelow(450 * MB);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void memoryOfOneSizeServesAnother() throws Exception {
    ChildJvm.succeeds(GrowingSizes.class, "-Xmx128m");
  }

  /** Addresses stand for resident memory, since Linux fills any huge page that is partly in use. */
  static final class MixedSizes {
    private static final int HUGE_PAGE_BITS = 21;

    public static void main(String[] arguments) {
      Random random = new Random(1);
      INDArray[] kept = new INDArray[64];
      Set<Long> hugePages = new HashSet<>();
      for (int step = 0; step < 40_000; step++) {
        long bytes = (long) Math.pow(2, 15 + 7 * random.nextDouble());
        INDArray array = Nd4j.createUninitialized(DataType.INT8, bytes);
        long first = array.data().address();
        LongStream.rangeClosed(first >> HUGE_PAGE_BITS, first + bytes - 1 >> HUGE_PAGE_BITS)
            .forEach(hugePages::add);
        if (bytes < 100_000 && random.nextInt(8) == 0) {
          kept[random.nextInt(kept.length)] = array;
        }
      }
      Reference.reachabilityFence(kept);
      long spread = (long) hugePages.size() << HUGE_PAGE_BITS;
      assertTrue(spread < 250 * MB, spread + " bytes");
    }
  }

  @Test
  void mixedSizesDoNotWanderOverEverMorePages() throws Exception {
    ChildJvm.succeeds(MixedSizes.class, "-Dnd4jrust.gcThreshold=192m", "-XX:+UseSerialGC");
  }

  static final class Shapes {
    public static void main(String[] arguments) {
      INDArray line = Nd4j.create(DataType.INT8, 1_000_000);
      long elements = 0;
      for (int rows = 1; rows <= 1000; rows++) {
        for (int columns = 1; columns <= 1000; columns++) {
          INDArray view = Nd4j.create(line.data(), new long[] {rows, columns});
          elements += view.length() * view.shapeInfoDataBuffer().getLong(0) / 2;
        }
      }
      assertEquals(500_500L * 500_500, elements);
    }
  }

  /** A cache that kept even 32 bytes of each shape would break one limit or the other. */
  @Test
  void aMillionShapesLeaveNoGrowingCache() throws Exception {
    ChildJvm.succeeds(Shapes.class, "-Xmx32m", "-Dorg.bytedeco.javacpp.maxbytes=24m");
  }

  static final class History {
    public static void main(String[] arguments) {
      List<INDArray> kept = new ArrayList<>();
      for (int step = 0; step < 5000; step++) {
        kept.add(Nd4j.create(DataType.FLOAT, 100).assign(step));
        for (int temporary = 0; temporary < 10; temporary++) {
          Nd4j.createUninitialized(DataType.FLOAT, 7000);
        }
      }
      long held = Nd4j.getMemoryManager().allocatedMemory(0);
      assertTrue(held < 450 * MB, held + " bytes");
      assertEquals(17, kept.get(17).getDouble(99));
    }
  }

  /** Each kept array would otherwise pin the 280 KB of garbage beside it: 1,400 MB in all. */
  @Test
  void aFewKeptArraysDoNotPinEverySlab() throws Exception {
    ChildJvm.succeeds(History.class);
  }

  static final class Limit {
    public static void main(String[] arguments) {
      if (Boolean.getBoolean("byCall")) {
        Nd4j.getEnvironment().setMaxPrimaryMemory(32 << 20);
      }
      for (long bytes : new long[] {4000, 4 * MB}) {
        List<INDArray> kept = new ArrayList<>();
        Error error =
            assertThrows(
                OutOfMemoryError.class,
                () -> {
                  while (kept.size() * bytes < 100 * MB) {
                    kept.add(Nd4j.create(DataType.INT8, bytes));
                  }
                });
        assertTrue(error.getMessage().contains("maxbytes"), error::getMessage);
        long held = kept.size() * bytes;
        assertTrue(held > 28 * MB && held <= 32 << 20, held + " bytes");
        kept.clear();
      }
      for (int step = 0; step < 20; step++) {
        assertEquals(step, Nd4j.create(DataType.INT8, 10 * MB).assign(step).dup().getDouble(77));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Dorg.bytedeco.javacpp.maxbytes=32m", "-DbyCall=true"})
  void aLimitGivesAnErrorAndTheBackendWorksAfterwards(String option) throws Exception {
    ChildJvm.succeeds(Limit.class, option);
  }

  @Test
  void whatTheSystemCannotProvideGivesAnError() {
    assertThrows(OutOfMemoryError.class, () -> Nd4j.create(DataType.INT8, 1L << 48));
    assertThrows(OutOfMemoryError.class, () -> Nd4j.create(DataType.DOUBLE, 1L << 55));
    assertEquals(0, Nd4j.create(DataType.FLOAT, 1000).getDouble(999));
  }
}
