package org.nd4jrust.contract.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** The sizes reach each way of allocating: from a slab, from the heap and from the system. */
class CloseTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 30, 1000})
  void nothingCanBeDoneWithAClosedArrayOrItsViews(int side) {
    INDArray owner = Nd4j.create(FLOAT, side, side);
    List<INDArray> arrays = List.of(owner, owner.getRow(1), owner.transpose(), owner.reshape(-1));
    owner.close();
    owner.close();
    for (INDArray array : arrays) {
      assertTrue(array.wasClosed());
      List<Executable> uses =
          List.of(
              () -> array.getDouble(1),
              () -> array.putScalar(1, 2.0),
              () -> array.assign(1),
              () -> array.castTo(DOUBLE),
              () -> array.data().asFloat(),
              () -> array.data().addressPointer(),
              array::dup);
      uses.forEach(use -> assertRefused(IllegalStateException.class, use, "closed"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 30, 1000})
  void recycledMemoryIsClearedAndBelongsToOneArray(int side) {
    for (int round = 0; round < 5; round++) {
      INDArray first = Nd4j.create(FLOAT, side, side);
      INDArray second = Nd4j.create(FLOAT, side, side);
      assertNotEquals(first.data().address(), second.data().address());
      assertEquals(0, Nd4j.getBlasWrapper().level1().asum(first));
      first.assign(7).close();
      first.close();
    }
  }

  @Test
  void aViewCannotCloseItsOwner() {
    INDArray owner = counting(FLOAT, 2, 2);
    for (INDArray view : List.of(owner.getRow(0), owner.getRow(1), owner.reshape(4))) {
      assertFalse(view.closeable());
      view.close();
    }
    assertHolds(owner, 1, 2, 3, 4);
  }

  @Test
  void aViewOutlivesItsUnreachableOwner() {
    INDArray row = Nd4j.ones(FLOAT, 300, 300).getRow(7);
    for (int round = 0; round < 3; round++) {
      System.gc();
      Nd4j.zeros(FLOAT, 300, 300);
    }
    assertEquals(300, Nd4j.getBlasWrapper().level1().asum(row));
  }
}
