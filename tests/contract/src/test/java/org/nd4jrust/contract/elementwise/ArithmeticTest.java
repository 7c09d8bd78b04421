package org.nd4jrust.contract.elementwise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.UINT8;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Checks.doubles;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.AddOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.DivOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.MulOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.RDivOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.RSubOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.SubOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** Arithmetic and comparisons over random types, shapes, views and overlaps. */
class ArithmeticTest {
  /** Each operation as a method, as an op object, and in plain Java. */
  private enum Operation {
    ADD(INDArray::add, INDArray::addi, AddOp::new, (x, y) -> x + y),
    SUB(INDArray::sub, INDArray::subi, SubOp::new, (x, y) -> x - y),
    MUL(INDArray::mul, INDArray::muli, MulOp::new, (x, y) -> x * y),
    DIV(INDArray::div, INDArray::divi, DivOp::new, (x, y) -> x / y),
    RSUB(INDArray::rsub, INDArray::rsubi, RSubOp::new, (x, y) -> y - x),
    RDIV(INDArray::rdiv, INDArray::rdivi, RDivOp::new, (x, y) -> y / x);

    final BinaryOperator<INDArray> fresh;
    final BinaryOperator<INDArray> inPlace;
    final Maker op;
    final DoubleBinaryOperator exact;

    Operation(
        BinaryOperator<INDArray> fresh,
        BinaryOperator<INDArray> inPlace,
        Maker op,
        DoubleBinaryOperator exact) {
      this.fresh = fresh;
      this.inPlace = inPlace;
      this.op = op;
      this.exact = exact;
    }
  }

  private interface Maker {
    CustomOp of(INDArray x, INDArray y, INDArray z);
  }

  private final Random random = new Random(1);

  private Sample nonZero(DataType type, long... shape) {
    double[] values = Inputs.values(random, type, Inputs.length(shape));
    return Sample.holding(
        random, type, Arrays.stream(values).map(v -> v == 0 ? 7 : v).toArray(), shape);
  }

  private static void assertResult(DataType type, double[] exact, double[] found) {
    assertEquals(exact.length, found.length);
    for (int i = 0; i < exact.length; i++) {
      if (type.isFPType()) {
        assertEquals(exact[i], found[i], Math.abs(exact[i]) * Types.rounding(type));
      } else {
        assertEquals(Reference.wrapped(type, (long) exact[i]), found[i]);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void everyRouteBroadcastsOverAnyViews(DataType type) {
    for (int trial = 0; trial < 120; trial++) {
      Operation operation = Operation.values()[trial % Operation.values().length];
      long[] shape = trial % 10 == 0 ? Inputs.shape(random, 2, 200) : Inputs.shape(random, 4, 6);
      long[] smaller = Reference.broadcastingTo(random, shape);
      Sample x = nonZero(type, shape);
      Sample y = nonZero(type, smaller);
      Sample z = Sample.random(random, type, shape);
      double[] exact =
          Reference.zip(x.values, Reference.spread(y.values, smaller, shape), operation.exact);

      INDArray fresh = operation.fresh.apply(x.array, y.array);
      assertEquals(type, fresh.dataType());
      assertShape(fresh, shape);
      assertResult(type, exact, doubles(fresh));
      Nd4j.exec(operation.op.of(x.array, y.array, z.array));
      assertResult(type, exact, z.read());
      x.assertUnchanged();
      assertSame(x.array, operation.inPlace.apply(x.array, y.array));
      assertResult(type, exact, x.read());
      y.assertUnchanged();
    }
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void anyTwoTypesMix(DataType left) {
    for (DataType right : Types.all()) {
      long[] shape = Inputs.shape(random, 2, 40);
      Sample x = Sample.random(random, left, shape);
      Sample y = Sample.random(random, right, shape);
      INDArray product = x.array.mul(y.array);
      DataType expected = right.isFPType() && !left.isFPType() ? right : left;
      assertEquals(expected, product.dataType());
      assertResult(expected, Reference.zip(x.values, y.values, (a, b) -> a * b), doubles(product));
      assertHolds(x.array.lt(y.array), Reference.zip(x.values, y.values, (a, b) -> a < b ? 1 : 0));
    }
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void comparisonsGiveBool(DataType type) {
    for (int trial = 0; trial < 30; trial++) {
      long[] shape = Inputs.shape(random, 2, 90);
      Sample x = Sample.random(random, type, shape);
      Sample y = Sample.random(random, type, shape);
      assertEquals(BOOL, x.array.gt(y.array).dataType());
      assertHolds(x.array.gt(y.array), Reference.zip(x.values, y.values, (a, b) -> a > b ? 1 : 0));
      assertHolds(x.array.eq(y.array), Reference.zip(x.values, y.values, (a, b) -> a == b ? 1 : 0));
      assertHolds(
          x.array.neq(y.array), Reference.zip(x.values, y.values, (a, b) -> a != b ? 1 : 0));
      for (double limit : new double[] {3, 2.5, -1, 1000}) {
        assertHolds(x.array.gt(limit), Reference.map(x.values, v -> v > limit ? 1 : 0));
        assertHolds(x.array.gte(limit), Reference.map(x.values, v -> v >= limit ? 1 : 0));
        assertHolds(x.array.lt(limit), Reference.map(x.values, v -> v < limit ? 1 : 0));
        assertHolds(x.array.lte(limit), Reference.map(x.values, v -> v <= limit ? 1 : 0));
        assertHolds(x.array.eq(limit), Reference.map(x.values, v -> v == limit ? 1 : 0));
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void rowsAndColumnsRepeat(DataType type) {
    for (int trial = 0; trial < 40; trial++) {
      long[] shape = {1 + random.nextInt(40), 1 + random.nextInt(40)};
      Sample x = Sample.random(random, type, shape);
      Sample row = trial % 2 == 0 ? nonZero(type, shape[1]) : nonZero(type, 1, shape[1]);
      Sample column = trial % 2 == 0 ? nonZero(type, shape[0]) : nonZero(type, shape[0], 1);
      double[] rows = Reference.spread(row.values, new long[] {shape[1]}, shape);
      double[] columns = Reference.spread(column.values, new long[] {shape[0], 1}, shape);

      assertResult(
          type,
          Reference.zip(x.values, rows, (a, b) -> b - a),
          doubles(x.array.rsubRowVector(row.array)));
      assertResult(
          type,
          Reference.zip(x.values, columns, (a, b) -> a / b),
          doubles(x.array.divColumnVector(column.array)));
      x.array.addiRowVector(row.array).subiColumnVector(column.array);
      assertResult(
          type,
          Reference.zip(Reference.zip(x.values, rows, Double::sum), columns, (a, b) -> a - b),
          x.read());
    }
  }

  @Test
  void aScalarLeavesItsVectorAlone() {
    INDArray row = vector(FLOAT, 1, 2);
    assertHolds(Nd4j.scalar(10f).subRowVector(row), 9, 8);
    assertHolds(Nd4j.scalar(10f).divColumnVector(row.reshape(2, 1)), 10, 5);
    assertHolds(row, 1, 2);
  }

  @Test
  void matchComparesWithItsNumber() {
    assertHolds(vector(INT32, 1, 2, 3).match(1.5, Conditions.greaterThan()), 0, 1, 1);
    assertHolds(vector(FLOAT, 0, 0.1, 1).match(0.1, Conditions.greaterThan()), 0, 0, 1);
  }

  @Test
  void overlappingOperandsAreReadFirst() {
    for (int trial = 0; trial < 200; trial++) {
      int n = 2 + random.nextInt(trial % 20 == 0 ? 300 : 12);
      INDArray matrix = counting(DOUBLE, n + 1, n + 1);
      INDArray x = window(matrix, n);
      INDArray y = trial % 3 == 0 ? window(matrix, n).getRow(random.nextInt(n)) : window(matrix, n);
      double[] sum =
          Reference.zip(
              doubles(x), Reference.spread(doubles(y), y.shape(), x.shape()), Double::sum);
      assertHolds(x.addi(y), sum);
    }
    INDArray line = counting(FLOAT, 40);
    assertHolds(line.subi(line.getScalar(0)), IntStream.range(0, 40).asDoubleStream().toArray());
  }

  private INDArray window(INDArray matrix, int n) {
    int top = random.nextInt(2);
    int left = random.nextInt(2);
    INDArray block =
        matrix.get(NDArrayIndex.interval(top, top + n), NDArrayIndex.interval(left, left + n));
    return random.nextBoolean() ? block : block.transpose();
  }

  @Test
  void numbersKeepTheirValue() {
    assertHolds(vector(INT32, 3, 5).mul(0.5), 1.5, 2.5);
    assertHolds(vector(INT32, 3, 5).sub(0.5), 2.5, 4.5);
    assertHolds(vector(INT32, 3, 5).muli(0.5), 1, 2);
    assertHolds(vector(INT32, 7, -7).div(2), 3, -3);
    assertHolds(vector(UINT8, 200).divi(300), 0);
    assertHolds(vector(FLOAT, 1).add(Double.NaN), Double.NaN);
    assertHolds(vector(FLOAT16, 40_000).div(80_000), 0.5);
    for (DataType type : Types.floating()) {
      assertHolds(Nd4j.zeros(type, 1).assign(0.1).eq(0.1), 1);
    }
  }

  @Test
  void longIntegersStayExactAndWrap() {
    INDArray large = Nd4j.createFromArray(Long.MAX_VALUE, Long.MIN_VALUE, (1L << 53) + 1);
    assertArrayEquals(
        new long[] {Long.MIN_VALUE, Long.MIN_VALUE + 1, (1L << 53) + 2},
        large.add(1).toLongVector());
    assertArrayEquals(
        new long[] {-Long.MAX_VALUE, Long.MIN_VALUE, -(1L << 53) - 1},
        large.div(-1).toLongVector());
    assertHolds(large.eq(1L << 53), 0, 0, 0);
  }

  @Test
  void integerDivisionByZeroChangesNothing() {
    for (int n : new int[] {3, 100_000}) {
      INDArray x = Nd4j.ones(INT32, n).muli(8);
      INDArray y = Nd4j.ones(INT32, n).muli(2).putScalar(n - 1, 0);
      assertRefused(ArithmeticException.class, () -> x.divi(y), "divide", "zero");
      assertRefused(ArithmeticException.class, () -> x.divi(0), "divide", "zero");
      assertRefused(ArithmeticException.class, () -> y.rdivi(x), "divide", "zero");
      assertRefused(ArithmeticException.class, () -> x.fmodi(y), "fmod", "zero");
      assertRefused(ArithmeticException.class, () -> x.remainderi(0), "remainder", "zero");
      assertEquals(Nd4j.valueArrayOf(new long[] {n}, 8, INT32), x);
    }
    assertHolds(
        vector(FLOAT, 1, -1, 0).div(0),
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN);
  }

  @Test
  void mismatchedShapesAreNamed() {
    INDArray x = counting(FLOAT, 2, 3);
    assertRefused(
        IllegalStateException.class,
        () -> x.addi(counting(FLOAT, 3, 2)),
        "addi",
        "[2, 3]",
        "[3, 2]");
    assertRefused(
        IllegalArgumentException.class, () -> x.addi(counting(FLOAT, 2)), "add", "[2]", "[2, 3]");
    assertRefused(
        IllegalArgumentException.class,
        () -> Nd4j.exec(new AddOp(x, x, counting(FLOAT, 3, 2))),
        "add",
        "[2, 3]",
        "[3, 2]");
    assertRefused(
        IllegalStateException.class, () -> x.addiRowVector(counting(FLOAT, 2)), "[2, 3]", "[2]");
    assertHolds(x, 1, 2, 3, 4, 5, 6);
  }

  @Test
  void aBufferTooShortForItsArrayIsRefused() {
    INDArray x = counting(FLOAT, 100);
    x.setData(Nd4j.createBuffer(new float[3]));
    assertRefused(IllegalArgumentException.class, () -> x.addi(1), "add", "buffer of 3");
    assertRefused(
        IllegalArgumentException.class, () -> counting(FLOAT, 100).add(x), "add", "buffer of 3");
  }
}
