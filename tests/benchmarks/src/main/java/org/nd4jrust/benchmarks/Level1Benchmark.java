package org.nd4jrust.benchmarks;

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

/** The Level 1 routines on FLOAT vectors, for each library to supply. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 250, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public abstract class Level1Benchmark {
  /** These scalars keep values in range, however often they are applied. */
  static final float SMALL = 1e-3f;

  static final float FLIP = -1;

  @Param({"16", "1024", "65536", "16777216"})
  public int n;

  float[] x;
  float[] y;

  @Setup
  public void fill() {
    x = Operands.values(1, n);
    y = Operands.values(2, n);
    prepare();
  }

  /** Turns x and y into the library's own operands. */
  void prepare() {}

  public abstract double dot();

  public abstract double nrm2();

  public abstract double asum();

  public abstract int iamax();

  public abstract void axpy();

  public abstract void scal();

  public abstract void copy();
}
