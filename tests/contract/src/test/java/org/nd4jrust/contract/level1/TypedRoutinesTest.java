package org.nd4jrust.contract.level1;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4jrust.Nd4jRustBlas;

/**
 * The protected routines of {@code BaseLevel1}, as a subclass sees them. Throughout, x is read with
 * increment 2, which gives (2, -6, 3), and y with increment -1, which gives (3, 2, 1).
 */
class TypedRoutinesTest extends Nd4jRustBlas {
  private static INDArray x(DataType type) {
    return vector(type, 2, 50, -6, 50, 3);
  }

  private static INDArray y(DataType type) {
    return counting(type, 3);
  }

  @Test
  void dots() {
    assertEquals(-3, hdot(3, x(FLOAT16), 2, y(FLOAT16), -1));
    assertEquals(-3, sdot(3, x(FLOAT), 2, y(FLOAT), -1));
    assertEquals(-3, ddot(3, x(DOUBLE), 2, y(DOUBLE), -1));
    assertEquals(-3, dsdot(3, x(FLOAT), 2, y(FLOAT), -1));
    assertEquals(7, sdsdot(3, 10, x(FLOAT), 2, y(FLOAT), -1));
    assertEquals(-12, hdot(2, x(FLOAT16).data(), 2, 2, y(FLOAT16).data(), 1, -1));
    assertEquals(-12, sdot(2, x(FLOAT).data(), 2, 2, y(FLOAT).data(), 1, -1));
    assertEquals(-12, ddot(2, x(DOUBLE).data(), 2, 2, y(DOUBLE).data(), 1, -1));
  }

  @Test
  void magnitudes() {
    assertEquals(11, hasum(3, x(FLOAT16), 2));
    assertEquals(11, sasum(3, x(FLOAT), 2));
    assertEquals(11, dasum(3, x(DOUBLE), 2));
    assertEquals(9, hasum(2, x(FLOAT16).data(), 2, 2));
    assertEquals(9, sasum(2, x(FLOAT).data(), 2, 2));
    assertEquals(9, dasum(2, x(DOUBLE).data(), 2, 2));
    assertEquals(7, snrm2(3, x(FLOAT), 2));
    assertEquals(7, dnrm2(3, x(DOUBLE), 2));
    assertEquals(1, isamax(3, x(FLOAT), 2));
    assertEquals(1, idamax(3, x(DOUBLE), 2));
    assertEquals(1, isamax(2, x(FLOAT).data(), 2, -2));
    assertEquals(1, idamax(2, x(DOUBLE).data(), 2, -2));
  }

  @Test
  void updates() {
    check(Update.AXPY, FLOAT16, (x, y) -> haxpy(3, -2, x, 2, y, -1));
    check(Update.AXPY, FLOAT, (x, y) -> saxpy(3, -2, x, 2, y, -1));
    check(Update.AXPY, DOUBLE, (x, y) -> daxpy(3, -2, x, 2, y, -1));
    check(Update.AXPY, FLOAT16, (x, y) -> haxpy(3, -2, x.data(), 0, 2, y.data(), 0, -1));
    check(Update.AXPY, FLOAT, (x, y) -> saxpy(3, -2, x.data(), 0, 2, y.data(), 0, -1));
    check(Update.AXPY, DOUBLE, (x, y) -> daxpy(3, -2, x.data(), 0, 2, y.data(), 0, -1));
    check(Update.COPY, FLOAT, (x, y) -> scopy(3, x, 2, y, -1));
    check(Update.COPY, DOUBLE, (x, y) -> dcopy(3, x, 2, y, -1));
    check(Update.COPY, FLOAT, (x, y) -> scopy(3, x.data(), 0, 2, y.data(), 0, -1));
    check(Update.COPY, DOUBLE, (x, y) -> dcopy(3, x.data(), 0, 2, y.data(), 0, -1));
    check(Update.SWAP, FLOAT, (x, y) -> sswap(3, x, 2, y, -1));
    check(Update.SWAP, DOUBLE, (x, y) -> dswap(3, x, 2, y, -1));
    check(Update.SCAL, FLOAT, (x, y) -> sscal(3, -3, x, 2));
    check(Update.SCAL, DOUBLE, (x, y) -> dscal(3, -3, x, 2));
    check(Update.ROT, FLOAT, (x, y) -> srot(3, x, 2, y, -1, 0.5f, 2));
    check(Update.ROT, DOUBLE, (x, y) -> drot(3, x, 2, y, -1, 0.5, 2));
    check(Update.ROTM, FLOAT, (x, y) -> srotm(3, x, 2, y, -1, Update.modified(FLOAT)));
    check(Update.ROTM, DOUBLE, (x, y) -> drotm(3, x, 2, y, -1, Update.modified(DOUBLE)));
  }

  private static void check(Update update, DataType type, BiConsumer<INDArray, INDArray> routine) {
    INDArray x = x(type);
    INDArray y = y(type);
    BufferVector expectedX = new BufferVector(x.data(), 3, 0, 2);
    BufferVector expectedY = new BufferVector(y.data(), 3, 0, -1);
    update.apply(3, expectedX, expectedY);
    routine.accept(x, y);
    assertHolds(x, expectedX.memory);
    assertHolds(y, expectedY.memory);
  }

  @Test
  void rotmgOnScalarsWritesP() {
    INDArray single = counting(FLOAT, 5);
    srotmg(1, 1, 2, 1, single);
    assertHolds(single, 0, 2, -0.5, 0.5, 5);
    INDArray wide = counting(DOUBLE, 5);
    drotmg(1, 1, 1, 2, wide);
    assertHolds(wide, 1, 0.5, 3, 4, 0.5);
  }

  @Test
  void anotherTypeOrAnIncrementThatLeavesTheViewIsRefused() {
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertRefused(
        ND4JIllegalStateException.class, () -> sasum(3, x(DOUBLE), 2), "asum", "DOUBLE", "FLOAT");
    assertRefused(
        ND4JIllegalStateException.class,
        () -> isamax(3, x(DOUBLE).data(), 0, 1),
        "iamax",
        "DOUBLE");

    INDArray matrix = counting(DOUBLE, 3, 3);
    assertRefused(refusal, () -> dscal(3, 0, matrix.getColumn(0), 1), "scal", "increment 1");
    assertRefused(refusal, () -> dscal(4, 0, matrix.get(interval(0, 1)), 1), "scal", "4 slots");
    assertHolds(matrix, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  }
}
