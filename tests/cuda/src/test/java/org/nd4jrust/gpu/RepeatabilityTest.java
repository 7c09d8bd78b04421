package org.nd4jrust.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4jrust.gpu.Observed.LARGE;
import static org.nd4jrust.gpu.Observed.assertCount;
import static org.nd4jrust.gpu.Observed.during;
import static org.nd4jrust.gpu.Observed.onGpu;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.random.impl.BernoulliDistribution;
import org.nd4j.linalg.api.ops.random.impl.BinomialDistribution;
import org.nd4j.linalg.api.ops.random.impl.Choice;
import org.nd4j.linalg.api.ops.random.impl.DropOutInverted;
import org.nd4j.linalg.api.ops.random.impl.GaussianDistribution;
import org.nd4j.linalg.api.ops.random.impl.LogNormalDistribution;
import org.nd4j.linalg.api.ops.random.impl.TruncatedNormalDistribution;
import org.nd4j.linalg.api.ops.random.impl.UniformDistribution;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4jrust.cuda.Traffic.Counter;

/** The GPU draws the CPU's random numbers, and gives a reduction the same bits every time. */
class RepeatabilityTest {
  private static Stream<Arguments> law(
      String name, boolean isExact, Function<INDArray, RandomOp> op) {
    return Stream.of(DataType.FLOAT, DataType.DOUBLE)
        .map(
            type ->
                Arguments.of(name, type, isExact ? 0 : type == DataType.FLOAT ? 1e-5 : 1e-13, op));
  }

  static Stream<Arguments> laws() {
    Function<INDArray, INDArray> three = z -> Nd4j.createFromArray(1, 2, 5).castTo(z.dataType());
    return Stream.of(
            law("uniform", true, z -> new UniformDistribution(z, -2, 3)),
            law("bernoulli", true, z -> new BernoulliDistribution(z, 0.3)),
            law("dropout", true, z -> new DropOutInverted(Nd4j.onesLike(z), z, 0.7)),
            law("few trials", true, z -> new BinomialDistribution(z, 12, 0.4)),
            law("many trials", true, z -> new BinomialDistribution(z, 5000, 0.7)),
            law("choice", true, z -> new Choice(three.apply(z), three.apply(z).div(8), z)),
            law("normal", false, z -> new GaussianDistribution(z, 1, 2)),
            law("truncated", false, z -> new TruncatedNormalDistribution(z, 1, 2)),
            law("log-normal", false, z -> new LogNormalDistribution(z, -2, 0.5)))
        .flatMap(Function.identity());
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("laws")
  void theStreamIsTheCpus(
      String name, DataType type, double tolerance, Function<INDArray, RandomOp> op) {
    INDArray onHost = Nd4j.create(type, 190, 173);
    INDArray onDevice = Nd4j.create(type, 173, 190).transpose();
    // An array whose memory a program holds is written by the CPU.
    ByteBuffer held = onHost.data().asNio();
    RandomOp first = op.apply(onHost);
    RandomOp second = op.apply(onDevice);
    Nd4j.getRandom().setSeed(7);
    assertCount(1, Counter.FALLBACKS, during(() -> Nd4j.getExecutioner().exec(first)));
    Nd4j.getRandom().setSeed(7);
    onGpu(() -> Nd4j.getExecutioner().exec(second));
    assertArrayEquals(
        onHost.ravel().toDoubleVector(), onDevice.ravel('c').toDoubleVector(), tolerance);
    Reference.reachabilityFence(held);
  }

  @Test
  void aSumHasTheSameBitsAtAnyAlignment() {
    int length = 5 * LARGE + 11;
    INDArray values = Nd4j.randn(DataType.DOUBLE, length);
    double expected = values.sumNumber().doubleValue();
    for (int offset = 0; offset < 4; offset++) {
      INDArray moved =
          Nd4j.create(DataType.DOUBLE, length + 4)
              .get(NDArrayIndex.interval(offset, offset + length));
      assertEquals(expected, moved.assign(values).sumNumber().doubleValue());
    }
  }
}
