package org.nd4jrust.contract.layers;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.contract.layers.Values.assertClose;
import static org.nd4jrust.contract.layers.Values.runInto;
import static org.nd4jrust.contract.layers.Values.sample;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Checks.doubles;
import static org.nd4jrust.contract.support.Inputs.array;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;
import static org.nd4jrust.contract.support.NamedOps.all;
import static org.nd4jrust.contract.support.NamedOps.assertOpRefuses;
import static org.nd4jrust.contract.support.NamedOps.named;
import static org.nd4jrust.contract.support.NamedOps.op;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.broadcast.BiasAddGrad;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;
import org.nd4jrust.contract.support.ViewKind;

/** The ops that work a row at a time, across blocks and tasks, and at extreme values. */
class NormalisationTest {
  private static final int WIDTH = 301;
  private static final long[] SHAPE = {3, 37, WIDTH};

  private final Random random = new Random(3);

  private static DataType typeFor(ViewKind kind) {
    return List.of(DataType.FLOAT, DataType.DOUBLE, DataType.FLOAT16).get(kind.ordinal() % 3);
  }

  private static double[] each(IntToDoubleFunction value) {
    return IntStream.range(0, 3 * 37 * WIDTH).mapToDouble(value).toArray();
  }

  /** For each element, the mean of the terms in its row. */
  private static double[] rowMeans(IntToDoubleFunction term) {
    double[] terms = each(term);
    double[] means = new double[terms.length];
    for (int at = 0; at < terms.length; at += WIDTH) {
      Arrays.fill(means, at, at + WIDTH, Arrays.stream(terms, at, at + WIDTH).sum() / WIDTH);
    }
    return means;
  }

  private static double[] columnSums(double[] terms) {
    double[] sums = new double[WIDTH];
    IntStream.range(0, terms.length).forEach(i -> sums[i % WIDTH] += terms[i]);
    return sums;
  }

  @ParameterizedTest
  @EnumSource(ViewKind.class)
  void layerNormFollowsItsDefinitionInPlace(ViewKind kind) {
    DataType type = typeFor(kind);
    Sample x = sample(random, kind, type, SHAPE);
    Sample g = sample(random, kind, type, SHAPE);
    Sample gain = sample(random, kind, type, WIDTH);
    Sample bias = sample(random, kind, type, WIDTH);
    double[] mean = rowMeans(i -> x.values[i]);
    double[] variance = rowMeans(i -> Math.pow(x.values[i] - mean[i], 2));
    double[] z = each(i -> (x.values[i] - mean[i]) / Math.sqrt(variance[i]));
    double[] h = each(i -> g.values[i] * gain.values[i % WIDTH]);
    double[] level = rowMeans(i -> h[i]);
    double[] along = rowMeans(i -> h[i] * z[i]);

    INDArray byGain = Nd4j.create(type, WIDTH);
    INDArray byBias = Nd4j.create(type, WIDTH);
    runInto(
        op("layer_norm_bp", x.array, gain.array, bias.array, g.array, false, 2),
        g.array,
        byGain,
        byBias);
    assertClose(
        each(i -> (h[i] - level[i] - z[i] * along[i]) / Math.sqrt(variance[i])), g.read(), type);
    assertClose(columnSums(each(i -> g.values[i] * z[i])), doubles(byGain), type);
    assertClose(columnSums(g.values), doubles(byBias), type);

    runInto(op("layer_norm", x.array, gain.array, bias.array, false, 2), x.array);
    assertClose(each(i -> z[i] * gain.values[i % WIDTH] + bias.values[i % WIDTH]), x.read(), type);
  }

  @ParameterizedTest
  @EnumSource(ViewKind.class)
  void softmaxGradientsFollowTheirDefinitionsInPlace(ViewKind kind) {
    DataType type = typeFor(kind);
    Sample x = sample(random, kind, type, SHAPE);
    Sample g = sample(random, kind, type, SHAPE);
    double[] mean = rowMeans(i -> Math.exp(x.values[i]));
    double[] p = each(i -> Math.exp(x.values[i]) / mean[i] / WIDTH);
    double[] level = rowMeans(i -> g.values[i]);
    double[] along = rowMeans(i -> g.values[i] * p[i]);

    INDArray ofLogarithm = named("log_softmax_bp", x.array, g.array);
    assertClose(each(i -> g.values[i] - p[i] * level[i] * WIDTH), doubles(ofLogarithm), type);
    runInto(op("softmax_bp", x.array, g.array), g.array);
    assertClose(each(i -> p[i] * (g.values[i] - along[i] * WIDTH)), g.read(), type);
  }

  @Test
  void softmaxGradientsTakeScoresOfAnySize() {
    INDArray x = vector(DataType.FLOAT, -1e30, -1e30, Double.NEGATIVE_INFINITY);
    assertHolds(named("softmax_bp", x, vector(DataType.FLOAT, 3, 1, 7)), 0.5, -0.5, 0);
  }

  @Test
  void aConstantRowGivesZerosAndPassesNoGradient() {
    for (DataType type : Types.floating()) {
      INDArray x = Nd4j.valueArrayOf(new long[] {1, 1001}, 0.1, type);
      assertHolds(named("standardize", x, 1), new double[1001]);
      assertHolds(named("standardize_bp", x, counting(type, 1, 1001), 1), new double[1001]);
    }
  }

  @Test
  void standardisingSurvivesAnyMagnitudeAndOffset() {
    double[][] floats = {{-3e38, 3e38}, {0, 1e-30}, {0, Float.MIN_VALUE}, {0x1p23, 0x1p23 + 1}};
    for (double[] pair : floats) {
      assertNear(named("standardize", vector(DataType.FLOAT, pair), 0), 1e-6, -1, 1);
    }
    for (double[] pair : new double[][] {{1e308, 1.7e308}, {0, 1e-300}, {0x1p52, 0x1p52 + 1}}) {
      assertNear(named("standardize", vector(DataType.DOUBLE, pair), 0), 1e-14, -1, 1);
    }
  }

  @Test
  void aNanSpoilsItsOwnRowOnly() {
    INDArray x = array(DataType.FLOAT, new double[] {1, Double.NaN, 1, 3}, 2, 2);
    assertHolds(named("standardize", x, 1), Double.NaN, Double.NaN, -1, 1);
  }

  @Test
  void anEmptyBatchLeavesZeroGradientsForTheParameters() {
    INDArray none = Nd4j.create(DataType.FLOAT, 0, 2);
    INDArray gain = vector(DataType.FLOAT, 1, 2);
    INDArray byGain = gain.dup();
    runInto(op("layer_norm_bp", none, gain, none, 1), none, byGain);
    assertHolds(byGain, 0, 0);
  }

  /** Stock assumes that the moments are the batch's own, and gives them no gradient. */
  @Test
  void batchNormIsDifferentiatedByEachInput() {
    INDArray x = array(DataType.DOUBLE, new double[] {3, 7}, 2, 1);
    INDArray g = array(DataType.DOUBLE, new double[] {1, 2}, 2, 1);
    INDArray[] gradients =
        all(
            "batchnorm_bp",
            x,
            vector(DataType.DOUBLE, 1),
            vector(DataType.DOUBLE, 3),
            g,
            1.0,
            0,
            0);
    assertNear(gradients[0], 1e-15, 0.5, 1);
    assertNear(gradients[1], 1e-15, -1.5);
    assertNear(gradients[2], 1e-15, -(2 * 1 + 6 * 2) / 16.0);
  }

  @Test
  void theParametersGradientsMayBeLeftOut() {
    INDArray g = counting(DataType.FLOAT, 2, 1);
    INDArray four = vector(DataType.FLOAT, 4);
    INDArray dx = g.like();
    Nd4j.exec(new BiasAddGrad(g, four, g, dx));
    assertHolds(dx, 1, 2);
    runInto(op("batchnorm_bp", g, four, four, four, g, 0.0, 1, 0), dx, four.like(), four.like());
    assertHolds(dx, 2, 4);
  }

  @Test
  void clippingLeavesAZeroArrayAndItsGradientAlone() {
    INDArray zeros = vector(DataType.FLOAT, 0, 0);
    assertHolds(named("clipbynorm", zeros, 1.0), 0, 0);
    assertHolds(named("clipbynorm_bp", zeros, vector(DataType.FLOAT, 1, 2), 1.0), 1, 2);
    assertTrue(
        named("clipbynorm", vector(DataType.FLOAT, 3e30, 4e30), 5.0)
            .equalsWithEps(vector(DataType.FLOAT, 3, 4), 1e-5));
  }

  @Test
  void clippingTakesANormBeyondFloats() {
    INDArray x = vector(DataType.FLOAT, 0x1p127, -0x1p127, 0x1p127, 0x1p127);
    double limit = 0x1p-40;
    double[] clipped = {limit / 2, -limit / 2, limit / 2, limit / 2};
    assertHolds(named("clipbynorm", x, limit), clipped);
    assertHolds(named("clipbyavgnorm", x, limit / 4), clipped);
    assertHolds(named("clip_by_global_norm", x, limit), clipped);
    INDArray across = vector(DataType.FLOAT, 0x1p100, 0x1p100, 0, 0);
    assertHolds(named("clipbynorm_bp", x, across, 1.0), 0x1p-28, 0x1p-28, 0, 0);
  }

  @Test
  void bitsDoNotDependOnThreads() {
    INDArray x = array(DataType.FLOAT, random.doubles(300 * 500).toArray(), 300, 500);
    Values.assertIndependentOfThreads(() -> all("layer_norm_bp", x, x.getRow(0), x.mul(x), 1));
  }

  @Test
  void refusalsNameTheArgument() {
    INDArray x = counting(DataType.FLOAT, 2, 3);
    INDArray two = counting(DataType.FLOAT, 2);
    INDArray three = counting(DataType.FLOAT, 3);
    assertOpRefuses("the gain", "layer_norm", x, two, 1);
    assertOpRefuses("axis 2", "layer_norm", x, three, 2);
    assertOpRefuses("no axis", "standardize", x);
    assertOpRefuses("the variance", "batchnorm", x, three, two, 1e-5, 0, 0);
    assertOpRefuses("the bias", "biasadd", x, two);
    assertOpRefuses("alpha", "prelu", x, two);
    assertOpRefuses("the gradient", "relu_bp", x, two);
    assertOpRefuses("the limit", "clipbynorm", x, -1.0);
  }
}
