package org.nd4jrust.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;

/** The loops that a Java programmer would write, with no care for accuracy or range. */
public class OnLoops extends Level1Benchmark {

  @Benchmark
  @Override
  public double dot() {
    float sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }

  @Benchmark
  @Override
  public double nrm2() {
    float sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * x[i];
    }
    return Math.sqrt(sum);
  }

  @Benchmark
  @Override
  public double asum() {
    float sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += Math.abs(x[i]);
    }
    return sum;
  }

  @Benchmark
  @Override
  public int iamax() {
    int best = 0;
    float greatest = -1;
    for (int i = 0; i < x.length; i++) {
      if (Math.abs(x[i]) > greatest) {
        best = i;
        greatest = Math.abs(x[i]);
      }
    }
    return best;
  }

  @Benchmark
  @Override
  public void axpy() {
    for (int i = 0; i < x.length; i++) {
      y[i] += SMALL * x[i];
    }
  }

  @Benchmark
  @Override
  public void scal() {
    for (int i = 0; i < x.length; i++) {
      x[i] *= FLIP;
    }
  }

  @Benchmark
  @Override
  public void copy() {
    System.arraycopy(x, 0, y, 0, n);
  }
}
