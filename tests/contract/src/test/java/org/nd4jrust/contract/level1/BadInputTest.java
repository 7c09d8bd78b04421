package org.nd4jrust.contract.level1;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4jrust.contract.level1.Blas.BLAS;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

/** Every refusal names the routine and the argument, and leaves the operands as they were. */
class BadInputTest {
  private static final Map<String, Consumer<INDArray>> REDUCTIONS =
      Map.of(
          "dot", array -> BLAS.dot(3, 1, array, array),
          "dsdot", array -> BLAS.dsdot(3, array, array),
          "nrm2", BLAS::nrm2,
          "asum", BLAS::asum,
          "iamax", BLAS::iamax,
          "iamin", BLAS::iamin);

  /** Lengths, offsets and increments that leave a buffer of four, some only by wrapping. */
  private static final long[][] OUTSIDE = {
    {5, 0, 1},
    {4, 1, 1},
    {1, 4, 1},
    {1, -1, 1},
    {3, 0, 2},
    {3, 0, -2},
    {2, 3, -1},
    {3, 0, Integer.MIN_VALUE},
    {2, Integer.MAX_VALUE, Integer.MAX_VALUE},
    {(1L << 32) + 1, 0, 1},
    {(1L << 62) + 1, 0, 4},
    {Long.MAX_VALUE, 1, 1},
  };

  private final INDArray x = counting(FLOAT, 4);
  private final INDArray y = counting(FLOAT, 4);

  @AfterEach
  void theOperandsAreUnchanged() {
    assertHolds(x, 1, 2, 3, 4);
    assertHolds(y, 1, 2, 3, 4);
  }

  private static void mistyped(Executable call, String... words) {
    assertRefused(ND4JIllegalStateException.class, call, words);
  }

  private static void refused(Executable call, String... words) {
    assertRefused(IllegalArgumentException.class, call, words);
  }

  @ParameterizedTest
  @EnumSource
  void aVectorThatLeavesItsBuffer(Update update) {
    DataBuffer first = x.data();
    DataBuffer second = y.data();
    for (long[] bad : OUTSIDE) {
      int at = (int) bad[1];
      int step = (int) bad[2];
      refused(
          () -> update.onBuffers.call(bad[0], first, at, step, second, 0, 0),
          update.label() + ": x");
      if (update != Update.SCAL) {
        refused(
            () -> update.onBuffers.call(bad[0], first, 0, 0, second, at, step),
            update.label() + ": y");
      }
    }
  }

  @Test
  void aReductionThatLeavesItsBuffer() {
    for (long[] bad : OUTSIDE) {
      int at = (int) bad[1];
      int step = (int) bad[2];
      refused(() -> BLAS.dot(bad[0], x.data(), at, step, y.data(), at, step), "dot: x");
      refused(() -> BLAS.asum(bad[0], x.data(), at, step), "asum: x");
      refused(() -> BLAS.nrm2(bad[0], x.data(), at, step), "nrm2: x");
      refused(() -> BLAS.iamax(bad[0], x.data(), at, step), "iamax: x");
      refused(() -> BLAS.iamin(bad[0], x.data(), at, step), "iamin: x");
    }
    refused(() -> BLAS.dot(1L << 40, 1, x, y), "dot: x has 4");
    refused(() -> BLAS.iamax(3, x, 2), "iamax: x");
  }

  @ParameterizedTest
  @EnumSource(names = "SCAL", mode = EnumSource.Mode.EXCLUDE)
  void aSecondOperandThatDoesNotMatch(Update update) {
    String name = update.label();
    INDArray shortRow = y.reshape(2, 2).getRow(0);
    INDArray wide = counting(DOUBLE, 4);
    refused(() -> update.onArrays.call(4, x, shortRow), name + ": y has 2");
    mistyped(() -> update.onArrays.call(4, x, wide), name + ": y is DOUBLE");
    mistyped(() -> update.onBuffers.call(4, x.data(), 0, 1, wide.data(), 0, 1), name + ": y is");
    refused(() -> update.onArrays.call(4, x, null), name + ": y is null");
    refused(() -> update.onBuffers.call(4, x.data(), 0, 1, null, 0, 1), name + ": y is null");
    assertHolds(wide, 1, 2, 3, 4);
  }

  @Test
  void integersAndNull() {
    INDArray integers = counting(INT32, 4);
    REDUCTIONS.forEach(
        (name, routine) -> {
          refused(() -> routine.accept(integers), name + ": x", "INT");
          refused(() -> routine.accept(null), name + ": x is null");
        });
    for (Update update : Update.values()) {
      refused(() -> update.onArrays.call(4, integers, integers), update.label(), "INT");
    }
    assertHolds(integers, 1, 2, 3, 4);
  }

  @Test
  void rotationsCheckEveryArgumentBeforeWritingAny() {
    mistyped(() -> BLAS.rotg(x, y, x, counting(DOUBLE, 1)), "rotg: s is DOUBLE");
    refused(() -> BLAS.rotg(x, y, Nd4j.empty(FLOAT), y), "rotg: c has 0");
    refused(() -> BLAS.rotmg(x, y, x, 1, counting(FLOAT, 4)), "rotmg: p has 4");
    mistyped(() -> BLAS.rotm(4, x, y, counting(DOUBLE, 5)), "rotm: p is DOUBLE");
  }

  @Test
  void aClosedArrayAndItsViews() {
    INDArray owner = counting(FLOAT, 100, 4);
    INDArray row = owner.getRow(50);
    owner.close();
    assertUnusable(owner, IllegalStateException.class, "closed");
    assertUnusable(row, IllegalStateException.class, "closed");
  }

  @Test
  void anArrayWhoseWorkspaceHasEnded() {
    WorkspaceConfiguration configuration =
        WorkspaceConfiguration.builder().initialSize(4096).build();
    MemoryWorkspace scope =
        Nd4j.getWorkspaceManager().getAndActivateWorkspace(configuration, "level1");
    INDArray escaped;
    try (scope) {
      escaped = counting(FLOAT, 4);
      assertEquals(10, BLAS.asum(escaped));
    }
    assertUnusable(escaped, ND4JIllegalStateException.class, "workspace [level1]");
    Nd4j.getWorkspaceManager().destroyWorkspace(scope);
    assertUnusable(escaped, ND4JIllegalStateException.class, "workspace [level1]");
  }

  private void assertUnusable(INDArray gone, Class<? extends Throwable> refusal, String cause) {
    REDUCTIONS.forEach(
        (name, routine) -> assertRefused(refusal, () -> routine.accept(gone), name + ": x", cause));
    for (Update update : Update.values()) {
      String name = update.label();
      assertRefused(refusal, () -> update.onArrays.call(4, gone, y), name + ": x", cause);
      assertRefused(
          refusal, () -> update.onBuffers.call(4, gone.data(), 0, 1, y.data(), 0, 1), name, cause);
    }
    assertRefused(refusal, () -> BLAS.swap(x, gone), "swap: y", cause);
  }
}
