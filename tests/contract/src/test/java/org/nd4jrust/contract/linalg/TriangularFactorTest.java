package org.nd4jrust.contract.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Inputs.array;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.blas.BlasException;
import org.nd4j.linalg.api.blas.Lapack;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** LU, Cholesky and inverses, judged by multiplying the results back together. */
class TriangularFactorTest {
  private final Lapack lapack = Nd4j.getBlasWrapper().lapack();
  private final Random random = new Random(4);

  private int size() {
    return 1 + random.nextInt(random.nextInt(4) == 0 ? 140 : 7);
  }

  private Plain positiveDefinite(int n) {
    Plain root = Plain.whole(random, n, n);
    return root.times(root.transposed()).plus(Plain.identity(n).times(n));
  }

  @Test
  void luMultipliesBackEvenIfSingular() {
    for (int round = 0; round < 60; round++) {
      Plain full = Plain.whole(random, size(), size());
      int zeroColumn = random.nextInt(2 * full.columns);
      Plain a = new Plain(full.rows, full.columns, (i, j) -> j == zeroColumn ? 0 : full.at(i, j));
      Sample factors = a.sample(random, DOUBLE);
      INDArray pivots = lapack.getrf(factors.array);
      factors.read();
      assertShape(pivots, 1, Math.min(a.rows, a.columns));
      Plain l = Plain.of(lapack.getLFactor(factors.array));
      Plain u = Plain.of(lapack.getUFactor(factors.array));
      assertTrue(Arrays.stream(l.values).allMatch(value -> Math.abs(value) <= 1));
      // The extracted factors have ND4J's default type.
      a.assertNear(Plain.of(lapack.getPFactor(a.rows, pivots)).times(l).times(u), 1e-4);
    }
  }

  @Test
  void pivotsAreNumberedAsInLapack() {
    INDArray a = array(FLOAT, new double[] {1, 2, 4, 4}, 2, 2);
    INDArray pivots = lapack.getrf(a);
    assertEquals(INT32, pivots.dataType());
    assertHolds(pivots, 2, 2);
    assertHolds(a, 4, 4, 0.25, 1);
  }

  @Test
  void inversesGiveTheIdentity() {
    for (int round = 0; round < 30; round++) {
      int n = size();
      Plain a = new Plain(n, n, (i, j) -> random.nextGaussian());
      Sample matrix = a.sample(random, DOUBLE);
      Plain.identity(n)
          .assertNear(a.times(Plain.of(Nd4j.linalg().matrixInverse(matrix.array))), 1e-9);
      matrix.assertUnchanged();
      int[] pivots = lapack.getrf(matrix.array).data().asInt();
      lapack.getri(n, matrix.array, n, pivots, null, 0, 0);
      Plain.identity(n).assertNear(a.times(Plain.of(matrix)), 1e-9);
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void eachMatrixOfAStackIsInverted(DataType type) {
    Sample stack =
        Sample.holding(random, type, new double[] {1, 2, 3, 4, 0, 0x1p-10, 0x1p-12, 0}, 2, 2, 2);
    Nd4j.exec(
        DynamicCustomOp.builder("matrix_inverse")
            .addInputs(stack.array)
            .addOutputs(stack.array)
            .build());
    assertArrayEquals(new double[] {-2, 1, 1.5, -0.5, 0, 0x1p12, 0x1p10, 0}, stack.read(), 1e-15);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void choleskyReadsOneTriangleAndClearsTheOther(DataType type) {
    for (int round = 0; round < 20; round++) {
      // BFLOAT16 holds whole numbers only up to 256.
      int n = type == BFLOAT16 ? 1 + random.nextInt(25) : size();
      boolean lower = random.nextBoolean();
      Plain l = Plain.whole(random, n, n).triangle(false, Plain.identity(n)).withDiagonal(2);
      Sample a = l.times(l.transposed()).only(!lower).sample(random, type);
      lapack.potrf(a.array, lower);
      a.assertHolds(l.transposedIf(!lower).values);
    }
  }

  @Test
  void choleskyNamesTheFirstBlockThatIsNotPositiveDefinite() {
    Plain good = positiveDefinite(9);
    Sample a =
        new Plain(9, 9, (i, j) -> i == 6 && j == 6 ? -1 : good.at(i, j)).sample(random, FLOAT);
    assertEquals(
        7, assertThrows(BlasException.class, () -> lapack.potrf(a.array, true)).getErrorCode());
    a.assertUnchanged();
  }

  @Test
  void badMatricesAreRefused() {
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    Sample stack = Sample.holding(random, FLOAT, new double[] {1, 2, 3, 4, 1, 2, 2, 4}, 2, 2, 2);
    DynamicCustomOp inPlace =
        DynamicCustomOp.builder("matrix_inverse")
            .addInputs(stack.array)
            .addOutputs(stack.array)
            .build();
    assertRefused(RuntimeException.class, () -> Nd4j.exec(inPlace), "matrix_inverse", "singular");
    stack.assertUnchanged();
    INDArray infinite = array(FLOAT, new double[] {1, 0, 0, Double.POSITIVE_INFINITY}, 2, 2);
    assertRefused(illegal, () -> lapack.getrf(infinite), "getrf", "inf");
    assertRefused(illegal, () -> lapack.potrf(infinite, true), "potrf", "inf");
    assertRefused(illegal, () -> lapack.getrf(counting(INT64, 2, 2)), "getrf", "INT64");
    assertRefused(illegal, () -> lapack.getrf(stack.array), "getrf", "[2, 2, 2]");
    assertRefused(illegal, () -> lapack.potrf(counting(FLOAT, 2, 3), true), "potrf", "square");
    assertRefused(illegal, () -> lapack.getPFactor(2, Nd4j.createFromArray(1, 3)), "pivot 1 is 3");
    assertRefused(
        illegal,
        () -> lapack.getri(2, counting(FLOAT, 2, 2), 2, new int[] {0, 2}, null, 0, 0),
        "pivot 0 is 0");
  }
}
