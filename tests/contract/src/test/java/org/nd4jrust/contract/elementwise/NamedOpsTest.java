package org.nd4jrust.contract.elementwise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.transforms.custom.LogSoftMax;
import org.nd4j.linalg.api.ops.impl.transforms.custom.SoftMax;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** Softmax, and the named element-wise ops that take arguments. */
class NamedOpsTest {
  private final Random random = new Random(3);

  private static INDArray call(String name, Double[] reals, INDArray... inputs) {
    return Nd4j.exec(
        DynamicCustomOp.builder(name).addInputs(inputs).addFloatingPointArguments(reals).build())[
        0];
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void softmaxAlongAnyAxisOfAnyView(DataType type) {
    for (int trial = 0; trial < 150; trial++) {
      long[] shape = trial % 10 == 0 ? Inputs.shape(random, 2, 400) : Inputs.shape(random, 3, 20);
      int axis = random.nextInt(shape.length);
      Sample x = Sample.random(random, type, shape);
      Sample z = random.nextBoolean() ? x : Sample.random(random, type, shape);
      boolean logarithm = trial % 3 == 0;
      Nd4j.exec(
          DynamicCustomOp.builder(logarithm ? "log_softmax" : "softmax")
              .addInputs(x.array)
              .addOutputs(z.array)
              .addIntegerArguments(axis)
              .build());

      int size = (int) shape[axis];
      int step = Inputs.length(Arrays.copyOfRange(shape, axis + 1, shape.length));
      double[] totals = new double[x.values.length];
      for (int i = 0; i < totals.length; i++) {
        totals[i - i / step % size * step] += Math.exp(x.values[i]);
      }
      double[] found = z.read();
      for (int i = 0; i < found.length; i++) {
        double share = Math.exp(x.values[i]) / totals[i - i / step % size * step];
        double exact = logarithm ? Math.log(share) : share;
        double floor = type == DOUBLE ? 1e-14 : 1e-6;
        double allowed = Math.max(floor, 1.01 * Types.rounding(type)) * Math.abs(exact);
        assertEquals(
            exact, found[i], allowed + (logarithm || type == FLOAT16 ? floor : 0), x + " to " + z);
      }
    }
  }

  @Test
  void softmaxNeitherOverflowsNorHidesNan() {
    double minus = Double.NEGATIVE_INFINITY;
    for (char order : new char[] {'c', 'f'}) {
      INDArray x =
          Inputs.array(
              FLOAT, new double[] {1e30, 1e30, minus, -1e30, -2e30, -3e30, 1, Double.NaN, 2}, 3, 3);
      assertHolds(
          Transforms.softmax(x.dup(order)),
          0.5,
          0.5,
          0,
          1,
          0,
          0,
          Double.NaN,
          Double.NaN,
          Double.NaN);
    }
    assertHolds(Nd4j.exec(new LogSoftMax(vector(FLOAT, 0, -200)))[0], 0, -200);
    assertEquals(1e-7, Transforms.softmax(Nd4j.zeros(FLOAT, 10_000_000)).getDouble(5), 1e-14);
    assertRefused(
        IllegalArgumentException.class,
        () -> Nd4j.exec(new SoftMax(counting(FLOAT, 2, 3), 2)),
        "softmax",
        "[2, 3]",
        "axis 2");
    assertRefused(
        IllegalArgumentException.class,
        () -> Transforms.softmax(counting(INT32, 3)),
        "softmax",
        "INT32");
  }

  @Test
  void axpyScalesItsFirstInput() {
    INDArray x = vector(DOUBLE, 1, 2);
    INDArray y = vector(DOUBLE, 10, 20);
    Double[] none = {};
    assertHolds(call("axpy", none, x, y), 11, 22);
    assertHolds(call("axpy", new Double[] {2.0}, x, y), 12, 24);
    assertHolds(call("axpy", new Double[] {2.0}, x, y, Nd4j.scalar(3)), 13, 26);
    assertHolds(y, 10, 20);
    assertRefused(
        IllegalArgumentException.class,
        () -> call("axpy", none, x, vector(DOUBLE, 1)),
        "axpy",
        "[2]",
        "[1]");
    assertRefused(
        IllegalArgumentException.class, () -> call("axpy", none, x, y, y), "axpy", "alpha");
  }

  @Test
  void opsWithParameters() {
    INDArray x = vector(DOUBLE, -1, 0, 2);
    assertNear(call("elu", new Double[] {0.5}, x), 1e-15, 0.5 * Math.expm1(-1), 0, 2);
    assertNear(Transforms.eluDerivative(x, vector(DOUBLE, 3, 4, 5)), 1e-15, 3 / Math.E, 4, 5);
    assertHolds(call("clipbyvalue", new Double[] {-0.5, 1.0}, x), -0.5, 0, 1);
    assertNear(
        Transforms.atan2(vector(DOUBLE, 1, -1), vector(DOUBLE, 2, 0)),
        1e-15,
        Math.atan2(2, 1),
        Math.PI);
  }

  @Test
  void clippingKeepsLongsExact() {
    long big = (1L << 60) + 1;
    INDArray x = Nd4j.createFromArray(-big, -2, big, big + 5);
    assertArrayEquals(
        new long[] {-7, -2, big, big + 2},
        call("clipbyvalue", new Double[0], x, Nd4j.scalar(-7L), Nd4j.scalar(big + 2))
            .toLongVector());
    assertArrayEquals(
        new long[] {-2, -2, big, big + 5},
        call("clipbyvalue", new Double[] {-2.5, Double.POSITIVE_INFINITY}, x).toLongVector());
  }

  /** The bits of longs, as UINT64. */
  private static INDArray unsigned(long... bits) {
    return Nd4j.createFromArray(bits).castTo(DataType.UINT64);
  }

  private static void assertBits(INDArray unsigned, long... bits) {
    assertEquals(DataType.UINT64, unsigned.dataType());
    assertArrayEquals(bits, unsigned.castTo(DataType.INT64).toLongVector());
  }

  @Test
  void clippingKeepsUnsignedLongsExact() {
    INDArray x = unsigned(1, Long.MAX_VALUE, -7, -1);
    INDArray most = unsigned(-3).reshape(new long[0]);
    assertBits(
        call("clipbyvalue", new Double[0], x, Nd4j.scalar(2), most), 2, Long.MAX_VALUE, -7, -3);
    assertBits(call("clipbyvalue", new Double[] {-5.0, 1e30}, x), 1, Long.MAX_VALUE, -7, -1);
  }

  @Test
  void theUpperHalfOfUnsignedLongsIsNotNegativeBesideSignedTypes() {
    INDArray x = unsigned(-1, 9);
    INDArray y = vector(INT32, 10, 2);
    assertBits(x.div(y), Long.divideUnsigned(-1, 10), 4);
    assertBits(call("floormod", new Double[0], x, y), Long.remainderUnsigned(-1, 10), 1);
    assertBits(call("maximum", new Double[0], x, y), -1, 9);
    assertBits(call("minimum", new Double[0], x, y), 10, 2);
    assertBits(x.add(y.neg()), -11, 7);
    assertHolds(vector(INT32, -8, 8).div(unsigned(2, 2)), -4, 4);
    assertRefused(IllegalArgumentException.class, () -> x.divi(y.neg()), "UINT64", "negative");
    assertBits(x, -1, 9);
  }

  @Test
  void bothInputsMayBroadcast() {
    INDArray sum = call("add", new Double[0], counting(INT32, 2, 1), counting(FLOAT, 3));
    assertEquals(FLOAT, sum.dataType());
    assertShape(sum, 2, 3);
    assertHolds(sum, 2, 3, 4, 3, 4, 5);
    assertShape(call("add", new Double[0], Nd4j.create(FLOAT, 0, 3), counting(FLOAT, 3)), 0, 3);
  }
}
