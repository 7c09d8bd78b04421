package org.nd4jrust.benchmarks;

import java.util.concurrent.TimeUnit;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Warmup;

/** The dense reductions on the JDK's Vector API, for lengths that divide by four vectors. */
@Fork(value = 1, jvmArgs = "--add-modules=jdk.incubator.vector")
@Warmup(iterations = 8, time = 60, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 60, time = 5, timeUnit = TimeUnit.MILLISECONDS)
public class OnVectorApi extends VectorMathBenchmark {
  private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  /** One accumulator is the form in the JDK's documentation, and four are a tuned library's. */
  @Param({"1", "4"})
  public int accumulators;

  private interface Step {
    FloatVector of(FloatVector total, FloatVector x, FloatVector y);
  }

  @Benchmark
  public float sum() {
    return fold(false, (sum, x, y) -> sum.add(x));
  }

  @Benchmark
  public float sumSquares() {
    return fold(false, (sum, x, y) -> x.fma(x, sum));
  }

  @Benchmark
  public float sumAbs() {
    return fold(false, (sum, x, y) -> sum.add(x.abs()));
  }

  @Benchmark
  public float maxAbs() {
    return fold(true, (most, x, y) -> most.max(x.abs()));
  }

  @Benchmark
  public float dot() {
    return fold(false, (sum, x, y) -> x.fma(y, sum));
  }

  @Benchmark
  public float squaredDistance() {
    return fold(
        false,
        (sum, x, y) -> {
          FloatVector gap = x.sub(y);
          return gap.fma(gap, sum);
        });
  }

  /** It needs a JVM that sees only one step. With several, the vectors become objects. */
  private float fold(boolean isMaximum, Step step) {
    FloatVector a = FloatVector.zero(SPECIES);
    if (accumulators == 1) {
      for (int i = 0; i < SPECIES.loopBound(x.length); i += LANES) {
        a = step.of(a, load(x, i), load(y, i));
      }
      return isMaximum ? a.reduceLanes(VectorOperators.MAX) : a.reduceLanes(VectorOperators.ADD);
    }
    FloatVector b = a;
    FloatVector c = a;
    FloatVector d = a;
    for (int i = 0; i <= x.length - 4 * LANES; i += 4 * LANES) {
      a = step.of(a, load(x, i), load(y, i));
      b = step.of(b, load(x, i + LANES), load(y, i + LANES));
      c = step.of(c, load(x, i + 2 * LANES), load(y, i + 2 * LANES));
      d = step.of(d, load(x, i + 3 * LANES), load(y, i + 3 * LANES));
    }
    return isMaximum
        ? a.max(b).max(c.max(d)).reduceLanes(VectorOperators.MAX)
        : a.add(b).add(c.add(d)).reduceLanes(VectorOperators.ADD);
  }

  private static FloatVector load(float[] array, int at) {
    return FloatVector.fromArray(SPECIES, array, at);
  }
}
