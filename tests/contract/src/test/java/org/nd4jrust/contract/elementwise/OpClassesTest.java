package org.nd4jrust.contract.elementwise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastAMax;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastAMin;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastAddOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastCopyOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastDivOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastMax;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastMin;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastMulOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastRDivOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastRSubOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastSubOp;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.BroadcastEqualTo;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.BroadcastGreaterThan;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.BroadcastGreaterThanOrEqual;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.BroadcastLessThan;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.BroadcastLessThanOrEqual;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.BroadcastNotEqual;
import org.nd4j.linalg.api.ops.impl.scalar.LeakyReLU;
import org.nd4j.linalg.api.ops.impl.scalar.LogX;
import org.nd4j.linalg.api.ops.impl.scalar.Pow;
import org.nd4j.linalg.api.ops.impl.scalar.PowDerivative;
import org.nd4j.linalg.api.ops.impl.scalar.RectifiedLinear;
import org.nd4j.linalg.api.ops.impl.scalar.Relu6;
import org.nd4j.linalg.api.ops.impl.scalar.ReplaceNans;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarDivision;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarFMod;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarMax;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarMin;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarMultiplication;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarRemainder;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarReverseDivision;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarReverseSubtraction;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarSet;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarSubtraction;
import org.nd4j.linalg.api.ops.impl.scalar.Step;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarAnd;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarEps;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarEquals;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarGreaterThan;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarGreaterThanOrEqual;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarLessThan;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarLessThanOrEqual;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarNot;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarNotEquals;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarOr;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarSetValue;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarXor;
import org.nd4j.linalg.api.ops.impl.transforms.bool.BooleanNot;
import org.nd4j.linalg.api.ops.impl.transforms.bool.IsFinite;
import org.nd4j.linalg.api.ops.impl.transforms.bool.IsInf;
import org.nd4j.linalg.api.ops.impl.transforms.bool.IsNaN;
import org.nd4j.linalg.api.ops.impl.transforms.bool.MatchConditionTransform;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndReplace;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndSet;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.Eps;
import org.nd4j.linalg.api.ops.impl.transforms.floating.RSqrt;
import org.nd4j.linalg.api.ops.impl.transforms.floating.Sqrt;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.CubeDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.HardSigmoidDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.HardTanhDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.LeakyReLUDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.RationalTanhDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.RectifiedTanhDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.SELUDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.SoftSignDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.BinaryMinimalRelativeError;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.BinaryRelativeError;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.RelativeError;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.Axpy;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.CopyOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.FModOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.FloorDivOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.FloorModOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.PowPairwise;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.RemainderOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.bool.And;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.bool.Not;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.bool.Or;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.bool.Xor;
import org.nd4j.linalg.api.ops.impl.transforms.same.AMax;
import org.nd4j.linalg.api.ops.impl.transforms.same.AMin;
import org.nd4j.linalg.api.ops.impl.transforms.same.Abs;
import org.nd4j.linalg.api.ops.impl.transforms.same.Ceil;
import org.nd4j.linalg.api.ops.impl.transforms.same.Cube;
import org.nd4j.linalg.api.ops.impl.transforms.same.Floor;
import org.nd4j.linalg.api.ops.impl.transforms.same.Max;
import org.nd4j.linalg.api.ops.impl.transforms.same.Min;
import org.nd4j.linalg.api.ops.impl.transforms.same.Negative;
import org.nd4j.linalg.api.ops.impl.transforms.same.OneMinus;
import org.nd4j.linalg.api.ops.impl.transforms.same.Reciprocal;
import org.nd4j.linalg.api.ops.impl.transforms.same.Round;
import org.nd4j.linalg.api.ops.impl.transforms.same.Sign;
import org.nd4j.linalg.api.ops.impl.transforms.same.Square;
import org.nd4j.linalg.api.ops.impl.transforms.same.TimesOneMinus;
import org.nd4j.linalg.api.ops.impl.transforms.strict.ACos;
import org.nd4j.linalg.api.ops.impl.transforms.strict.ACosh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.ASin;
import org.nd4j.linalg.api.ops.impl.transforms.strict.ASinh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.ATan;
import org.nd4j.linalg.api.ops.impl.transforms.strict.ATanh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Cos;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Cosh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Erf;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Erfc;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Exp;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Expm1;
import org.nd4j.linalg.api.ops.impl.transforms.strict.GELU;
import org.nd4j.linalg.api.ops.impl.transforms.strict.GELUDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.HardSigmoid;
import org.nd4j.linalg.api.ops.impl.transforms.strict.HardTanh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Log;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Log1p;
import org.nd4j.linalg.api.ops.impl.transforms.strict.LogSigmoid;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Mish;
import org.nd4j.linalg.api.ops.impl.transforms.strict.MishDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.PreciseGELU;
import org.nd4j.linalg.api.ops.impl.transforms.strict.PreciseGELUDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.RationalTanh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.RectifiedTanh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Rint;
import org.nd4j.linalg.api.ops.impl.transforms.strict.SELU;
import org.nd4j.linalg.api.ops.impl.transforms.strict.SetRange;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Sigmoid;
import org.nd4j.linalg.api.ops.impl.transforms.strict.SigmoidDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Sin;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Sinh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.SoftPlus;
import org.nd4j.linalg.api.ops.impl.transforms.strict.SoftSign;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Stabilize;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Swish;
import org.nd4j.linalg.api.ops.impl.transforms.strict.SwishDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tan;
import org.nd4j.linalg.api.ops.impl.transforms.strict.TanDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.api.ops.impl.transforms.strict.TanhDerivative;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** Every scalar, transform, pairwise and broadcast op class, against its formula in plain Java. */
@SuppressWarnings("deprecation") // Programs still construct the old derivative ops.
class OpClassesTest {
  private interface Maker {
    Op of(INDArray x, INDArray y, INDArray z);
  }

  private interface AlongMaker {
    Op of(INDArray x, INDArray y, INDArray z, int... dimensions);
  }

  private interface Relation {
    boolean holds(double x, double y);
  }

  private final Random random = new Random(2);

  /** Eighths up to 7, other than zero, which every floating type holds exactly. */
  private Sample eighths(DataType type, long[] shape) {
    double[] values =
        random
            .ints(Inputs.length(shape), -56, 56)
            .mapToDouble(k -> (k < 0 ? k : k + 1) / 8.0)
            .toArray();
    return Sample.holding(random, type, values, shape);
  }

  private static void assertClose(Op op, DataType type, double[] exact, double[] found) {
    for (int i = 0; i < exact.length; i++) {
      double relative = type == DOUBLE ? 1e-8 : type == FLOAT ? 4e-6 : 1.01 * Types.rounding(type);
      boolean overflows = type == FLOAT16 && Math.abs(exact[i]) >= 65520;
      double expected = overflows ? exact[i] * Double.POSITIVE_INFINITY : exact[i];
      double allowed =
          Double.isFinite(expected)
              ? relative * Math.abs(expected) + (type == DOUBLE ? 1e-9 : 3e-7)
              : 0;
      assertEquals(expected, found[i], allowed, op.getClass().getSimpleName());
    }
  }

  private void check(DataType type, Maker maker, DoubleBinaryOperator formula) {
    for (int trial = 0; trial < 6; trial++) {
      long[] shape = Inputs.shape(random, 3, 9);
      Sample x = eighths(type, shape);
      Sample y = eighths(type, shape);
      Sample z = trial == 0 ? x : eighths(type, shape);
      Op op = maker.of(x.array, y.array, z.array);
      assertSame(z.array, Nd4j.exec(op));
      assertClose(op, type, Reference.zip(x.values, y.values, formula), z.read());
      y.assertUnchanged();
    }
  }

  private void test(DataType type, Maker maker, Relation relation) {
    long[] shape = {3, 1 + random.nextInt(90)};
    Sample x = Sample.random(random, type, shape);
    Sample y = Sample.random(random, type, shape);
    Sample z = Sample.random(random, BOOL, shape);
    Op op = maker.of(x.array, y.array, z.array);
    Nd4j.exec(op);
    assertArrayEquals(
        Reference.zip(x.values, y.values, (a, b) -> relation.holds(a, b) ? 1 : 0),
        z.read(),
        op.opName());
  }

  /** The dimensions come in any order, and y's axes follow them. */
  private void along(
      DataType type, DataType result, AlongMaker maker, DoubleBinaryOperator formula) {
    for (int trial = 0; trial < 8; trial++) {
      long[] shape = random.longs(3 + random.nextInt(2), 2, 6).toArray();
      int[] dimensions =
          Arrays.copyOf(Inputs.permutation(random, shape.length), 1 + random.nextInt(2));
      Sample x = eighths(type, shape);
      Sample y = eighths(type, Arrays.stream(dimensions).mapToLong(axis -> shape[axis]).toArray());
      Sample z = Sample.random(random, result, shape);
      double[] spread = new double[x.values.length];
      for (int i = 0; i < spread.length; i++) {
        long[] indices = Inputs.indices(shape, i);
        spread[i] =
            y.array.getDouble(Arrays.stream(dimensions).mapToLong(axis -> indices[axis]).toArray());
      }
      Op op = maker.of(x.array, y.array, z.array, dimensions);
      Nd4j.exec(op);
      assertClose(op, type, Reference.zip(x.values, spread, formula), z.read());
    }
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void transforms(DataType type) {
    check(type, (x, y, z) -> new Abs(x, z), (x, y) -> Math.abs(x));
    check(type, (x, y, z) -> new Negative(x, z), (x, y) -> -x);
    check(type, (x, y, z) -> new Sign(x, z), (x, y) -> Math.signum(x));
    check(type, (x, y, z) -> new Square(x, z), (x, y) -> x * x);
    check(type, (x, y, z) -> new Cube(x, z), (x, y) -> x * x * x);
    check(type, (x, y, z) -> new OneMinus(x, z), (x, y) -> 1 - x);
    check(type, (x, y, z) -> new TimesOneMinus(x, z), (x, y) -> x * (1 - x));
    check(type, (x, y, z) -> new Reciprocal(x, z), (x, y) -> 1 / x);
    check(type, (x, y, z) -> new Floor(x, z), (x, y) -> Math.floor(x));
    check(type, (x, y, z) -> new Ceil(x, z), (x, y) -> Math.ceil(x));
    check(type, (x, y, z) -> new Rint(x, z), (x, y) -> Math.rint(x));
    check(
        type,
        (x, y, z) -> new Round(x, z),
        (x, y) -> Math.signum(x) * Math.floor(Math.abs(x) + 0.5));
    check(type, (x, y, z) -> new Sqrt(x, z), (x, y) -> Math.sqrt(x));
    check(type, (x, y, z) -> new RSqrt(x, z), (x, y) -> 1 / Math.sqrt(x));
    check(type, (x, y, z) -> new Exp(x, z), (x, y) -> Math.exp(x));
    check(type, (x, y, z) -> new Expm1(x, z), (x, y) -> Math.expm1(x));
    check(type, (x, y, z) -> new Log(x, z), (x, y) -> Math.log(x));
    check(type, (x, y, z) -> new Log1p(x, z), (x, y) -> Math.log1p(x));
    check(type, (x, y, z) -> new Sin(x, z), (x, y) -> Math.sin(x));
    check(type, (x, y, z) -> new Cos(x, z), (x, y) -> Math.cos(x));
    check(type, (x, y, z) -> new Tan(x, z), (x, y) -> Math.tan(x));
    check(type, (x, y, z) -> new ASin(x, z), (x, y) -> Math.asin(x));
    check(type, (x, y, z) -> new ACos(x, z), (x, y) -> Math.acos(x));
    check(type, (x, y, z) -> new ATan(x, z), (x, y) -> Math.atan(x));
    check(type, (x, y, z) -> new Sinh(x, z), (x, y) -> Math.sinh(x));
    check(type, (x, y, z) -> new Cosh(x, z), (x, y) -> Math.cosh(x));
    check(type, (x, y, z) -> new Tanh(x, z), (x, y) -> Math.tanh(x));
    check(type, (x, y, z) -> new ASinh(x, z), (x, y) -> Math.log(x + Math.hypot(x, 1)));
    check(
        type,
        (x, y, z) -> new ACosh(x, z),
        (x, y) -> Math.log(x + Math.sqrt(x - 1) * Math.sqrt(x + 1)));
    check(type, (x, y, z) -> new ATanh(x, z), (x, y) -> Math.log((1 + x) / (1 - x)) / 2);
    check(type, (x, y, z) -> new Erf(x, z), (x, y) -> erf(x));
    check(type, (x, y, z) -> new Erfc(x, z), (x, y) -> 1 - erf(x));
    check(type, (x, y, z) -> new Sigmoid(x, z), (x, y) -> sigmoid(x));
    check(type, (x, y, z) -> new LogSigmoid(x, z), (x, y) -> Math.log(sigmoid(x)));
    check(type, (x, y, z) -> new SoftPlus(x, z), (x, y) -> Math.log1p(Math.exp(x)));
    check(type, (x, y, z) -> new SoftSign(x, z), (x, y) -> x / (1 + Math.abs(x)));
    check(type, (x, y, z) -> new HardTanh(x, z), (x, y) -> Math.max(-1, Math.min(1, x)));
    check(
        type,
        (x, y, z) -> new HardSigmoid(x, z),
        (x, y) -> Math.max(0, Math.min(1, 0.2 * x + 0.5)));
    check(type, (x, y, z) -> new RectifiedTanh(x, z), (x, y) -> Math.max(0, Math.tanh(x)));
    check(type, (x, y, z) -> new RationalTanh(x, z), (x, y) -> rationalTanh(x));
    check(type, (x, y, z) -> new SELU(x, z), (x, y) -> selu(x));
    check(type, (x, y, z) -> new Swish(x, z), (x, y) -> x * sigmoid(x));
    check(type, (x, y, z) -> new GELU(x, z), (x, y) -> x * sigmoid(1.702 * x));
    check(type, (x, y, z) -> new PreciseGELU(x, z), (x, y) -> preciseGelu(x));
    check(type, (x, y, z) -> new Mish(x, z), (x, y) -> mish(x));
    check(type, (x, y, z) -> new SigmoidDerivative(x, z), (x, y) -> sigmoid(x) * sigmoid(-x));
    check(type, (x, y, z) -> new TanhDerivative(x, z), (x, y) -> 1 / Math.pow(Math.cosh(x), 2));
    check(type, (x, y, z) -> new TanDerivative(x, z), (x, y) -> 1 / Math.pow(Math.cos(x), 2));
    check(type, (x, y, z) -> new CubeDerivative(x, z), (x, y) -> 3 * x * x);
    check(type, (x, y, z) -> new SoftSignDerivative(x, z), (x, y) -> Math.pow(1 + Math.abs(x), -2));
    check(type, (x, y, z) -> new HardTanhDerivative(x, z), (x, y) -> Math.abs(x) <= 1 ? 1 : 0);
    check(
        type, (x, y, z) -> new HardSigmoidDerivative(x, z), (x, y) -> Math.abs(x) <= 2.5 ? 0.2 : 0);
    check(
        type,
        (x, y, z) -> new RectifiedTanhDerivative(x, z),
        (x, y) -> x > 0 ? 1 / Math.pow(Math.cosh(x), 2) : 0);
    check(
        type,
        (x, y, z) -> new RationalTanhDerivative(x, z),
        (x, y) -> slope(OpClassesTest::rationalTanh, x));
    check(type, (x, y, z) -> new SELUDerivative(x, z), (x, y) -> slope(OpClassesTest::selu, x));
    check(type, (x, y, z) -> new SwishDerivative(x, z), (x, y) -> slope(v -> v * sigmoid(v), x));
    check(
        type,
        (x, y, z) -> new GELUDerivative(x, z),
        (x, y) -> slope(v -> v * sigmoid(1.702 * v), x));
    check(
        type,
        (x, y, z) -> new PreciseGELUDerivative(x, z),
        (x, y) -> slope(OpClassesTest::preciseGelu, x));
    check(type, (x, y, z) -> new MishDerivative(x, z), (x, y) -> slope(OpClassesTest::mish, x));
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void scalarOps(DataType type) {
    check(type, (x, y, z) -> new ScalarAdd(x, null, z, 1.5), (x, y) -> x + 1.5);
    check(type, (x, y, z) -> new ScalarSubtraction(x, null, z, 1.5), (x, y) -> x - 1.5);
    check(type, (x, y, z) -> new ScalarReverseSubtraction(x, z, 1.5), (x, y) -> 1.5 - x);
    check(type, (x, y, z) -> new ScalarMultiplication(x, null, z, 1.5), (x, y) -> x * 1.5);
    check(type, (x, y, z) -> new ScalarDivision(x, null, z, 1.5), (x, y) -> x / 1.5);
    check(type, (x, y, z) -> new ScalarReverseDivision(x, null, z, 1.5), (x, y) -> 1.5 / x);
    check(
        type,
        (x, y, z) -> new ScalarRemainder(x, null, z, 1.5),
        (x, y) -> Math.IEEEremainder(x, 1.5));
    check(type, (x, y, z) -> new ScalarFMod(x, null, z, 1.5), (x, y) -> x % 1.5);
    check(type, (x, y, z) -> new ScalarMax(x, null, z, 1.5), (x, y) -> Math.max(x, 1.5));
    check(type, (x, y, z) -> new ScalarMin(x, null, z, 1.5), (x, y) -> Math.min(x, 1.5));
    check(type, (x, y, z) -> new ScalarSet(x, null, z, 1.5), (x, y) -> 1.5);
    check(type, (x, y, z) -> new ScalarSetValue(x, null, z, 1.5), (x, y) -> Math.max(x, 1.5));
    check(type, (x, y, z) -> new Pow(x, z, 2), (x, y) -> x * x);
    check(type, (x, y, z) -> new Pow(x, z, 1.5), (x, y) -> Math.pow(x, 1.5));
    check(type, (x, y, z) -> new PowDerivative(x, z, 3), (x, y) -> 3 * x * x);
    check(type, (x, y, z) -> new LogX(x, z, 1.5), (x, y) -> Math.log(x) / Math.log(1.5));
    check(type, (x, y, z) -> new RectifiedLinear(x, z), (x, y) -> Math.max(x, 0));
    check(type, (x, y, z) -> new Relu6(x, z), (x, y) -> Math.min(Math.max(x, 0), 6));
    check(type, (x, y, z) -> new Step(x, z, 1.5), (x, y) -> x > 1.5 ? 1 : 0);
    check(type, (x, y, z) -> new LeakyReLU(x, z, 0.25), (x, y) -> x < 0 ? x / 4 : x);
    check(type, (x, y, z) -> new LeakyReLUDerivative(x, z, 0.25), (x, y) -> x < 0 ? 0.25 : 1);
    check(
        type,
        (x, y, z) -> new ReplaceNans(Transforms.sqrt(x), z, 9),
        (x, y) -> x < 0 ? 9 : Math.sqrt(x));
    check(
        type,
        (x, y, z) -> new Stabilize(x, z, 2),
        (x, y) -> Math.max(-3.79297773665, Math.min(3.79297773665, 2 * x)) / 2);
    check(
        type,
        (x, y, z) -> new SetRange(x, z, -1, 1),
        (x, y) -> Math.abs(x) <= 1 ? x : Math.floor(2 * x) - 1);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void pairwiseOps(DataType type) {
    check(type, (x, y, z) -> new PowPairwise(x, y, z), (x, y) -> Math.pow(x, y));
    check(type, (x, y, z) -> new RemainderOp(x, y, z), (x, y) -> Math.IEEEremainder(x, y));
    check(type, (x, y, z) -> new FModOp(x, y, z), (x, y) -> x % y);
    check(type, (x, y, z) -> new Axpy(x, y, z, 0.5), (x, y) -> x / 2 + y);
    check(type, (x, y, z) -> new CopyOp(x, y, z), (x, y) -> y);
    check(type, (x, y, z) -> new CopyOp(x, z), (x, y) -> x);
    check(type, (x, y, z) -> new Max(x, y, z), (x, y) -> Math.max(x, y));
    check(type, (x, y, z) -> new Min(x, y, z), (x, y) -> Math.min(x, y));
    check(type, (x, y, z) -> new AMax(x, y, z), (x, y) -> Math.abs(x) > Math.abs(y) ? x : y);
    check(type, (x, y, z) -> new AMin(x, y, z), (x, y) -> Math.abs(x) < Math.abs(y) ? x : y);
    check(type, (x, y, z) -> new RelativeError(x, y, z), (x, y) -> relative(x, y));
    check(
        type,
        (x, y, z) -> new BinaryRelativeError(x, y, z, 0.31),
        (x, y) -> relative(x, y) > 0.31 ? 1 : 0);
    check(
        type,
        (x, y, z) -> new BinaryMinimalRelativeError(x, y, z, 0.31, 2),
        (x, y) -> relative(x, y) > 0.31 && Math.abs(x - y) >= 2 ? 1 : 0);
    check(
        type,
        (x, y, z) -> new CompareAndReplace(x, y, z, Conditions.lessThan(1)),
        (x, y) -> x < 1 ? y : x);
    check(
        type,
        (x, y, z) -> new CompareAndSet(x, y, z, Conditions.lessThan(1)),
        (x, y) -> y < 1 ? y : x);
    check(
        type,
        (x, y, z) -> new CompareAndSet(x, z, 9, Conditions.absGreaterThan(2)),
        (x, y) -> Math.abs(x) > 2 ? 9 : x);
  }

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void booleanOps(DataType type) {
    test(type, (x, y, z) -> new ScalarEquals(x, z, 1), (x, y) -> x == 1);
    test(type, (x, y, z) -> new ScalarNotEquals(x, z, 1), (x, y) -> x != 1);
    test(type, (x, y, z) -> new ScalarLessThan(x, z, 1), (x, y) -> x < 1);
    test(type, (x, y, z) -> new ScalarLessThanOrEqual(x, z, 1), (x, y) -> x <= 1);
    test(type, (x, y, z) -> new ScalarGreaterThan(x, z, 1), (x, y) -> x > 1);
    test(type, (x, y, z) -> new ScalarGreaterThanOrEqual(x, z, 1), (x, y) -> x >= 1);
    test(type, (x, y, z) -> new ScalarEps(x, z, 1), (x, y) -> x == 1);
    test(type, (x, y, z) -> into(new ScalarAnd(x, 1), z), (x, y) -> x != 0);
    test(type, (x, y, z) -> new ScalarOr(x, z, 0), (x, y) -> x != 0);
    test(type, (x, y, z) -> new ScalarXor(x, z, 1), (x, y) -> x == 0);
    test(type, (x, y, z) -> new ScalarNot(x, z, 0), (x, y) -> x == 0);
    test(type, (x, y, z) -> new Eps(x, y, z), (x, y) -> x == y);
    test(type, (x, y, z) -> new And(x, y, z), (x, y) -> x != 0 && y != 0);
    test(type, (x, y, z) -> new And(x, y, z, 1), (x, y) -> x != 1 && y != 1);
    test(type, (x, y, z) -> new Or(x, y, z, 0), (x, y) -> x != 0 || y != 0);
    test(type, (x, y, z) -> new Xor(x, y, z, 0), (x, y) -> x != 0 ^ y != 0);
    test(type, (x, y, z) -> new Not(x, y, z, 1), (x, y) -> x == 1);
    test(type, (x, y, z) -> new BooleanNot(x.castTo(BOOL), z), (x, y) -> x == 0);
    test(type, (x, y, z) -> new IsFinite(x, z), (x, y) -> true);
    test(
        type,
        (x, y, z) -> new MatchConditionTransform(x, z, Conditions.greaterThan(0.5)),
        (x, y) -> x > 0.5);
    test(
        type,
        (x, y, z) -> new MatchConditionTransform(x, y, z, Conditions.greaterThan()),
        (x, y) -> x > y);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void broadcastOps(DataType type) {
    along(type, type, BroadcastAddOp::new, (x, y) -> x + y);
    along(type, type, BroadcastSubOp::new, (x, y) -> x - y);
    along(type, type, BroadcastRSubOp::new, (x, y) -> y - x);
    along(type, type, BroadcastMulOp::new, (x, y) -> x * y);
    along(type, type, BroadcastDivOp::new, (x, y) -> x / y);
    along(type, type, BroadcastRDivOp::new, (x, y) -> y / x);
    along(type, type, BroadcastCopyOp::new, (x, y) -> y);
    along(type, type, BroadcastMax::new, (x, y) -> Math.max(x, y));
    along(type, type, BroadcastMin::new, (x, y) -> Math.min(x, y));
    along(type, type, BroadcastAMax::new, (x, y) -> Math.abs(x) > Math.abs(y) ? x : y);
    along(type, type, BroadcastAMin::new, (x, y) -> Math.abs(x) < Math.abs(y) ? x : y);
    along(type, BOOL, BroadcastEqualTo::new, (x, y) -> x == y ? 1 : 0);
    along(type, BOOL, BroadcastNotEqual::new, (x, y) -> x != y ? 1 : 0);
    along(type, BOOL, BroadcastLessThan::new, (x, y) -> x < y ? 1 : 0);
    along(type, BOOL, BroadcastLessThanOrEqual::new, (x, y) -> x <= y ? 1 : 0);
    along(type, BOOL, BroadcastGreaterThan::new, (x, y) -> x > y ? 1 : 0);
    along(type, BOOL, BroadcastGreaterThanOrEqual::new, (x, y) -> x >= y ? 1 : 0);
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void integerFormsAgreeWithFloatingOnes(DataType type) {
    double[] values =
        type.isSigned() ? new double[] {-5, -3, 0, 2, 3, 5} : new double[] {0, 2, 3, 5};
    INDArray x = vector(type, values);
    INDArray two = x.ulike().assign(2);
    assertHolds(Transforms.abs(x), Reference.map(values, Math::abs));
    assertHolds(Transforms.sign(x), Reference.map(values, Math::signum));
    assertHolds(Transforms.floor(x), values);
    assertHolds(Transforms.pow(x, 3), Reference.map(values, v -> v * v * v));
    assertHolds(Transforms.max(x, 2), Reference.map(values, v -> Math.max(v, 2)));
    assertHolds(x.fmod(2), Reference.map(values, v -> v % 2));
    assertHolds(
        Nd4j.exec(new FloorModOp(x, two))[0],
        Reference.map(values, v -> Math.floorMod((int) v, 2)));
    assertHolds(
        Nd4j.exec(new FloorDivOp(x, two))[0], Reference.map(values, v -> Math.floor(v / 2)));
    if (type.isSigned()) {
      assertHolds(x.remainder(2), Reference.map(values, v -> Math.IEEEremainder(v, 2)));
    }
  }

  @Test
  void aScalarOpAlongADimensionTakesOneNumberPerTensor() {
    INDArray x = counting(FLOAT, 2, 3, 2);
    ScalarAdd op = new ScalarAdd(x, vector(FLOAT, 10, 20, 30, 40), x, 0);
    op.setDimension(1);
    assertHolds(Nd4j.exec(op), 11, 22, 13, 24, 15, 26, 37, 48, 39, 50, 41, 52);
    op.setDimension(2);
    assertRefused(IllegalArgumentException.class, () -> Nd4j.exec(op), "add", "[4]", "[2, 3, 2]");
  }

  @Test
  void conditionsTreatNanAndInfinityAsTheirClassesSay() {
    double infinity = Double.POSITIVE_INFINITY;
    INDArray x = vector(FLOAT, -infinity, -2, 0.1, 2, infinity, Double.NaN);
    assertHolds(x.cond(Conditions.equals(infinity)), 0, 0, 0, 0, 1, 0);
    assertHolds(x.cond(Conditions.notEquals(2)), 1, 1, 1, 0, 1, 1);
    assertHolds(x.cond(Conditions.epsNotEquals(2)), 1, 1, 1, 0, 1, 0);
    assertHolds(x.cond(Conditions.greaterThan(0.1)), 0, 0, 0, 1, 1, 0);
    assertHolds(x.cond(Conditions.greaterThanOrEqual(0.1)), 0, 0, 1, 1, 1, 0);
    assertHolds(x.cond(Conditions.lessThan(-infinity)), 0, 0, 0, 0, 0, 0);
    assertHolds(x.cond(Conditions.lessThan(Double.NaN)), 0, 0, 0, 0, 0, 0);
    assertHolds(x.cond(Conditions.lessThanOrEqual(-2)), 1, 1, 0, 0, 0, 0);
    assertHolds(x.cond(Conditions.absEquals(2)), 0, 1, 0, 1, 0, 0);
    assertHolds(x.cond(Conditions.absLessThan(2)), 0, 0, 1, 0, 0, 0);
    assertHolds(x.cond(Conditions.absLessThanOrEqual(2)), 0, 1, 1, 1, 0, 0);
    assertHolds(x.cond(Conditions.absGreaterThanOrEqual(2)), 1, 1, 0, 1, 1, 0);
    assertHolds(x.cond(Conditions.isFinite()), 0, 1, 1, 1, 0, 0);
    assertHolds(x.cond(Conditions.notFinite()), 1, 0, 0, 0, 1, 1);
    assertHolds(x.isInfinite(), 1, 0, 0, 0, 1, 0);
    assertHolds(x.isNaN(), 0, 0, 0, 0, 0, 1);
    assertHolds(Nd4j.exec(new IsInf(x, Nd4j.create(BOOL, 6))), 1, 0, 0, 0, 1, 0);
    assertHolds(Nd4j.exec(new IsNaN(x, Nd4j.create(BOOL, 6))), 0, 0, 0, 0, 0, 1);
    assertHolds(Transforms.max(x, 3), 3, 3, 3, 3, infinity, Double.NaN);
    assertHolds(Transforms.min(Nd4j.zeros(FLOAT, 6), x), -infinity, -2, 0, 0, 0, Double.NaN);
  }

  private static Op into(Op op, INDArray z) {
    op.setZ(z);
    return op;
  }

  private static double sigmoid(double x) {
    return 1 / (1 + Math.exp(-x));
  }

  private static double selu(double x) {
    return 1.0507009873554805 * (x > 0 ? x : 1.6732632423543772 * Math.expm1(x));
  }

  private static double preciseGelu(double x) {
    return x / 2 * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x)));
  }

  private static double mish(double x) {
    return x * Math.tanh(Math.log1p(Math.exp(x)));
  }

  private static double rationalTanh(double x) {
    double a = Math.abs(2 * x / 3);
    return 1.7159 * Math.signum(x) * (1 - 1 / (1 + a + a * a + 1.41645 * Math.pow(a, 4)));
  }

  private static double relative(double x, double y) {
    return Math.abs(x - y) / (Math.abs(x) + Math.abs(y));
  }

  /** By the series whose terms all have one sign. */
  private static double erf(double x) {
    double term = x;
    double sum = 0;
    for (int k = 0; k < 200; k++) {
      sum += term;
      term *= 2 * x * x / (2 * k + 3);
    }
    return 2 / Math.sqrt(Math.PI) * Math.exp(-x * x) * sum;
  }

  private static double slope(DoubleUnaryOperator function, double x) {
    return (function.applyAsDouble(x + 1e-5) - function.applyAsDouble(x - 1e-5)) / 2e-5;
  }

  @Test
  void theEmptyArrayWithoutAShapeGivesAnother() {
    INDArray none = Nd4j.empty(FLOAT);
    assertEquals(none, Nd4j.exec(new ScalarAdd(none, null, null, 1)));
    assertEquals(Nd4j.empty(BOOL), Nd4j.exec(new ScalarLessThan(none, null, 1)));
    assertEquals(Nd4j.empty(BOOL), Nd4j.exec(new IsInf(none, null)));
    assertEquals(none, none.like());
    assertEquals(none, Transforms.tanh(none));
  }
}
