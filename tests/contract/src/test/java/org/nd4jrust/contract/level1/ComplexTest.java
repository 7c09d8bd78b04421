package org.nd4jrust.contract.level1;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
import java.util.Random;
import java.util.function.BinaryOperator;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4jrust.Nd4jRustComplexBlas;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;

class ComplexTest {
  private static final Nd4jRustComplexBlas BLAS = Blas.BLAS.complex();
  private static final Complex ALPHA = new Complex(2, -3);

  private final Random random = new Random(5);

  private long[] complexShape() {
    long[] outer = Inputs.shape(random, 3, 6);
    long[] shape = Arrays.copyOf(outer, outer.length + 1);
    shape[outer.length] = 2;
    return shape;
  }

  private static Complex at(double[] parts, int i) {
    return new Complex(parts[2 * i], parts[2 * i + 1]);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "DOUBLE"})
  void reductionsOfAnyView(DataType type) {
    for (int round = 0; round < 200; round++) {
      Sample x = Sample.random(random, type, complexShape());
      Sample y = Sample.random(random, type, complexShape());
      int n = Math.min(x.values.length, y.values.length) / 2;
      Complex plain = Complex.ZERO;
      Complex conjugated = Complex.ZERO;
      for (int i = 0; i < n; i++) {
        plain = plain.add(at(x.values, i).multiply(at(y.values, i)));
        conjugated = conjugated.add(at(x.values, i).conjugate().multiply(at(y.values, i)));
      }
      Sample result = Sample.random(random, type, 2);
      BLAS.dotu(n, x.array, y.array, result.array);
      result.assertHolds(plain.getReal(), plain.getImaginary());
      BLAS.dotc(n, x.array, y.array, result.array);
      result.assertHolds(conjugated.getReal(), conjugated.getImaginary());

      double norm = Math.sqrt(Arrays.stream(x.values).map(part -> part * part).sum());
      assertEquals(norm, BLAS.nrm2(x.array), 1e-7 * norm);
      assertEquals(Arrays.stream(x.values).map(Math::abs).sum(), BLAS.asum(x.array));
      assertEquals(firstGreatest(x.values), BLAS.iamax(x.array), x::toString);
      x.assertUnchanged();
    }
  }

  private static int firstGreatest(double[] parts) {
    int best = 0;
    for (int i = 0; i < parts.length; i += 2) {
      double size = Math.abs(parts[i]) + Math.abs(parts[i + 1]);
      best = size > Math.abs(parts[best]) + Math.abs(parts[best + 1]) ? i : best;
    }
    return best / 2;
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "DOUBLE"})
  void updatesOfAnyView(DataType type) {
    check(type, (n, x, y) -> BLAS.swap(x, y), (x, y) -> y, (x, y) -> x);
    check(type, (n, x, y) -> BLAS.copy(x, y), (x, y) -> x, (x, y) -> x);
    check(
        type,
        (n, x, y) -> BLAS.axpy(n, 2, -3, x, y),
        (x, y) -> x,
        (x, y) -> ALPHA.multiply(x).add(y));
    check(type, (n, x, y) -> BLAS.scal(n, 2, -3, x), (x, y) -> ALPHA.multiply(x), (x, y) -> y);
    check(type, (n, x, y) -> BLAS.scal(n, -4, x), (x, y) -> x.multiply(-4), (x, y) -> y);
    check(
        type,
        (n, x, y) -> BLAS.rot(n, x, y, 5, 2),
        (x, y) -> x.multiply(5).add(y.multiply(2)),
        (x, y) -> y.multiply(5).subtract(x.multiply(2)));
    check(
        type,
        (n, x, y) -> BLAS.rot(n, x, y, 5, 2, -3),
        (x, y) -> x.multiply(5).add(ALPHA.multiply(y)),
        (x, y) -> y.multiply(5).subtract(ALPHA.conjugate().multiply(x)));
  }

  private void check(
      DataType type,
      Update.OnArrays routine,
      BinaryOperator<Complex> newX,
      BinaryOperator<Complex> newY) {
    for (int round = 0; round < 60; round++) {
      long[] shape = complexShape();
      int n = Inputs.length(shape) / 2;
      Sample x = Sample.random(random, type, shape);
      Sample y = Sample.random(random, type, round % 2 == 0 ? shape : new long[] {n + 3, 2});
      routine.call(n, x.array, y.array);
      x.assertHolds(updated(x.values, n, newX, x, y));
      y.assertHolds(updated(y.values, n, newY, x, y));
    }
  }

  private static double[] updated(
      double[] old, int n, BinaryOperator<Complex> formula, Sample x, Sample y) {
    double[] parts = old.clone();
    for (int i = 0; i < n; i++) {
      Complex value = formula.apply(at(x.values, i), at(y.values, i));
      parts[2 * i] = value.getReal();
      parts[2 * i + 1] = value.getImaginary();
    }
    return parts;
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "DOUBLE"})
  void rotgGivesARealCosineAndLeavesBAlone(DataType type) {
    INDArray a = vector(type, 0, 3);
    INDArray b = vector(type, 4, 0);
    INDArray c = vector(type, 9);
    INDArray s = vector(type, 9, 9);
    BLAS.rotg(a, b, c, s);
    assertNear(a, 1e-6, 0, 5);
    assertHolds(b, 4, 0);
    assertNear(c, 1e-7, 0.6);
    assertNear(s, 1e-7, 0, 0.8);
  }

  @Test
  void specialValues() {
    INDArray x = Inputs.array(FLOAT, new double[] {POSITIVE_INFINITY, 1, 3, NaN}, 2, 2);
    assertEquals(1, BLAS.iamax(x));
    BLAS.scal(1, 2, x);
    assertHolds(x, POSITIVE_INFINITY, 2, 3, NaN);
    assertEquals(1, BLAS.iamax(Inputs.array(FLOAT, new double[] {2e38, 2e38, 3e38, 2e38}, 2, 2)));
  }

  @Test
  void whatIsNotAComplexVectorIsRefused() {
    INDArray x = counting(DOUBLE, 3, 2);
    INDArray y = counting(DOUBLE, 2, 2);
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertRefused(refusal, () -> BLAS.asum(counting(DOUBLE, 2, 3)), "asum", "[2, 3]");
    assertRefused(refusal, () -> BLAS.nrm2(counting(FLOAT16, 2, 2)), "nrm2", "HALF");
    assertRefused(refusal, () -> BLAS.axpy(3, 1, 1, x, y), "axpy", "y has 2");
    assertRefused(
        ND4JIllegalStateException.class,
        () -> BLAS.copy(y, counting(FLOAT, 2, 2)),
        "copy",
        "FLOAT");
    assertRefused(
        ND4JIllegalStateException.class,
        () -> BLAS.dotc(2, x, x, counting(FLOAT, 2)),
        "dotc",
        "result");
    assertHolds(y, 1, 2, 3, 4);
  }
}
