package org.nd4jrust.contract.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.contract.support.Checks.assertHolds;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Needs 5 GB of memory. Run it with {@code -Dnd4jrust.huge=true}. */
@EnabledIfSystemProperty(named = "nd4jrust.huge", matches = "true")
class HugeArrayTest {
  private static final long COLUMNS = (1L << 30) + 8;
  private static final long LENGTH = 2 * COLUMNS;

  @Test
  void anArrayOfMoreThanTwoBillionElementsWorksToItsEnd() {
    try (INDArray array = Nd4j.create(DataType.INT8, LENGTH)) {
      array.putScalar(LENGTH - 2, 40).putScalar(5, -3).addi(1);
      assertHolds(array.get(interval(LENGTH - 3, LENGTH)), 1, 41, 1);
      assertEquals(41, array.maxNumber().intValue());
      assertEquals(LENGTH - 2, array.argMax().getLong(0));

      INDArray matrix = array.reshape(2, COLUMNS);
      assertHolds(matrix.getColumn(COLUMNS - 2), 1, 41);
      assertHolds(matrix.min(1), -2, 1);

      try (INDArray doubled = array.add(array)) {
        assertEquals(82, doubled.getDouble(LENGTH - 2));
        assertEquals(2, doubled.getDouble(1L << 31));
      }
      try (INDArray ones = array.eq(1)) {
        assertEquals(1, ones.getDouble(LENGTH - 1));
        assertEquals(0, ones.getDouble(LENGTH - 2));
      }
    }
  }
}
