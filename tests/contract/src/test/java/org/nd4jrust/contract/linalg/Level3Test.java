package org.nd4jrust.contract.linalg;

import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.blas.Level3;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** Whatever a routine may not read is NaN. Whole numbers keep every result exact. */
class Level3Test {
  private static final int ROUNDS = 30;

  private final Level3 blas = Nd4j.getBlasWrapper().level3();
  private final Random random = new Random(3);

  private int size() {
    return 1 + random.nextInt(random.nextInt(4) == 0 ? 140 : 9);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void symmMultipliesOnEitherSide(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      boolean right = random.nextBoolean();
      boolean upper = random.nextBoolean();
      Plain b = Plain.whole(random, size(), size());
      int n = right ? b.columns : b.rows;
      Plain half = Plain.whole(random, n, n);
      Plain a = half.triangle(true, half.transposed());
      Sample c = b.sample(random, type);
      INDArray stored = a.only(upper).sample(random, type).array;
      blas.symm('f', right ? 'R' : 'L', upper ? 'U' : 'L', 2, stored, c.array, -1, c.array);
      c.assertHolds((right ? b.times(a) : a.times(b)).times(2).plus(b.times(-1)).as(type));
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void rankUpdatesKeepToOneTriangle(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      boolean transpose = random.nextBoolean();
      boolean upper = random.nextBoolean();
      char uplo = upper ? 'U' : 'L';
      char trans = transpose ? 'T' : 'N';
      Plain a = Plain.whole(random, size(), size());
      Plain b = Plain.whole(random, a.rows, a.columns);
      Plain c = Plain.whole(random, a.rows, a.rows);
      INDArray first = a.transposedIf(transpose).sample(random, type).array;
      INDArray second = b.transposedIf(transpose).sample(random, type).array;

      Sample result = Plain.nans(c.rows, c.rows).triangle(upper, c).sample(random, type);
      blas.syrk('f', uplo, trans, 2, first, 0, result.array);
      result.assertHolds(a.times(a.transposed()).times(2).triangle(upper, c).as(type));

      result = c.sample(random, type);
      blas.syr2k('f', uplo, trans, -1, first, second, 3, result.array);
      Plain cross = a.times(b.transposed()).times(-1);
      result.assertHolds(
          cross.plus(cross.transposed()).plus(c.times(3)).triangle(upper, c).as(type));
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void trsmUndoesTrmm(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      boolean right = random.nextBoolean();
      boolean upper = random.nextBoolean();
      boolean transpose = random.nextBoolean();
      boolean unit = random.nextBoolean();
      // BFLOAT16 holds whole numbers only up to 256.
      int most = type == BFLOAT16 ? 25 : Integer.MAX_VALUE;
      Plain b = Plain.whole(random, Math.min(most, size()), Math.min(most, size()));
      int n = right ? b.columns : b.rows;
      Plain a =
          Plain.whole(random, n, n).triangle(upper, Plain.identity(n)).withDiagonal(unit ? 1 : -3);
      INDArray stored =
          (unit ? a.withDiagonal(Double.NaN) : a).only(upper).sample(random, type).array;
      char[] letters = {
        right ? 'R' : 'L', upper ? 'U' : 'L', transpose ? 'T' : 'N', unit ? 'U' : 'N'
      };
      Plain factor = a.transposedIf(transpose).times(2);
      double[] product = (right ? b.times(factor) : factor.times(b)).values;

      Sample result = b.sample(random, type);
      Sample copy = b.sample(random, type);
      blas.trmm(
          'f', letters[0], letters[1], letters[2], letters[3], 2, stored, result.array, copy.array);
      result.assertHolds(product);
      copy.assertHolds(product);
      blas.trsm('f', letters[0], letters[1], letters[2], letters[3], 0.5, stored, result.array);
      result.assertUnchanged();
    }
  }

  @Test
  void badArgumentsAreRefused() {
    INDArray a = counting(FLOAT, 3, 3);
    Sample sample = Sample.random(random, FLOAT, 2, 3);
    INDArray b = sample.array;
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    assertRefused(illegal, () -> blas.trsm('f', 'L', 'U', 'N', 'N', 1, a, b), "trsm", "[3, 3]");
    assertRefused(illegal, () -> blas.trmm('f', 'R', 'U', 'N', 'N', 1, a, b, a), "trmm", "[2, 3]");
    assertRefused(illegal, () -> blas.symm('f', 'L', 'U', 1, b, a, 0, b), "symm", "square");
    assertRefused(illegal, () -> blas.syrk('f', 'U', 'N', 1, a, 0, b), "syrk", "[2, 3]");
    assertRefused(illegal, () -> blas.syr2k('f', 'U', 'N', 1, a, null, 0, a), "syr2k", "null");
    sample.assertUnchanged();
  }
}
