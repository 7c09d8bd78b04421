package org.nd4jrust.contract.fusion;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Checks.doubles;
import static org.nd4jrust.contract.support.Checks.withThreads;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;
import static org.nd4jrust.fusion.Expression.constant;
import static org.nd4jrust.fusion.Expression.input;
import static org.nd4jrust.fusion.Expression.where;

import java.util.Arrays;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;
import org.nd4jrust.fusion.Expression;
import org.nd4jrust.fusion.Fused;

class ExpressionTest {
  private static final Expression X = input(0);
  private static final Expression Y = input(1);

  private final Random random = new Random(1);

  private static void check(Expression expression, DoubleBinaryOperator formula) {
    double[] xs = {0.3, 2.5, 4, -1.75};
    double[] ys = {2, 2.5, -3, 1};
    double[] expected =
        IntStream.range(0, 4).mapToDouble(i -> formula.applyAsDouble(xs[i], ys[i])).toArray();
    // Adding a multiple of y makes it an input even where the formula has no use for it.
    Expression both = expression.add(Y.mul(0));
    assertNear(both.evaluate(vector(DOUBLE, xs), vector(DOUBLE, ys)), 1e-13, expected);
  }

  private static double truth(boolean holds) {
    return holds ? 1 : 0;
  }

  @Test
  void eachMethodIsItsFormula() {
    check(X.add(Y).sub(1), (x, y) -> x + y - 1);
    check(X.sub(Y).rsub(2).add(1), (x, y) -> 2 - (x - y) + 1);
    check(X.mul(Y).div(4), (x, y) -> x * y / 4);
    check(X.div(Y).rdiv(3), (x, y) -> 3 / (x / y));
    check(X.pow(Y).pow(2), (x, y) -> Math.pow(x, 2 * y));
    check(X.max(Y).min(3), (x, y) -> Math.min(Math.max(x, y), 3));
    check(X.min(Y).max(0), (x, y) -> Math.max(Math.min(x, y), 0));
    check(X.eq(Y).add(X.neq(4).mul(2)), (x, y) -> truth(x == y) + 2 * truth(x != 4));
    check(X.neq(Y).add(X.eq(4).mul(2)), (x, y) -> truth(x != y) + 2 * truth(x == 4));
    check(X.lt(2.5).add(X.lte(2.5).mul(2)), (x, y) -> truth(x < 2.5) + 2 * truth(x <= 2.5));
    check(X.gt(2.5).add(X.gte(2.5).mul(2)), (x, y) -> truth(x > 2.5) + 2 * truth(x >= 2.5));
    check(X.neg().sign().mul(Y.abs()), (x, y) -> -Math.signum(x) * Math.abs(y));
    check(X.sqrt().add(Y.square()), (x, y) -> Math.sqrt(x) + y * y);
    check(X.floor().mul(X.ceil().add(5)), (x, y) -> Math.floor(x) * (Math.ceil(x) + 5));
    check(X.exp().sub(Y.expm1()), (x, y) -> Math.exp(x) - Math.expm1(y));
    check(X.log().sub(X.log1p()), (x, y) -> Math.log(x) - Math.log1p(x));
    check(X.sin().mul(Y.cos()), (x, y) -> Math.sin(x) * Math.cos(y));
    check(X.tanh().mul(Y.sigmoid()), (x, y) -> Math.tanh(x) / (1 + Math.exp(-y)));
    check(X.softplus(), (x, y) -> Math.log1p(Math.exp(x)));
    check(X.erf(), (x, y) -> org.apache.commons.math3.special.Erf.erf(x));
    check(X.log().isNaN(), (x, y) -> truth(x < 0));
    check(where(X.gt(0), X.log(), constant(7)), (x, y) -> x > 0 ? Math.log(x) : 7);
    check(where(X.sub(Y), X, Y.neg()), (x, y) -> x != y ? x : -y);
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void broadcastsAnyViewsIntoAnyView(DataType type) {
    Expression chain = X.mul(0.5).add(Y).abs().max(input(2));
    for (int trial = 0; trial < 20; trial++) {
      int rows = 1 + random.nextInt(40);
      int columns = 1 + random.nextInt(trial == 0 ? 3000 : 70);
      Sample x = Sample.random(random, type, rows, columns);
      Sample y = Sample.random(random, type, columns);
      Sample floor = Sample.random(random, type, rows, 1);
      double[] expected = new double[rows * columns];
      Arrays.setAll(
          expected,
          i ->
              Math.max(
                  Math.abs(x.values[i] / 2 + y.values[i % columns]), floor.values[i / columns]));

      INDArray fresh = chain.evaluate(x.array, y.array, floor.array);
      assertEquals(type.isFPType() ? type : DOUBLE, fresh.dataType());
      assertShape(fresh, rows, columns);
      assertHolds(fresh, expected);
      Sample z = Sample.random(random, FLOAT, rows, columns);
      assertSame(z.array, chain.evaluateInto(z.array, x.array, y.array, floor.array));
      z.assertHolds(expected);
      x.assertUnchanged();
    }
  }

  private void checkReduction(
      BiFunction<Expression, int[], Fused> reduction, ToDoubleFunction<DoubleStream> reference) {
    long[][] shapes = {{7, 5, 3}, {3, 50_000, 1}, {300, 2, 130}, {1, 9, 4000}, {20_000, 1, 3}};
    for (long[] shape : shapes) {
      int folded = 1 + random.nextInt(7);
      int[] axes = IntStream.range(0, 3).filter(k -> (folded >> k & 1) == 1).toArray();
      Sample x = Sample.random(random, DOUBLE, shape);
      Sample y = Sample.random(random, FLOAT, shape[2]);
      Fused fused = reduction.apply(X.sub(Y).div(4), axes);
      INDArray found = fused.evaluate(x.array, y.array);

      long[] kept =
          IntStream.range(0, 3)
              .filter(k -> (folded >> k & 1) == 0)
              .mapToLong(k -> shape[k])
              .toArray();
      DoubleStream.Builder[] terms = new DoubleStream.Builder[Inputs.length(kept)];
      Arrays.setAll(terms, i -> DoubleStream.builder());
      for (int i = 0; i < x.values.length; i++) {
        long[] at = Inputs.indices(shape, i);
        long output = 0;
        for (int k = 0; k < 3; k++) {
          output = (folded >> k & 1) == 0 ? output * shape[k] + at[k] : output;
        }
        terms[(int) output].add((x.values[i] - y.values[(int) at[2]]) / 4);
      }
      assertShape(found, kept);
      assertNear(
          found,
          1e-10,
          Arrays.stream(terms).map(DoubleStream.Builder::build).mapToDouble(reference).toArray());
    }
  }

  @Test
  void endsInAReductionAlongAnyAxes() {
    checkReduction(Expression::sum, DoubleStream::sum);
    checkReduction(Expression::mean, terms -> terms.average().orElseThrow());
    checkReduction(Expression::maxAlong, terms -> terms.max().orElseThrow());
    checkReduction(Expression::minAlong, terms -> terms.min().orElseThrow());
    checkReduction(Expression::norm1, terms -> terms.map(Math::abs).sum());
    checkReduction(Expression::norm2, terms -> Math.sqrt(terms.map(t -> t * t).sum()));
    checkReduction(Expression::normMax, terms -> terms.map(Math::abs).max().orElseThrow());
    checkReduction(Expression::logSumExp, terms -> Math.log(terms.map(Math::exp).sum()));
  }

  @Test
  void aSumHasTheSameBitsOnAnyThreadCount() {
    INDArray x = Nd4j.randn(DOUBLE, 700, 900);
    Fused fused = X.tanh().mul(X).sum(-2);
    assertArrayEquals(
        doubles(withThreads(1, () -> fused.evaluate(x))),
        doubles(withThreads(3, () -> fused.evaluate(x))));
  }

  @Test
  @Tag("large")
  void aReductionNeedsNoRoomForItsTerms() {
    // The 2^31 terms would take 8 GB.
    INDArray column = Nd4j.ones(FLOAT, 1 << 15, 1);
    INDArray row = Nd4j.valueArrayOf(new long[] {1 << 16}, 3, FLOAT);
    assertHolds(X.mul(Y).sum().evaluate(column, row), 3 * Math.scalb(1.0, 31));
  }

  @Test
  void anOutputMayOverlapTheInputs() {
    INDArray all = counting(FLOAT, 5000);
    INDArray head = all.get(interval(0, 4999));
    INDArray tail = all.get(interval(1, 5000));
    X.add(Y).evaluateInto(tail, head, tail);
    assertHolds(all, IntStream.range(0, 5000).mapToDouble(i -> 2 * i + 1).toArray());
  }

  @Test
  void theResultHasTheNarrowestTypeThatHoldsTheFloatingInputs() {
    Expression sum = X.add(Y);
    assertEquals(FLOAT, sum.evaluate(counting(FLOAT16, 2), counting(BFLOAT16, 2)).dataType());
    assertEquals(DOUBLE, sum.evaluate(counting(FLOAT, 2), counting(DOUBLE, 2)).dataType());
    assertEquals(FLOAT16, sum.evaluate(counting(INT32, 2), counting(FLOAT16, 2)).dataType());
    INDArray marks = X.gt(1).evaluate(counting(FLOAT, 3));
    assertEquals(BOOL, marks.dataType());
    assertHolds(marks, 0, 1, 1);
  }

  @Test
  void halvesAreRoundedOnlyAtTheEnd() {
    assertHolds(X.mul(X).div(X).evaluate(vector(FLOAT16, 1024)), 1024);
  }

  @Test
  void aChainMayBeVeryLongAndUseEveryInput() {
    Expression chain = X;
    for (int step = 0; step < 30_000; step++) {
      chain = chain.add(input(step % Expression.MAX_INPUTS));
    }
    INDArray[] inputs = new INDArray[Expression.MAX_INPUTS];
    Arrays.setAll(inputs, k -> vector(DOUBLE, k, 1));
    assertHolds(chain.evaluate(inputs), 2000 * 105, 30_001);
  }

  @Test
  void emptyInputsGiveEmptyResultsAndZeroSums() {
    INDArray none = Nd4j.create(FLOAT, 0, 3);
    assertShape(X.add(Y).evaluate(none, counting(FLOAT, 3)), 0, 3);
    assertHolds(X.exp().sum(0).evaluate(none), 0, 0, 0);
  }

  @Test
  void badCallsAreRefusedBeforeAnyWork() {
    Class<IllegalArgumentException> bad = IllegalArgumentException.class;
    INDArray three = counting(FLOAT, 3);
    INDArray four = counting(FLOAT, 4);
    assertRefused(bad, () -> X.add(Y).evaluateInto(three, three, four), "[3]", "[4]");
    assertRefused(bad, () -> X.exp().evaluateInto(four, three), "[3]", "[4]");
    assertRefused(bad, () -> X.sum(1).evaluate(three), "axis 1");
    assertRefused(bad, () -> X.add(Y).evaluate(three), "2 inputs");
    assertRefused(bad, () -> input(Expression.MAX_INPUTS), "input 15");
    assertHolds(three, 1, 2, 3);
    assertHolds(four, 1, 2, 3, 4);
  }
}
