package org.nd4jrust.benchmarks;

import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.openjdk.jmh.annotations.Benchmark;

/** Through ND4J's interface, on whichever backend is on the class path. */
public class OnNd4j extends Level1Benchmark {
  private final Level1 blas = Nd4j.getBlasWrapper().level1();
  private INDArray first;
  private INDArray second;

  @Override
  void prepare() {
    first = Nd4j.createFromArray(x);
    second = Nd4j.createFromArray(y);
  }

  @Benchmark
  @Override
  public double dot() {
    return blas.dot(n, 1, first, second);
  }

  @Benchmark
  @Override
  public double nrm2() {
    return blas.nrm2(first);
  }

  @Benchmark
  @Override
  public double asum() {
    return blas.asum(first);
  }

  @Benchmark
  @Override
  public int iamax() {
    return blas.iamax(first);
  }

  @Benchmark
  @Override
  public void axpy() {
    blas.axpy(n, SMALL, first, second);
  }

  @Benchmark
  @Override
  public void scal() {
    blas.scal(n, FLIP, first);
  }

  @Benchmark
  @Override
  public void copy() {
    blas.copy(first, second);
  }
}
