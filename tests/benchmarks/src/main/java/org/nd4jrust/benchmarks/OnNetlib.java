package org.nd4jrust.benchmarks;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import org.openjdk.jmh.annotations.Benchmark;

/** Through {@code dev.ludovic.netlib}, with the implementation that it chooses on this machine. */
public class OnNetlib extends Level1Benchmark {
  private final BLAS blas = implementation();

  BLAS implementation() {
    return BLAS.getInstance();
  }

  /** Its own Java code, which can beat the system's BLAS that it prefers. */
  public static class InJava extends OnNetlib {
    @Override
    BLAS implementation() {
      return JavaBLAS.getInstance();
    }
  }

  @Benchmark
  @Override
  public double dot() {
    return blas.sdot(n, x, 1, y, 1);
  }

  @Benchmark
  @Override
  public double nrm2() {
    return blas.snrm2(n, x, 1);
  }

  @Benchmark
  @Override
  public double asum() {
    return blas.sasum(n, x, 1);
  }

  @Benchmark
  @Override
  public int iamax() {
    return blas.isamax(n, x, 1);
  }

  @Benchmark
  @Override
  public void axpy() {
    blas.saxpy(n, SMALL, x, 1, y, 1);
  }

  @Benchmark
  @Override
  public void scal() {
    blas.sscal(n, FLIP, x, 1);
  }

  @Benchmark
  @Override
  public void copy() {
    blas.scopy(n, x, 1, y, 1);
  }
}
