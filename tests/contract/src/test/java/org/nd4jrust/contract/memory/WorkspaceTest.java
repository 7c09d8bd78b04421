package org.nd4jrust.contract.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration.WorkspaceConfigurationBuilder;
import org.nd4j.linalg.api.memory.enums.AllocationPolicy;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.memory.enums.ResetPolicy;
import org.nd4j.linalg.api.memory.enums.SpillPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

class WorkspaceTest {
  @AfterEach
  void destroyWorkspaces() {
    Nd4j.getWorkspaceManager().destroyAllWorkspacesForCurrentThread();
  }

  private static WorkspaceConfigurationBuilder sized(long bytes) {
    return WorkspaceConfiguration.builder()
        .initialSize(bytes)
        .policyAllocation(AllocationPolicy.STRICT)
        .policyLearning(LearningPolicy.NONE);
  }

  private static MemoryWorkspace workspace(String id, WorkspaceConfigurationBuilder builder) {
    return Nd4j.getWorkspaceManager().getWorkspaceForCurrentThread(builder.build(), id);
  }

  private static <T> T within(MemoryWorkspace workspace, Supplier<T> work) {
    MemoryWorkspace scope = workspace.notifyScopeEntered();
    try (scope) {
      return work.get();
    }
  }

  @Test
  void eachScopeReusesTheMemoryAndClearsNewArrays() {
    MemoryWorkspace workspace = workspace("reused", sized(4096));
    Supplier<Long> scope =
        () -> {
          INDArray array = Nd4j.create(DOUBLE, 3);
          assertTrue(array.isAttached());
          assertHolds(array, 0, 0, 0);
          return array.assign(7).data().address();
        };
    assertEquals(within(workspace, scope), within(workspace, scope));
  }

  /** With the smaller size, the array spills out of the workspace's own block. */
  @ParameterizedTest
  @ValueSource(longs = {64, 1 << 20})
  void anArrayThatEscapesItsScopeIsRefusedEvenInALaterOne(long bytes) {
    MemoryWorkspace workspace = workspace("escaped", sized(bytes));
    INDArray escaped = within(workspace, () -> counting(FLOAT, 100, 2).getRow(3));
    within(
        workspace,
        () -> {
          INDArray current = counting(FLOAT, 2);
          assertFalse(escaped.isInScope());
          assertRefused(ND4JIllegalStateException.class, () -> current.assign(escaped), "escaped");
          assertRefused(ND4JIllegalStateException.class, () -> escaped.assign(0), "escaped");
          assertRefused(
              ND4JIllegalStateException.class, () -> escaped.putScalar(0, 0.0), "escaped");
          assertThrows(RuntimeException.class, escaped::dup);
          assertHolds(current, 1, 2);
          return null;
        });
  }

  @Test
  void detachAndLeverageCarryAViewOutWithItsType() {
    MemoryWorkspace inner = workspace("inner", sized(4096));
    Supplier<INDArray> column = () -> counting(INT64, 2, 2).getColumn(1);
    INDArray detached =
        within(
            workspace("outer", sized(4096)),
            () -> {
              INDArray raised = within(inner, () -> column.get().leverage());
              INDArray named = within(inner, () -> column.get().leverageTo("outer"));
              within(inner, () -> Nd4j.create(INT64, 100));
              assertEquals(raised, named);
              assertTrue(raised.isAttached());
              return raised.detach();
            });
    assertFalse(detached.isAttached());
    assertEquals(Nd4j.createFromArray(2L, 4L), detached);
  }

  @Test
  void aWorkspaceLearnsItsSize() {
    MemoryWorkspace workspace =
        workspace("learning", sized(0).policyLearning(LearningPolicy.FIRST_LOOP));
    for (int scope = 0; scope < 3; scope++) {
      assertEquals(1000, within(workspace, () -> counting(FLOAT, 1000).getDouble(999)));
      assertTrue(workspace.getCurrentSize() >= 4000);
    }
  }

  @Test
  void aCircularWorkspaceLendsArraysBeyondTheirScope() {
    MemoryWorkspace workspace =
        workspace("circular", sized(4096).policyReset(ResetPolicy.ENDOFBUFFER_REACHED));
    INDArray lent = within(workspace, () -> counting(FLOAT, 3));
    within(workspace, () -> Nd4j.create(FLOAT, 3));
    assertEquals(6, Nd4j.getBlasWrapper().level1().asum(lent));
  }

  @Test
  void aWorkspaceThatMayNotSpillFailsWhenFull() {
    MemoryWorkspace workspace = workspace("full", sized(64).policySpill(SpillPolicy.FAIL));
    assertThrows(RuntimeException.class, () -> within(workspace, () -> Nd4j.create(FLOAT, 100)));
    assertEquals(2, within(workspace, () -> counting(FLOAT, 2).getDouble(1)));
  }
}
