package org.nd4jrust.contract.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Checks.doubles;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.blas.Lapack;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.transforms.custom.Svd;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** QR, singular values and eigenvalues, judged by the properties that define them. */
class OrthogonalFactorTest {
  private static final int ROUNDS = 25;

  private final Lapack lapack = Nd4j.getBlasWrapper().lapack();
  private final Random random = new Random(5);

  private int size() {
    return 1 + random.nextInt(random.nextInt(5) == 0 ? 150 : 8);
  }

  /** Often of low rank, and sometimes with a column of zeros. */
  private Plain matrix(int rows, int columns) {
    Plain full = Plain.whole(random, rows, columns);
    int rank = random.nextInt(3);
    switch (random.nextInt(4)) {
      case 0:
        return Plain.whole(random, rows, rank).times(Plain.whole(random, rank, columns));
      case 1:
        return new Plain(rows, columns, (i, j) -> j == rank ? 0 : full.at(i, j));
      default:
        return full;
    }
  }

  private static double tolerance(DataType type, Plain a) {
    double norm = Math.sqrt(Arrays.stream(a.values).map(value -> value * value).sum());
    return Math.max(4 * Types.rounding(type), 1e-13) * Math.max(1, norm);
  }

  private static void assertOrthonormalColumns(DataType type, Plain q) {
    double tolerance = Math.max(4 * Types.rounding(type), 1e-13);
    Plain.identity(q.columns).assertNear(q.transposed().times(q), tolerance);
  }

  private static void assertSvd(DataType type, Plain a, double[] s, Plain u, Plain v) {
    assertOrthonormalColumns(type, u);
    assertOrthonormalColumns(type, v);
    for (int i = 0; i < s.length; i++) {
      assertTrue(s[i] >= (i + 1 < s.length ? s[i + 1] : 0), () -> Arrays.toString(s));
    }
    Plain middle = Plain.diagonal(u.columns, v.columns, s);
    a.assertNear(u.times(middle).times(v.transposed()), tolerance(type, a));
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void qrMultipliesBack(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      int n = size();
      Plain a = matrix(n + size() - 1, n);
      Sample q = a.sample(random, type);
      Sample r = Plain.nans(n, n).sample(random, type);
      lapack.geqrf(q.array, r.array);
      assertOrthonormalColumns(type, Plain.of(q));
      r.assertHolds(Plain.of(r).triangle(true, Plain.identity(n)).values);
      a.assertNear(Plain.of(q).times(Plain.of(r)), tolerance(type, a));
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void gesvdMultipliesBack(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      Plain a = matrix(size(), size());
      Sample matrix = a.sample(random, type);
      Sample s = Plain.nans(Math.min(a.rows, a.columns), 1).vector(random, type);
      Sample u = Plain.nans(a.rows, a.rows).sample(random, type);
      Sample vt = Plain.nans(a.columns, a.columns).sample(random, type);
      lapack.gesvd(matrix.array, s.array, u.array, vt.array);
      double[] values = s.read();
      assertSvd(type, a, values, Plain.of(u), Plain.of(vt).transposed());
      lapack.gesvd(matrix.array, s.array, null, round % 2 == 0 ? null : vt.array);
      assertArrayEquals(values, s.read(), tolerance(type, a));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSvdOpTakesStacks(boolean square) {
    for (int round = 0; round < ROUNDS; round++) {
      int m = 1 + random.nextInt(9);
      int n = 1 + random.nextInt(9);
      INDArray stack = Sample.random(random, DOUBLE, 3, m, n).array;
      INDArray[] results = Nd4j.exec(new Svd(stack, square, true, 16));
      assertShape(results[1], 3, m, square ? m : Math.min(m, n));
      assertShape(results[2], 3, n, square ? n : Math.min(m, n));
      for (int i = 0; i < 3; i++) {
        Plain u = Plain.of(results[1].slice(i));
        Plain v = Plain.of(results[2].slice(i));
        assertSvd(DOUBLE, Plain.of(stack.slice(i)), doubles(results[0].slice(i)), u, v);
      }
      INDArray[] valuesOnly =
          Nd4j.exec(
              DynamicCustomOp.builder("svd")
                  .addInputs(stack)
                  .addIntegerArguments(0, 0, 16)
                  .build());
      assertEquals(1, valuesOnly.length);
      assertNear(valuesOnly[0], 1e-11, doubles(results[0]));
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void syevReadsOneTriangle(DataType type) {
    for (int round = 0; round < ROUNDS; round++) {
      int n = size();
      Plain half = matrix(n, n);
      Plain a = half.plus(half.transposed());
      boolean upper = random.nextBoolean();
      Sample matrix = a.only(upper).sample(random, type);
      Sample values = Plain.nans(n, 1).vector(random, type);
      assertEquals(0, lapack.syev('N', upper ? 'U' : 'L', matrix.array, values.array));
      double[] alone = values.read();
      matrix.assertUnchanged();

      assertEquals(0, lapack.syev('V', upper ? 'U' : 'L', matrix.array, values.array));
      Plain vectors = Plain.of(matrix);
      assertArrayEquals(alone, values.read(), tolerance(type, a));
      values.assertHolds(Arrays.stream(values.read()).sorted().toArray());
      assertOrthonormalColumns(type, vectors);
      a.times(vectors)
          .assertNear(vectors.times(Plain.diagonal(n, n, values.read())), tolerance(type, a));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-310, 1e-200, 1e200, 3e307})
  void extremeScalesKeepTheirAccuracy(double scale) {
    Plain a = new Plain(2, 2, (i, j) -> i == j ? 3 * scale : scale);
    INDArray values = Nd4j.create(DOUBLE, 2);
    lapack.gesvd(a.sample(random, DOUBLE).array, values, null, null);
    assertNear(values, 1e-12 * scale, 4 * scale, 2 * scale);
    lapack.syev('V', 'L', a.sample(random, DOUBLE).array, values);
    assertNear(values, 1e-12 * scale, 2 * scale, 4 * scale);
    INDArray r = Nd4j.create(DOUBLE, 2, 2);
    lapack.geqrf(a.sample(random, DOUBLE).array, r);
    assertEquals(Math.sqrt(10) * scale, Math.abs(r.getDouble(0, 0)), 1e-12 * scale);
  }

  @Test
  void badMatricesAreRefused() {
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    Sample a = new Plain(3, 3, (i, j) -> i == 2 ? Double.NaN : 1).sample(random, FLOAT);
    Sample s = Sample.random(random, FLOAT, 3);
    assertRefused(illegal, () -> lapack.gesvd(a.array, s.array, null, null), "gesvd", "NaN");
    assertRefused(illegal, () -> lapack.syev('V', 'L', a.array, s.array), "syev", "NaN");
    assertRefused(illegal, () -> lapack.geqrf(a.array, null), "geqrf", "NaN");
    assertRefused(
        RuntimeException.class, () -> Nd4j.exec(new Svd(a.array, true, true, 16)), "svd", "NaN");
    assertRefused(illegal, () -> lapack.geqrf(counting(FLOAT, 2, 3), null), "geqrf", "[2, 3]");
    assertRefused(
        illegal,
        () -> lapack.gesvd(counting(FLOAT, 4, 3), s.array, a.array, null),
        "gesvd",
        "U is");
    a.assertUnchanged();
    s.assertUnchanged();
  }
}
