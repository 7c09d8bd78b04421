package org.nd4jrust.contract.gradients;

import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Inputs.vector;
import static org.nd4jrust.contract.support.NamedOps.all;
import static org.nd4jrust.contract.support.NamedOps.assertOpRefuses;
import static org.nd4jrust.contract.support.NamedOps.named;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Sample;

/** What finite differences cannot check: kinks, broadcast gradients, empty and large arrays. */
class GradientRulesTest {
  private static final INDArray ONE = Nd4j.scalar(DOUBLE, 1);

  private static INDArray of(double... values) {
    return vector(DOUBLE, values);
  }

  @Test
  void aLossThatIsNotAScalarIsSummed() {
    SameDiff graph = SameDiff.create();
    SDVariable x = graph.var("x", of(1, 2, 3, 4, 5, 6).reshape(2, 3));
    SDVariable w = graph.var("w", of(1, -1, 2, 0, 3, 5).reshape(3, 2));
    x.mmul(w).add(graph.var("b", of(0, 0))).markAsLoss();
    Map<String, INDArray> gradients = graph.calculateGradients(null, "x", "w", "b");
    assertHolds(gradients.get("x"), 0, 2, 8, 0, 2, 8);
    assertHolds(gradients.get("w"), 5, 5, 7, 7, 9, 9);
    assertHolds(gradients.get("b"), 2, 2);
  }

  @Test
  void aScalarGradientStandsForAllOfAResult() {
    assertHolds(all("matmul_bp", of(1, 2).reshape(2, 1), of(3, 4).reshape(1, 2), ONE)[0], 7, 7);
    assertHolds(named("reduce_mean_bp", Nd4j.ones(DOUBLE, 2, 2), ONE, 1), 0.5, 0.5, 0.5, 0.5);
    assertHolds(named("cumsum_bp", of(7, 8, 9), ONE, 0, 0), 3, 2, 1);
    assertHolds(all("tensormmul_bp", of(1, 2), of(3, 4, 5), ONE, 0, 0)[1], 3, 3, 3);
  }

  @Test
  void theFirstOfEqualsGetsAllOfTheGradient() {
    for (String name : List.of("maximum_bp", "minimum_bp", "mergemax_bp")) {
      INDArray[] gradients = all(name, of(2), of(2), of(5));
      assertHolds(gradients[0], 5);
      assertHolds(gradients[1], 0);
    }
    assertHolds(named("reduce_max_bp", of(1, 3, 3), ONE), 0, 1, 0);
    assertHolds(named("reduce_min_bp", of(1, 1, 3), ONE), 1, 0, 0);
    assertHolds(named("reduce_norm_max_bp", of(1, -3, 3), ONE), 0, -1, 0);
  }

  @Test
  void kinksGiveZeroAndNotNan() {
    assertHolds(named("reduce_norm1_bp", of(0, -2), ONE), 0, -1);
    assertHolds(named("reduce_norm2_bp", of(0, 0), ONE), 0, 0);
    assertHolds(named("reduce_stdev_bp", of(3, 3), ONE), 0, 0);
    assertHolds(named("reduce_variance_bp", of(3), ONE, false, true), 0);
    INDArray[] power = all("Pow_bp", of(0, 0, -2), of(0, 2, 2), ONE);
    assertHolds(power[0], 0, 0, -4);
    assertHolds(power[1], 0, 0, 0);
  }

  @Test
  void nothingOverflowsOnTheWay() {
    INDArray huge = vector(FLOAT, 0x1p100, 0x1p100);
    INDArray one = ONE.castTo(FLOAT);
    assertHolds(all("divide_bp", huge, huge, one)[1], -0x1p-100, -0x1p-100);
    assertHolds(named("reduce_prod_bp", huge, one), 0x1p100, 0x1p100);
    assertNear(named("reduce_norm2_bp", huge, one), 1e-7, Math.sqrt(0.5), Math.sqrt(0.5));
  }

  @Test
  void aProductOutOfRangeStillHasItsGradient() {
    assertHolds(
        named("reduce_prod_bp", vector(DOUBLE, 0x1p-600, 0x1p-500), ONE), 0x1p-500, 0x1p-600);
    assertHolds(named("reduce_prod_bp", vector(DOUBLE, 0x1p600, 0x1p500), ONE), 0x1p500, 0x1p600);

    double[] tiny = new double[12];
    Arrays.fill(tiny, 0x1p-100);
    assertHolds(named("reduce_prod_bp", vector(FLOAT, tiny), ONE.castTo(FLOAT)), new double[12]);
    assertHolds(named("reduce_prod_bp", vector(FLOAT, 3, 0, 5), ONE.castTo(FLOAT)), 0, 15, 0);
  }

  @Test
  void anEmptyBatchGivesZeroGradients() {
    INDArray none = Nd4j.create(DOUBLE, 0, 2);
    assertHolds(all("multiply_bp", none, of(1, 2), none)[1], 0, 0);
    assertHolds(all("matmul_bp", none, Nd4j.ones(DOUBLE, 2, 2), none)[1], 0, 0, 0, 0);
  }

  @Test
  void aGradientOfAnotherShapeIsRefused() {
    INDArray x = Nd4j.ones(DOUBLE, 2, 3);
    assertOpRefuses("the gradient has shape [2]", "add_bp", x, x, of(1, 2));
    assertOpRefuses("the gradient has shape [3]", "reduce_sum_bp", x, of(1, 2, 3), 1);
    assertOpRefuses("do not match", "mergeadd", x, of(1, 2, 3));
  }

  @Test
  void halvesAreMergedWithOneRounding() {
    INDArray one = vector(FLOAT16, 1);
    assertHolds(named("mergeadd", vector(FLOAT16, 2048), one, one), 2050);
  }

  @Test
  void arraysOfSeveralTypesAreMergedByTheirOwnValues() {
    INDArray whole = Nd4j.createFromArray(1, 2);
    assertHolds(named("mergeavg", whole, of(1.5, 0.5)), 1.25, 1.25);
    assertHolds(named("mergemaxindex", whole, of(1.5, 0.5)), 1, 0);
    assertHolds(named("mergemaxindex", vector(FLOAT16, 2048), vector(FLOAT, 2048.5)), 1);
  }

  @Test
  void aSharedFactorSumsOverALargeBatch() {
    Random random = new Random(5);
    int[] sizes = {5, 70, 33, 41};
    Sample x = Sample.random(random, FLOAT, sizes[0], sizes[1], sizes[2]);
    Sample w = Sample.random(random, FLOAT, sizes[2], sizes[3]);
    Sample g = Sample.random(random, FLOAT, sizes[0], sizes[1], sizes[3]);
    double[] dx = new double[x.values.length];
    double[] dw = new double[w.values.length];
    for (int at = 0; at < g.values.length; at++) {
      for (int k = 0, row = at / sizes[3], column = at % sizes[3]; k < sizes[2]; k++) {
        dx[row * sizes[2] + k] += g.values[at] * w.values[k * sizes[3] + column];
        dw[k * sizes[3] + column] += g.values[at] * x.values[row * sizes[2] + k];
      }
    }
    INDArray[] gradients = all("matmul_bp", x.array, w.array, g.array);
    assertHolds(gradients[0], dx);
    assertHolds(gradients[1], dw);
  }
}
