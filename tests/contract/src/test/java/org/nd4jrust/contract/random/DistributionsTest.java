package org.nd4jrust.contract.random;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4jrust.contract.random.Statistics.assertFollows;
import static org.nd4jrust.contract.random.Statistics.assertShare;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.random.compat.RandomStandardNormal;
import org.nd4j.linalg.api.ops.random.custom.DistributionUniform;
import org.nd4j.linalg.api.ops.random.custom.RandomBernoulli;
import org.nd4j.linalg.api.ops.random.impl.AlphaDropOut;
import org.nd4j.linalg.api.ops.random.impl.BernoulliDistribution;
import org.nd4j.linalg.api.ops.random.impl.BinomialDistribution;
import org.nd4j.linalg.api.ops.random.impl.BinomialDistributionEx;
import org.nd4j.linalg.api.ops.random.impl.DropOut;
import org.nd4j.linalg.api.ops.random.impl.DropOutInverted;
import org.nd4j.linalg.api.ops.random.impl.GaussianDistribution;
import org.nd4j.linalg.api.ops.random.impl.LogNormalDistribution;
import org.nd4j.linalg.api.ops.random.impl.ProbablisticMerge;
import org.nd4j.linalg.api.ops.random.impl.TruncatedNormalDistribution;
import org.nd4j.linalg.api.ops.random.impl.UniformDistribution;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Types;

class DistributionsTest {
  private static final long COUNT = 50_001;
  private static final DoubleUnaryOperator NORMAL = new NormalDistribution()::cumulativeProbability;

  @BeforeEach
  void seed() {
    Nd4j.getRandom().setSeed(7);
  }

  private static INDArray filled(DataType type, double value) {
    return Nd4j.create(type, COUNT).assign(value);
  }

  private static INDArray blank(DataType type) {
    return filled(type, Double.NaN);
  }

  private static double[] run(Op op) {
    return Nd4j.exec(op).data().asDouble();
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "DOUBLE"})
  void continuousDistributions(DataType type) {
    assertFollows(x -> (x + 3) / 8, run(new UniformDistribution(blank(type), -3, 5)));
    DoubleUnaryOperator shifted = NORMAL.compose(x -> (x - 1) / 3);
    assertFollows(shifted, run(new GaussianDistribution(blank(type), 1, 3)));
    assertFollows(shifted.compose(Math::log), run(new LogNormalDistribution(blank(type), 1, 3)));
    assertFollows(
        x -> -Math.expm1(-4 * x), Nd4j.randomExponential(4, blank(type)).toDoubleVector());

    double[] truncated = run(new TruncatedNormalDistribution(blank(type), 1, 3));
    double tail = NORMAL.applyAsDouble(-2);
    assertFollows(shifted.andThen(p -> (p - tail) / (1 - 2 * tail)), truncated);
    assertTrue(Arrays.stream(truncated).allMatch(x -> x >= -5 && x <= 7));
  }

  /** Of ten million draws, 633 should be beyond 4 deviations, and 16 beyond 4.8. */
  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "DOUBLE"})
  void theNormalTailsAreWhole(DataType type) {
    long beyondFour = 0;
    long far = 0;
    for (int batch = 0; batch < 10; batch++) {
      for (double value : Nd4j.randn(type, 1_000_000).data().asDouble()) {
        beyondFour += Math.abs(value) > 4 ? 1 : 0;
        far += Math.abs(value) > 4.8 ? 1 : 0;
      }
    }
    assertEquals(633, beyondFour, 126);
    assertTrue(far >= 1 && far <= 40, far + " beyond 4.8");
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void roundingNeverReachesTheUpperBound(DataType type) {
    double step = 2 * Types.rounding(type);
    for (double[] bounds :
        new double[][] {{0, 1}, {1, 1 + 2 * step}, {-1 - 2 * step, -1}, {-1, 0}}) {
      DoubleSummaryStatistics range =
          Arrays.stream(run(new UniformDistribution(blank(type), bounds[0], bounds[1])))
              .summaryStatistics();
      assertTrue(range.getMin() >= bounds[0] && range.getMax() < bounds[1], range::toString);
      assertTrue(range.getMin() < range.getMax());
    }
    assertShare(1, 3, run(new UniformDistribution(blank(type), 3, 3)));
  }

  @Test
  void theWidestUniformRangeDoesNotOverflow() {
    double most = Float.MAX_VALUE;
    assertFollows(x -> (x / most + 1) / 2, run(new UniformDistribution(blank(FLOAT), -most, most)));
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void masksKeepWithTheGivenProbability(DataType type) {
    for (double p : new double[] {0, 0.25, 1}) {
      assertTwoValues(p, 1, 0, Nd4j.randomBernoulli(p, blank(type)).toDoubleVector());
      assertTwoValues(p, 1, 0, run(new BernoulliDistribution(blank(type), filled(type, p))));
      assertTwoValues(p, 3, 0, run(new DropOut(filled(type, 3), p)));
      assertTwoValues(p, 3 / p, 0, run(new DropOutInverted(filled(type, 3), blank(type), p)));
      assertTwoValues(
          p, 2 * 3 + 5, 2 * -4 + 5, run(new AlphaDropOut(filled(type, 3), p, 2, -4, 5)));
      assertTwoValues(p, 8, 3, run(new ProbablisticMerge(filled(type, 3), filled(type, 8), p)));
      INDArray second = filled(type, 8);
      assertTwoValues(p, 8, 3, run(new ProbablisticMerge(filled(type, 3), second, second, p)));
    }
    assertShare(0.5, 0, run(new DropOut(blank(type), 0.5)));
  }

  private static void assertTwoValues(double chance, double value, double other, double[] sample) {
    assertShare(chance, value, sample);
    assertTrue(Arrays.stream(sample).allMatch(each -> each == value || each == other));
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void binomialCounts(DataType type) {
    double[] equalTrials = {27 / 64.0, 27 / 64.0, 9 / 64.0, 1 / 64.0, 0};
    assertShares(equalTrials, Nd4j.randomBinomial(3, 0.25, blank(type)).toDoubleVector());
    assertShares(equalTrials, run(new BinomialDistributionEx(blank(type), 3, 0.25)));
    assertShares(equalTrials, run(new BinomialDistributionEx(blank(type), 3, filled(type, 0.25))));
    assertShares(
        new double[] {0, 3 / 8.0, 4 / 8.0, 1 / 8.0, 0},
        run(new BinomialDistribution(blank(type), 3, vector(type, 0.25, 1, 0.5, 1))));
  }

  private static void assertShares(double[] chances, double[] sample) {
    for (int value = 0; value < chances.length; value++) {
      assertShare(chances[value], value, sample);
    }
  }

  @Test
  void billionsOfTrialsAreQuick() {
    double[] counts = run(new BinomialDistributionEx(blank(DOUBLE), 4_000_000_000L, 0.5));
    assertFollows(NORMAL.compose(k -> (k - 2e9) / Math.sqrt(1e9)), counts);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void choiceFollowsItsWeights(DataType type) {
    INDArray source = vector(type, 0, 1, 2, 3, 4);
    double[] chances = {0, 0.625, 0, 0.375, 0};
    assertShares(chances, Nd4j.choice(source, vector(type, chances), 50_000).toDoubleVector());
    assertShares(chances, Nd4j.choice(source, vector(type, 0, 5, 0, 3, 0), 999).toDoubleVector());
    assertHolds(Nd4j.choice(source, Nd4j.zeros(type, 5), 2), 4, 4);
  }

  @Test
  void eachElementMayHaveItsOwnMean() {
    INDArray means = vector(DOUBLE, -1, 0, 2);
    INDArray z = Nd4j.create(DOUBLE, 3);
    assertNear(Nd4j.exec(new TruncatedNormalDistribution(z, means, 0.01)), 0.02, -1, 0, 2);
    assertNear(
        Nd4j.exec(new LogNormalDistribution(z, means, 0)), 1e-14, Math.exp(-1), 1, Math.exp(2));
  }

  @Test
  void namedOpsTakeTheirShapeFromAnInput() {
    INDArray shape = Nd4j.createFromArray(COUNT);
    INDArray normal = Nd4j.exec(new RandomStandardNormal(Nd4j.createFromArray(200, 300)))[0];
    assertShape(normal, 200, 300);
    assertFollows(NORMAL, normal.data().asDouble());
    assertFollows(
        x -> (x - 2) / 3,
        Nd4j.exec(new DistributionUniform(shape, blank(FLOAT), 2, 5))[0].toDoubleVector());
    assertTwoValues(
        0.3, 1, 0, Nd4j.exec(new RandomBernoulli(shape, blank(FLOAT), 0.3))[0].toDoubleVector());
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void linspaceIsNumberedAmongTheRandomOpsButDrawsNothing(DataType type) {
    assertHolds(Nd4j.linspace(-1.0, 1.0, 5, type), -1, -0.5, 0, 0.5, 1);
    assertHolds(Nd4j.linspace(type, 2.0, -1.5, 3L), 2, 0.5, -1);
    assertEquals(0, Nd4j.getRandom().getPosition());
  }

  @Test
  void linspaceSpansTheWholeRange() {
    double top = 0x1p1023;
    assertHolds(Nd4j.linspace(-top, top, 5, DataType.DOUBLE), -top, -top / 2, 0, top / 2, top);
    assertHolds(Nd4j.linspace(0, top, 5, DataType.DOUBLE), 0, top / 4, top / 2, top * 0.75, top);
  }
}
