package org.nd4jrust.contract.random;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Checks.withThreads;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.random.custom.RandomExponential;
import org.nd4j.linalg.api.ops.random.impl.BernoulliDistribution;
import org.nd4j.linalg.api.ops.random.impl.BinomialDistribution;
import org.nd4j.linalg.api.ops.random.impl.Choice;
import org.nd4j.linalg.api.ops.random.impl.DropOut;
import org.nd4j.linalg.api.ops.random.impl.DropOutInverted;
import org.nd4j.linalg.api.ops.random.impl.GaussianDistribution;
import org.nd4j.linalg.api.ops.random.impl.LogNormalDistribution;
import org.nd4j.linalg.api.ops.random.impl.ProbablisticMerge;
import org.nd4j.linalg.api.ops.random.impl.TruncatedNormalDistribution;
import org.nd4j.linalg.api.ops.random.impl.UniformDistribution;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** A value depends on its seed and its row-major position, and on nothing else about the call. */
class OperandsTest {
  /** Each makes an op from an input and an output. */
  private static final List<BiFunction<INDArray, INDArray, Op>> OPS =
      List.of(
          (x, z) -> new UniformDistribution(z, -1, 2),
          (x, z) -> new GaussianDistribution(z, 1, 2),
          (x, z) -> new TruncatedNormalDistribution(z),
          (x, z) -> new LogNormalDistribution(z),
          (x, z) -> new BernoulliDistribution(z, 0.5),
          (x, z) -> new BinomialDistribution(z, 40, 0.5),
          (x, z) -> new Choice(counting(z.dataType(), 9), counting(z.dataType(), 9), z),
          (x, z) -> new DropOutInverted(x, z, 0.5),
          (x, z) -> new ProbablisticMerge(Nd4j.zeros(z.dataType(), z.length()), x, z, 0.5));

  private final Random random = new Random(10);

  private static INDArray seeded(Op op) {
    Nd4j.getRandom().setSeed(0);
    return Nd4j.exec(op);
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void anyViewGetsTheValuesThatAVectorWould(DataType type) {
    for (BiFunction<INDArray, INDArray, Op> op : OPS) {
      for (int round = 0; round < 25; round++) {
        long[] shape = Inputs.shape(random, 3, 14);
        Sample x = Sample.random(random, type, shape);
        Sample z = Sample.random(random, type, shape);
        INDArray flat = vector(type, x.values);
        seeded(op.apply(x.array, z.array));
        z.assertHolds(seeded(op.apply(flat, flat)).data().asDouble());
        x.assertUnchanged();
      }
    }
  }

  @Test
  void neitherThreadsNorLengthChangeAValue() {
    INDArray x = counting(FLOAT, 200_003);
    for (BiFunction<INDArray, INDArray, Op> op : OPS) {
      INDArray expected = withThreads(1, () -> seeded(op.apply(x, x.like())));
      INDArray threaded = withThreads(3, () -> seeded(op.apply(x, x.like())));
      assertArrayEquals(expected.data().asFloat(), threaded.data().asFloat());
      INDArray start = counting(FLOAT, 21);
      assertArrayEquals(
          expected.data().getFloatsAt(0, 21), seeded(op.apply(start, start)).data().asFloat());
    }
  }

  @Test
  void halvesAreFloatsRoundedOnce() {
    INDArray floats = seeded(new GaussianDistribution(Nd4j.create(FLOAT, 500)));
    INDArray halves = seeded(new GaussianDistribution(Nd4j.create(FLOAT16, 500)));
    assertHolds(halves, floats.castTo(FLOAT16).toDoubleVector());
  }

  @Test
  void anInputThatOverlapsTheOutputIsReadFirst() {
    INDArray line = counting(DOUBLE, 3001);
    INDArray output = line.get(interval(1, 3001));
    Nd4j.exec(new DropOut(line.get(interval(0, 3000)), output, 1));
    assertEquals(counting(DOUBLE, 3000), output);
  }

  @Test
  void emptyArraysAndScalars() {
    assertShape(Nd4j.randn(FLOAT, 3, 0), 3, 0);
    assertEquals(Nd4j.empty(FLOAT), Nd4j.rand(Nd4j.empty(FLOAT)));
    assertHolds(Nd4j.randomBernoulli(1, Nd4j.scalar(0f)), 1);
  }

  @Test
  void aContextSuppliesTheArrays() {
    OpContext context = Nd4j.getExecutioner().buildContext();
    context.setInputArray(0, vector(FLOAT, 5, 6));
    context.setOutputArray(0, Nd4j.create(FLOAT, 2));
    INDArray unused = counting(FLOAT, 3);
    assertHolds(Nd4j.exec(new DropOut(unused, 1), context), 5, 6);
    assertHolds(unused, 1, 2, 3);
  }

  private static void refused(Executable call, String... words) {
    long position = Nd4j.getRandom().nodeState();
    assertRefused(IllegalArgumentException.class, call, words);
    assertEquals(position, Nd4j.getRandom().nodeState());
  }

  @Test
  void badInputIsNamedAndChangesNothing() {
    INDArray z = counting(FLOAT, 3);
    refused(() -> Nd4j.rand(counting(INT32, 3)), "distribution_uniform", "INT");
    refused(() -> Nd4j.exec(new UniformDistribution(z, 0, 1e300)), "finite", "FLOAT");
    refused(() -> Nd4j.exec(new UniformDistribution(z, Double.NaN, 1)), "NaN");
    refused(() -> Nd4j.exec(new DropOut(z, 1.5)), "dropout", "1.5");
    refused(() -> Nd4j.exec(new DropOut(counting(FLOAT, 2, 2), z, 0.5)), "[2, 2]", "[3]");
    refused(() -> Nd4j.exec(new BinomialDistribution(z, -1, 0.5)), "-1 trials");
    refused(() -> Nd4j.exec(new BinomialDistribution(z, 2, vector(FLOAT, 0, 2))), "is 2");
    refused(() -> Nd4j.choice(z, vector(FLOAT, 1, -1, 1), z), "choice", "probability 1 is -1");
    refused(() -> Nd4j.exec(new RandomExponential(Nd4j.createFromArray(3), z, 0)), "rate");
    refused(() -> Nd4j.exec(new RandomExponential(Nd4j.createFromArray(4), z, 1)), "[3]", "[4]");
    assertHolds(z, 1, 2, 3);
    z.close();
    assertRefused(IllegalStateException.class, () -> Nd4j.randn(z), "gaussian", "closed");
  }
}
