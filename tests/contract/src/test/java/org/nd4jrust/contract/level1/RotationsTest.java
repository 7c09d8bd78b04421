package org.nd4jrust.contract.level1;

import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4jrust.contract.level1.Blas.BLAS;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** The expected values are worked from the reference BLAS's rules. A 9 must be left alone. */
class RotationsTest {
  private final Random random = new Random(4);

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void rotgWritesItsResultsIntoItsArguments(DataType type) {
    checkRotg(type, 3, 4, /* r, z, c, s */ 5, 5.0 / 3, 0.6, 0.8);
    checkRotg(type, 3, -4, -5, -5.0 / 3, -0.6, 0.8);
    checkRotg(type, 4, -3, 5, -0.6, 0.8, -0.6);
    checkRotg(type, -2, 0, -2, 0, 1, 0);
    checkRotg(type, 0, -2, -2, 1, 0, 1);
    checkRotg(type, 0, 0, 0, 0, 1, 0);
  }

  private static void checkRotg(DataType type, double a, double b, double... expected) {
    INDArray all = vector(type, a, b, 9, 9);
    BLAS.rotg(all.getScalar(0), all.getScalar(1), all.getScalar(2), all.getScalar(3));
    assertNear(all, 8 * Types.rounding(type), expected);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void rotmgWritesOnlyTheEntriesThatItsFlagNeeds(DataType type) {
    double tolerance = 4 * Types.rounding(type);
    INDArray state = vector(type, 1, 1, 2);
    assertHolds(rotmg(state, 1), 0, 9, -0.5, 0.5, 9);
    assertNear(state, tolerance, 0.8, 0.8, 2.5);

    state = vector(type, 1, 1, 1);
    assertHolds(rotmg(state, 2), 1, 0.5, 9, 9, 0.5);
    assertNear(state, tolerance, 0.8, 0.8, 2.5);

    state = vector(type, 1, 2, 3);
    assertHolds(rotmg(state, 0), -2, 9, 9, 9, 9);
    assertHolds(state, 1, 2, 3);

    state = vector(type, -1, 2, 3);
    assertHolds(rotmg(state, 4), -1, 0, 0, 0, 0);
    assertHolds(state, 0, 0, 0);
  }

  @Test
  void rotmgRescalesBothRows() {
    INDArray state = vector(DOUBLE, 1 << 30, 1 << 30, 2);
    assertHolds(rotmg(state, 1), -1, 4096, -2048, 2048, 4096);
    assertNear(state, 1e-13, 51.2, 51.2, 10240);
  }

  /** The reference BLAS rescales for ever here. */
  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void rotmgEndsOnInfiniteInput(DataType type) {
    for (INDArray state :
        new INDArray[] {
          vector(type, POSITIVE_INFINITY, 1, 1), vector(type, 1, POSITIVE_INFINITY, 1)
        }) {
      rotmg(state, 1);
      assertFalse(Double.isFinite(state.getDouble(0)));
    }
  }

  @Test
  void rotmAppliesWhatRotmgBuilds() {
    for (int round = 0; round < 200; round++) {
      double[] weights = random.doubles(2, -40, 40).map(power -> Math.pow(2, power)).toArray();
      INDArray x = vector(DOUBLE, random.nextGaussian());
      INDArray y = vector(DOUBLE, random.nextGaussian());
      double norm =
          Math.hypot(
              Math.sqrt(weights[0]) * x.getDouble(0), Math.sqrt(weights[1]) * y.getDouble(0));
      INDArray state = vector(DOUBLE, weights[0], weights[1], x.getDouble(0));

      BLAS.rotm(1, x, y, rotmg(state, y.getDouble(0)));
      assertEquals(1, x.getDouble(0) / state.getDouble(2), 1e-14);
      assertEquals(1, Math.sqrt(state.getDouble(0)) * Math.abs(x.getDouble(0)) / norm, 1e-14);
      assertEquals(0, Math.sqrt(state.getDouble(1)) * y.getDouble(0) / norm, 1e-14);
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void rotmReadsOnlyTheEntriesThatItsFlagNeeds(DataType type) {
    double[][] flagAndResult = {{-2, 1, 10}, {-1, 42, 53}, {0, 41, 13}, {1, 12, 49}};
    for (double[] row : flagAndResult) {
      INDArray pair = vector(type, 1, 10);
      Sample p = Sample.holding(random, type, new double[] {row[0], 2, 3, 4, 5}, 5);
      BLAS.rotm(1, pair.getScalar(0), pair.getScalar(1), p.array);
      assertHolds(pair, row[1], row[2]);
      p.assertUnchanged();
    }
  }

  /** Updates the state, which is (d1, d2, x1), and returns P. */
  private INDArray rotmg(INDArray state, double y1) {
    INDArray p = Sample.holding(random, state.dataType(), new double[] {9, 9, 9, 9, 9}, 5).array;
    BLAS.rotmg(state.getScalar(0), state.getScalar(1), state.getScalar(2), y1, p);
    return p;
  }
}
