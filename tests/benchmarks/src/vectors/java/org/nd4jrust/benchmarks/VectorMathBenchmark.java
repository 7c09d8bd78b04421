package org.nd4jrust.benchmarks;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The operands of VectorMath's benchmarks: n elements, sparse entries or items of a matrix. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(0)
@Warmup(iterations = 5, time = 20, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 2, timeUnit = TimeUnit.MILLISECONDS)
public abstract class VectorMathBenchmark {
  /** Leaves values as they are, so that about half stay above the threshold. */
  static final float TINY = 1e-12f;

  static final float THRESHOLD = 0.25f;
  private static final int CLASSES = 8;

  @Param("1024")
  public int n;

  /** These scalars keep values in range, however often they are applied. */
  float small = 1e-3f;

  float flip = -1;
  int offset = 3;
  int width = 100;
  int stride = 104;

  float[] x;
  float[] y;
  float[] z;

  /** With x, a sparse vector that has an entry for a quarter of the dense elements at most. */
  int[] indices;

  float[] dense;
  float[] weights;

  /** A matrix with a row for each score, as long as the dense vectors. */
  float[] classes;

  float[] scores = new float[CLASSES];

  /** A matrix that is about square, and vectors of the lengths of its sides. */
  float[] m;

  float[] row;
  float[] column;

  @Setup
  public void fill() {
    x = Operands.values(1, n);
    y = Operands.values(2, n);
    z = new float[n];
    dense = Operands.values(3, Math.max(1000, 4 * n));
    weights = new float[dense.length];
    indices = new Random(4).ints(n, 0, dense.length).sorted().toArray();
    classes = new float[CLASSES * dense.length];
    column = Operands.values(5, (int) Math.sqrt(n));
    row = Operands.values(6, n / column.length);
    m = Operands.values(7, row.length * column.length);
  }
}
