package org.nd4jrust.contract.linalg;

import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.array;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.blas.Level2;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** Whatever a routine may not read is NaN. Whole numbers keep every result exact. */
class Level2Test {
  private static final int ROUNDS = 60;

  private final Level2 blas = Nd4j.getBlasWrapper().level2();
  private final Random random = new Random(2);

  private int size() {
    return 1 + random.nextInt(random.nextBoolean() ? 4 : 20);
  }

  private Plain banded(int rows, int columns, int below, int above) {
    Plain a = Plain.whole(random, rows, columns);
    return new Plain(rows, columns, (i, j) -> i - j <= below && j - i <= above ? a.at(i, j) : 0);
  }

  private static Plain bandStorage(Plain a, int below, int above) {
    return new Plain(
        below + above + 1,
        a.columns,
        (d, j) ->
            d + j - above >= 0 && d + j - above < a.rows ? a.at(d + j - above, j) : Double.NaN);
  }

  private static Plain packed(Plain a, boolean upper) {
    double[] values =
        IntStream.range(0, a.values.length)
            .filter(k -> upper ? k % a.rows <= k / a.rows : k % a.rows >= k / a.rows)
            .mapToDouble(k -> a.at(k % a.rows, k / a.rows))
            .toArray();
    return new Plain(values.length, 1, (i, j) -> values[i]);
  }

  private interface Multiplication {
    void run(double alpha, INDArray x, double beta, INDArray y);
  }

  private void checkMultiplication(DataType type, Plain a, Multiplication routine) {
    Plain x = Plain.whole(random, a.columns, 1);
    Plain y = Plain.whole(random, a.rows, 1);
    double beta = random.nextInt(3);
    Sample result = (beta == 0 ? Plain.nans(a.rows, 1) : y).vector(random, type);
    routine.run(-2, x.vector(random, type).array, beta, result.array);
    result.assertHolds(a.times(x).times(-2).plus(y.times(beta)).as(type));
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void generalMatricesMultiplyVectors(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      int below = random.nextInt(5);
      int above = random.nextInt(5);
      Plain a = banded(size(), size(), below, above);
      INDArray full = a.sample(random, type).array;
      INDArray band = bandStorage(a, below, above).sample(random, type).array;
      checkMultiplication(
          type, a, (alpha, x, beta, y) -> blas.gemv('f', 'N', alpha, full, x, beta, y));
      checkMultiplication(
          type,
          a,
          (alpha, x, beta, y) -> blas.gbmv('f', 'N', below, above, alpha, band, x, beta, y));
      checkMultiplication(
          type,
          a.transposed(),
          (alpha, x, beta, y) -> blas.gbmv('f', 't', below, above, alpha, band, x, beta, y));
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void symmetricMatricesMultiplyVectors(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      int n = size();
      int reach = random.nextInt(n + 1);
      boolean upper = random.nextBoolean();
      char uplo = upper ? 'U' : 'L';
      Plain half = banded(n, n, reach, reach);
      Plain a = half.triangle(true, half.transposed());
      INDArray full = a.only(upper).sample(random, type).array;
      INDArray band =
          bandStorage(a, upper ? 0 : reach, upper ? reach : 0).sample(random, type).array;
      INDArray packed = packed(a, upper).vector(random, type).array;
      checkMultiplication(
          type, a, (alpha, x, beta, y) -> blas.symv('f', uplo, alpha, full, x, beta, y));
      checkMultiplication(
          type, a, (alpha, x, beta, y) -> blas.sbmv('f', uplo, alpha, band, x, beta, y));
      checkMultiplication(
          type, a, (alpha, x, beta, y) -> blas.spmv('f', uplo, alpha, packed, x, beta, y));
    }
  }

  private interface Triangular {
    void run(char order, char uplo, char trans, char diag, INDArray a, INDArray x);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void triangularMatricesMultiplyAndSolve(DataType type) {
    Triangular[] products = {blas::trmv, blas::tbmv, blas::tpmv};
    Triangular[] solvers = {blas::trsv, blas::tbsv, blas::tpsv};
    for (int round = 0; round < ROUNDS; round++) {
      int n = size();
      boolean upper = random.nextBoolean();
      boolean transpose = random.nextBoolean();
      boolean unit = random.nextBoolean();
      int below = upper ? 0 : random.nextInt(n + 1);
      int above = upper ? random.nextInt(n + 1) : 0;
      Plain a = banded(n, n, below, above).withDiagonal(unit ? 1 : -3);
      Plain stored = unit ? a.withDiagonal(Double.NaN) : a;
      Plain[] forms = {
        stored.only(upper), bandStorage(stored, below, above), packed(stored, upper)
      };
      char[] letters = {upper ? 'U' : 'L', transpose ? 'T' : 'N', unit ? 'U' : 'N'};
      for (int form = 0; form < forms.length; form++) {
        INDArray matrix = forms[form].sample(random, type).array;
        Plain x = Plain.whole(random, n, 1);
        Sample vector = x.vector(random, type);
        products[form].run('f', letters[0], letters[1], letters[2], matrix, vector.array);
        vector.assertHolds(a.transposedIf(transpose).times(x).values);
        solvers[form].run('f', letters[0], letters[1], letters[2], matrix, vector.array);
        vector.assertUnchanged();
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void outerProductsUpdateMatrices(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      int n = size();
      boolean upper = random.nextBoolean();
      char uplo = upper ? 'U' : 'L';
      Plain a = Plain.whole(random, n, n);
      Plain x = Plain.whole(random, n, 1);
      Plain y = Plain.whole(random, n, 1);
      INDArray first = x.vector(random, type).array;
      INDArray second = y.vector(random, type).array;
      Plain outer = x.times(y.transposed()).times(2);

      Sample full = a.sample(random, type);
      blas.ger('f', 2, first, second, full.array);
      full.assertHolds(a.plus(outer).values);

      full = a.sample(random, type);
      Sample packed = packed(a, upper).vector(random, type);
      blas.syr('f', uplo, n, -1, first, full.array);
      blas.spr('f', uplo, -1, first, packed.array);
      blas.syr2('f', uplo, 2, first, second, full.array);
      blas.spr2('f', uplo, 2, first, second, packed.array);
      Plain updated =
          a.plus(x.times(x.transposed()).times(-1)).plus(outer).plus(outer.transposed());
      full.assertHolds(updated.triangle(upper, a).values);
      packed.assertHolds(packed(updated, upper).values);
    }
  }

  @Test
  void vectorsMayLieInTheMatrix() {
    INDArray a = array(DOUBLE, new double[] {1, 2, 3, 4}, 2, 2);
    blas.gemv('c', 'N', 1, a, a.getColumn(0), 0, a.getRow(0));
    assertHolds(a, 7, 15, 3, 4);
    blas.syr('c', 'U', 2, 1, a.getRow(0), a);
    assertHolds(a, 56, 120, 3, 229);
    blas.syr('c', 'U', 1, 1, a.getRow(1), a);
    assertHolds(a, 65, 120, 3, 229);
  }

  @Test
  void badArgumentsAreRefused() {
    INDArray a = counting(FLOAT, 3, 3);
    INDArray two = counting(FLOAT, 2);
    Sample sample = Sample.random(random, FLOAT, 3);
    INDArray y = sample.array;
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    assertRefused(illegal, () -> blas.gemv('f', 'N', 1, a, two, 0, y), "gemv", "[2, 1]");
    assertRefused(illegal, () -> blas.gemv('f', 'N', 1, a, a, 0, y), "gemv", "vector");
    assertRefused(illegal, () -> blas.gemv('f', 'N', 1, a, null, 0, y), "gemv", "null");
    assertRefused(illegal, () -> blas.symv('f', 'X', 1, a, y, 0, y), "symv", "uplo");
    assertRefused(illegal, () -> blas.symv('f', 'U', 1, a.castTo(DOUBLE), y, 0, y), "DOUBLE");
    assertRefused(illegal, () -> blas.gbmv('f', 'N', 2, 1, 1, a, y, 0, y), "gbmv", "diagonals");
    assertRefused(illegal, () -> blas.tpsv('f', 'U', 'N', 'N', two, y), "tpsv", "[6, 1]");
    assertRefused(illegal, () -> blas.syr('f', 'U', 4, 1, y, a), "syr", "4");
    sample.assertUnchanged();
  }
}
