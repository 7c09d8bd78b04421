package org.nd4jrust.contract.losses;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Checks.doubles;
import static org.nd4jrust.contract.support.Checks.withThreads;
import static org.nd4jrust.contract.support.Inputs.array;
import static org.nd4jrust.contract.support.Inputs.vector;
import static org.nd4jrust.contract.support.NamedOps.all;
import static org.nd4jrust.contract.support.NamedOps.assertOpRefuses;
import static org.nd4jrust.contract.support.NamedOps.named;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class LossTest {
  private static final String SOFTMAX = "softmax_cross_entropy_loss";
  private static final String SPARSE = "sparse_softmax_cross_entropy_loss_with_logits";
  private static final int UNREDUCED = 0;
  private static final int SUM = 1;
  private static final int MEAN_BY_WEIGHT = 2;
  private static final int MEAN_BY_COUNT = 3;

  private final INDArray one = Nd4j.scalar(1f);

  private static INDArray row(double... values) {
    return array(FLOAT, values, 1, values.length);
  }

  @Test
  void softmaxKeepsItsDigitsBesideLargeLogits() {
    INDArray logits = row(1e6, 1e6, 1e6 - 500);
    double log2 = Math.log(2);
    assertNear(named(SOFTMAX, logits, one, row(1, 0, 0), SUM, 0.0), 1e-7, log2);
    assertNear(named(SPARSE, vector(INT32, 2), logits), 1e-4, 500 + log2);
    INDArray[] gradients = all(SOFTMAX + "_grad", logits, one, row(0, 0, 1), SUM, 0.0);
    assertNear(gradients[0], 1e-7, 0.5, 0.5, -1);
    assertNear(gradients[2], 1e-4, log2, log2, 500 + log2);
  }

  @ParameterizedTest
  @CsvSource({"1", "100000"})
  void aMeanIsInRangeThoughItsSumIsNot(int rows) {
    String loss = "absolute_difference_loss";
    INDArray far = Nd4j.valueArrayOf(new long[] {rows, 4}, 0x1p127, FLOAT);
    INDArray labels = Nd4j.zeros(FLOAT, rows, 4);
    assertHolds(named(loss, far, one, labels, MEAN_BY_COUNT), 0x1p127);
    assertHolds(named(loss, far, row(1, 2, 3, 4), labels, MEAN_BY_WEIGHT), 0x1p127);
    assertHolds(named(loss, far, one, labels, SUM), Double.POSITIVE_INFINITY);
  }

  @Test
  void aClassWithoutALabelMayBeImpossible() {
    INDArray logits = row(0, Double.NEGATIVE_INFINITY, 0);
    assertNear(named(SOFTMAX, logits, one, row(1, 0, 0), SUM, 0.0), 1e-7, Math.log(2));
    assertNear(named(SOFTMAX + "_grad", logits, one, row(1, 0, 0), SUM, 0.0), 1e-7, -0.5, 0, 0.5);
    assertHolds(named(SOFTMAX, logits, one, row(0, 1, 0), SUM, 0.0), Double.POSITIVE_INFINITY);
    assertHolds(named("log_loss", row(0, 1), one, row(0, 1), UNREDUCED, 0.0), 0, 0);
    assertHolds(named("log_poisson_loss", row(0), one, row(0), UNREDUCED, 1), 1);
  }

  @Test
  void aCertainLogitCostsNothingOrEverything() {
    double infinity = Double.POSITIVE_INFINITY;
    INDArray logits = row(infinity, -infinity, infinity, -infinity, Double.NaN);
    INDArray labels = row(1, 0, 0, 1, 0);
    double[] losses = {0, 0, infinity, infinity, Double.NaN};
    assertHolds(named("sigm_cross_entropy_loss", logits, one, labels, UNREDUCED, 0.0), losses);
    assertHolds(named("weighted_cross_entropy_with_logits", labels, logits, one), losses);
  }

  @Test
  void aNanLogitIsNotHidden() {
    INDArray logits = row(0, Double.NaN, 1);
    assertHolds(named(SOFTMAX, logits, one, row(1, 0, 0), SUM, 0.0), Double.NaN);
    assertHolds(named(SPARSE, vector(INT32, 0), logits), Double.NaN);
    assertHolds(ctc("ctc_loss", logits.reshape(1, 1, 3), 0), Double.NaN);
  }

  @Test
  void sigmoidNeitherOverflowsNorCancels() {
    INDArray logits = row(-1000, 1000, 30);
    INDArray losses = named("sigm_cross_entropy_loss", logits, one, row(1, 1, 1), UNREDUCED, 0.0);
    assertNear(losses, 1e-19, 1000, 0, Math.exp(-30));
  }

  @Test
  void pairwiseErrorsIgnoreALargeCommonOffset() {
    INDArray errors = row(1e6, 1e6 + 1, 1e6 + 2);
    assertHolds(named("mean_pairwssqerr_loss", errors, one, row(0, 0, 0), SUM), 4);
    assertHolds(named("mean_pairwssqerr_loss", row(7), one, row(0), SUM), 0);
  }

  @Test
  void aCosineOfOneStillCounts() {
    INDArray predictions = array(FLOAT, new double[] {1, 0, 1, 0}, 2, 2);
    INDArray labels = array(FLOAT, new double[] {1, 0, 0, 1}, 2, 2);
    INDArray weights = Nd4j.ones(FLOAT, 2, 1);
    assertHolds(named("cosine_distance_loss", predictions, weights, labels, MEAN_BY_COUNT, 1), 0.5);
  }

  @Test
  void narrowWeightsOfOneLossAreAddedInTheTypeOfThePredictions() {
    INDArray ones = Nd4j.ones(DOUBLE, 1, 2);
    INDArray slopes = named("cosine_distance_loss_grad", ones, row(1, 0x1p-30), ones, SUM, 1);
    assertArrayEquals(new double[] {-1 - 0x1p-30, -1 - 0x1p-30}, doubles(slopes));
  }

  @Test
  void aMeanOfHalvesDoesNotOverflowOnTheWay() {
    INDArray errors = Nd4j.valueArrayOf(new long[] {100_000}, 3, FLOAT16);
    INDArray weight = Nd4j.scalar(FLOAT16, 1);
    assertHolds(named("mean_sqerr_loss", errors, weight, errors.like(), MEAN_BY_WEIGHT), 9);
  }

  @Test
  void withNothingToAverageEverythingIsZero() {
    for (int mode : new int[] {MEAN_BY_WEIGHT, MEAN_BY_COUNT}) {
      INDArray[] gradients = all("mean_sqerr_loss_grad", row(1, 2), row(0, 0), row(3, 5), mode);
      Arrays.stream(gradients).forEach(gradient -> assertHolds(gradient, 0, 0));
      INDArray none = Nd4j.create(FLOAT, 0, 3);
      assertHolds(named(SOFTMAX, none, one, none, mode, 0.0), 0);
    }
  }

  @ParameterizedTest
  @CsvSource({"9001, 10", "67, 1031"})
  void manyRowsAgreeWithTheDefinitionOnAnyThreads(int rows, int classes) {
    Random random = new Random(rows);
    double[] logits = random.doubles(rows * classes, -5, 5).toArray();
    double[] labels = new double[logits.length];
    double[] slopes = new double[logits.length];
    double mean = 0;
    for (int first = 0; first < logits.length; first += classes) {
      int chosen = first + random.nextInt(classes);
      double total = Arrays.stream(logits, first, first + classes).map(Math::exp).sum();
      labels[chosen] = 1;
      mean += (Math.log(total) - logits[chosen]) / rows;
      for (int i = first; i < first + classes; i++) {
        slopes[i] = (Math.exp(logits[i]) / total - labels[i]) / rows;
      }
    }
    INDArray x = array(DOUBLE, logits, rows, classes);
    Object[] call = {x, one, array(DOUBLE, labels, rows, classes), MEAN_BY_COUNT, 0.0};
    assertNear(withThreads(3, () -> named(SOFTMAX, call)), 1e-12, mean);
    INDArray gradient = withThreads(3, () -> named(SOFTMAX + "_grad", call));
    assertNear(gradient, 1e-15, slopes);
    assertArrayEquals(
        doubles(withThreads(1, () -> named(SOFTMAX + "_grad", call))), doubles(gradient));
  }

  /** One example, all of whose frames and labels count. The last class is the blank. */
  private static INDArray ctc(String op, INDArray logits, double... labels) {
    INDArray frames = vector(INT32, logits.size(1));
    return named(
        op, array(INT32, labels, 1, labels.length), logits, vector(INT32, labels.length), frames);
  }

  @Test
  void ctcCountsPathsFarBelowTheLeastDouble() {
    int frames = 600;
    int count = 150;
    double[] labels = new double[count];
    Arrays.setAll(labels, i -> i % 2);
    // Without repeated labels, (frames + count) choose (2 count) paths give the target.
    double expected = frames * Math.log(20);
    for (int k = 0; k < 2 * count; k++) {
      expected -= Math.log((frames + count - k) / (k + 1.0));
    }
    INDArray logits = Nd4j.zeros(DOUBLE, 1, frames, 20);
    assertEquals(expected, ctc("ctc_loss", logits, labels).getDouble(0), 1e-9);
    assertNear(ctc("ctc_loss_grad", logits, labels).sum(2), 1e-9, new double[frames]);
  }

  @Test
  void aCtcTargetThatCannotFitHasNoGradient() {
    INDArray logits = Nd4j.zeros(FLOAT, 1, 2, 2);
    assertHolds(ctc("ctc_loss", logits, 0, 0), Double.POSITIVE_INFINITY);
    assertHolds(ctc("ctc_loss_grad", logits, 0, 0), 0, 0, 0, 0);
  }

  @Test
  void refusalsNameTheArgument() {
    INDArray x = Nd4j.ones(FLOAT, 2, 3);
    assertOpRefuses("labels has shape [3, 2]", "hinge_loss", x, one, x.transpose(), SUM);
    assertOpRefuses("weights of shape [3]", "hinge_loss", x, Nd4j.ones(FLOAT, 3), x, SUM);
    assertOpRefuses("weights of shape [2, 3]", SOFTMAX, x, x, x, SUM, 0.0);
    assertOpRefuses("reduction mode 4", "hinge_loss", x, one, x, 4);
    assertOpRefuses("must be floating", "hinge_loss", x.castTo(INT32), one, x, SUM);
    assertOpRefuses("delta is -1", "huber_loss", x, one, x, SUM, -1.0);
    assertOpRefuses("labels: index 3", SPARSE, vector(INT32, 0, 3), x);
    assertOpRefuses("labels: index -1", SPARSE + "_grad", vector(INT32, -1, 0), x);

    INDArray logits = x.reshape(1, 2, 3);
    INDArray label = Nd4j.ones(INT32, 1, 1);
    INDArray single = vector(INT32, 1);
    assertOpRefuses("label 1 is the blank", "ctc_loss", label, logits, single, single, 1);
    assertOpRefuses("the blank: index 3", "ctc_loss", label, logits, single, single, 3);
    assertOpRefuses("label lengths", "ctc_loss", label, logits, vector(INT32, 2), single);
    assertOpRefuses("logit lengths", "ctc_loss", label, logits, single, vector(INT32, 3));
  }
}
