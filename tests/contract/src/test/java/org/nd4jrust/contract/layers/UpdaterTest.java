package org.nd4jrust.contract.layers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.contract.layers.Values.assertClose;
import static org.nd4jrust.contract.layers.Values.runInto;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.doubles;
import static org.nd4jrust.contract.support.Inputs.array;
import static org.nd4jrust.contract.support.Inputs.vector;
import static org.nd4jrust.contract.support.NamedOps.all;
import static org.nd4jrust.contract.support.NamedOps.assertOpRefuses;
import static org.nd4jrust.contract.support.NamedOps.op;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.GradientUpdater;
import org.nd4j.linalg.learning.config.AMSGrad;
import org.nd4j.linalg.learning.config.AdaBelief;
import org.nd4j.linalg.learning.config.AdaDelta;
import org.nd4j.linalg.learning.config.AdaGrad;
import org.nd4j.linalg.learning.config.AdaMax;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.learning.config.IUpdater;
import org.nd4j.linalg.learning.config.Nadam;
import org.nd4j.linalg.learning.config.Nesterovs;
import org.nd4j.linalg.learning.config.RmsProp;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.ViewKind;

/** What the catalogue's single steps cannot show: long arrays, many steps, and tiny values. */
class UpdaterTest {
  private final Random random = new Random(1);

  static List<IUpdater> updaters() {
    return List.of(
        new Nesterovs(1, 0.9),
        new AdaGrad(1),
        new RmsProp(1),
        new AdaDelta(),
        new Adam(1),
        new AdaMax(1),
        new Nadam(1),
        new AMSGrad(1),
        new AdaBelief(1));
  }

  @ParameterizedTest
  @EnumSource(ViewKind.class)
  void adamRunsInPlaceOnLongViews(ViewKind kind) {
    long[] shape = {61, 601};
    DataType type = kind.ordinal() % 2 == 0 ? DataType.FLOAT : DataType.DOUBLE;
    Sample g = Values.sample(random, kind, type, shape);
    Sample m = Values.sample(random, kind, type, shape);
    double[] squares = Arrays.stream(Values.draw(random, shape)).map(Math::abs).toArray();
    Sample v = new Sample(random, kind, type, squares, shape);
    runInto(
        op("adam_updater", g.array, v.array, m.array, 0.5, 0.9, 0.99, 0.01, 2),
        g.array,
        v.array,
        m.array);

    double rate = 0.5 * Math.sqrt(1 - Math.pow(0.99, 3)) / (1 - Math.pow(0.9, 3));
    double[] means = new double[squares.length];
    double[] updates = new double[squares.length];
    for (int i = 0; i < squares.length; i++) {
      means[i] = 0.9 * m.values[i] + 0.1 * g.values[i];
      squares[i] = 0.99 * squares[i] + 0.01 * g.values[i] * g.values[i];
      updates[i] = rate * means[i] / (Math.sqrt(squares[i]) + 0.01);
    }
    assertClose(updates, g.read(), type);
    assertClose(squares, v.read(), type);
    assertClose(means, m.read(), type);
  }

  /** With rounding to nearest, these squares vanish in HALF, and their mean stalls in BFLOAT16. */
  @ParameterizedTest
  @MethodSource("updaters")
  void halvesTakeStepsOfTheRightSize(IUpdater updater) {
    double expected = lateSteps(updater, DataType.DOUBLE);
    assertEquals(expected, lateSteps(updater, DataType.FLOAT16), 0.1 * expected);
    assertEquals(expected, lateSteps(updater, DataType.BFLOAT16), 0.1 * expected);
  }

  /** The total size of the later updates, for small gradients of which some are zero. */
  private static double lateSteps(IUpdater config, DataType type) {
    int length = 64;
    Random random = new Random(2);
    GradientUpdater<?> updater = start(config, type, length);
    double total = 0;
    for (int step = 0; step < 600; step++) {
      double[] values = random.doubles(length, -0.002, 0.008).map(g -> Math.max(g, 0)).toArray();
      INDArray gradient = array(type, values, 1, length);
      updater.applyUpdater(gradient, step, 0);
      total += step < 400 ? 0 : Arrays.stream(doubles(gradient)).map(Math::abs).sum();
    }
    return total;
  }

  /** In M2.1, {@code AdaBelief.instantiate} fails for a flat array on any backend. */
  private static GradientUpdater<?> start(IUpdater config, DataType type, int length) {
    if (config instanceof AdaBelief) {
      return config.instantiate(
          Map.of("M", Nd4j.create(type, length), "S", Nd4j.create(type, length)), true);
    }
    return config.instantiate(Nd4j.create(type, 1, config.stateSize(length)), true);
  }

  @Test
  void aSlowDecayIsKeptInBfloat16() {
    INDArray zeros = Nd4j.create(DataType.BFLOAT16, 256);
    INDArray squares = array(DataType.BFLOAT16, random.doubles(256, 1, 2).toArray(), 256);
    double before = Arrays.stream(doubles(squares)).sum();
    for (int step = 0; step < 500; step++) {
      squares = all("adam_updater", zeros, squares, zeros, 1e-3, 0.9, 0.999, 1e-8, step)[1];
    }
    assertEquals(Math.pow(0.999, 500), Arrays.stream(doubles(squares)).sum() / before, 0.02);
  }

  @Test
  void halfStateStaysFinite() {
    INDArray g = vector(DataType.FLOAT16, 1000);
    assertHolds(all("ada_grad_updater", g, g.like(), 0.1, 1e-6)[1], 65504);
  }

  @Test
  void decayingStateReachesZeroWithoutBecomingSubnormal() {
    for (DataType type : List.of(DataType.FLOAT, DataType.DOUBLE)) {
      double leastNormal = type == DataType.FLOAT ? Float.MIN_NORMAL : Double.MIN_NORMAL;
      INDArray start = vector(type, leastNormal * 0x1p70);
      INDArray[] arrays = {null, start, start};
      for (int step = 0; step < 100; step++) {
        arrays =
            all("adam_updater", start.like(), arrays[1], arrays[2], 1e-3, 0.5, 0.5, 1e-8, step);
        for (INDArray each : arrays) {
          assertTrue(each.getDouble(0) == 0 || each.getDouble(0) >= leastNormal);
        }
      }
      Arrays.stream(arrays).forEach(each -> assertHolds(each, 0));
      // Other work on this thread still has its subnormals.
      assertHolds(vector(type, leastNormal).mul(0.25), leastNormal / 4);
    }
  }

  @Test
  void nothingMovesWithoutAGradientOrARate() {
    INDArray zero = vector(DataType.FLOAT, 0);
    INDArray one = vector(DataType.FLOAT, 1);
    assertHolds(all("adam_updater", zero, zero, zero, 0.1, 0.9, 0.999, 0.0)[0], 0);
    assertHolds(all("adam_updater", one, one, one, 0.0, 0.9, 0.999, 1e-8)[0], 0);
  }

  @Test
  @Tag("large")
  void bitsDoNotDependOnThreads() {
    for (DataType type : List.of(DataType.FLOAT, DataType.BFLOAT16)) {
      INDArray g = array(type, Values.draw(random, 300_001), 300_001);
      Values.assertIndependentOfThreads(() -> all("rms_prop_updater", g, g.mul(g), 0.1, 0.9, 1e-8));
    }
  }

  @Test
  void refusalsNameTheArgument() {
    INDArray x = vector(DataType.FLOAT, 1, 2);
    assertOpRefuses("the state", "nesterovs_updater", x, vector(DataType.FLOAT, 1), 0.1, 0.9);
    assertOpRefuses("epsilon", "ada_grad_updater", x, x, 0.1);
    assertOpRefuses("learning rate", "sgd_updater", x, x);
    assertOpRefuses("the gradient", "sgd_updater", vector(DataType.INT32, 1), 0.1);
    assertOpRefuses("iteration", "adam_updater", x, x, x, 0.1, 0.9, 0.99, 1e-8, -1);
  }
}
