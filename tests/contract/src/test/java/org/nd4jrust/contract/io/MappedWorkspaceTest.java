package org.nd4jrust.contract.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.memory.enums.LocationPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

@SuppressWarnings("try") // A scope works by being open.
class MappedWorkspaceTest {
  @TempDir Path directory;

  @AfterEach
  void destroyWorkspaces() {
    Nd4j.getWorkspaceManager().destroyAllWorkspacesForCurrentThread();
  }

  private static MemoryWorkspace open(Path file, long bytes) {
    WorkspaceConfiguration configuration =
        WorkspaceConfiguration.builder()
            .initialSize(bytes)
            .tempFilePath(file == null ? null : file.toString())
            .policyLocation(LocationPolicy.MMAP)
            .policyLearning(LearningPolicy.NONE)
            .build();
    return Nd4j.getWorkspaceManager().getAndActivateWorkspace(configuration, "mapped");
  }

  @Test
  void arraysLieInTheFileAndAreThereNextTime() throws IOException {
    Path file = directory.resolve("space");
    try (MemoryWorkspace scope = open(file, 1 << 16)) {
      Nd4j.createUninitialized(DataType.DOUBLE, 3).assign(1.5).putScalar(2, -7);
    }
    destroyWorkspaces();
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder());
    assertEquals(-7, bytes.getDouble(2 * Double.BYTES));
    try (MemoryWorkspace scope = open(file, 0)) {
      assertEquals(1 << 16, scope.getCurrentSize());
      assertHolds(Nd4j.createUninitialized(DataType.DOUBLE, 3), 1.5, 1.5, -7);
    }
  }

  @Test
  void zerosReplaceWhatTheFileHeld() {
    for (int round = 0; round < 2; round++) {
      try (MemoryWorkspace scope = open(null, 1 << 14)) {
        INDArray zeros = Nd4j.zeros(DataType.FLOAT, 3);
        assertHolds(zeros, 0, 0, 0);
        zeros.assign(7);
      }
    }
  }

  @Test
  void whatDoesNotFitSpills() {
    try (MemoryWorkspace scope = open(null, 1 << 14)) {
      INDArray large = Nd4j.create(DataType.FLOAT, 1 << 14).assign(2);
      assertTrue(large.isAttached());
      assertEquals(1 << 15, Nd4j.getBlasWrapper().level1().asum(large));
    }
  }

  @Test
  void anArrayKeepsADestroyedMappingFromFaulting() {
    INDArray escaped;
    try (MemoryWorkspace scope = open(null, 1 << 14)) {
      escaped = Nd4j.create(DataType.FLOAT, 4).assign(3);
    }
    destroyWorkspaces();
    System.gc();
    assertEquals(3, escaped.data().getFloat(1));
    assertRefused(
        ND4JIllegalStateException.class,
        () -> Nd4j.getBlasWrapper().level1().asum(escaped),
        "leaked workspace pointer");
  }

  @Test
  void aFileThatCannotBeMappedIsNamed() {
    assertRefused(RuntimeException.class, () -> open(directory, 1), directory.toString());
  }
}
