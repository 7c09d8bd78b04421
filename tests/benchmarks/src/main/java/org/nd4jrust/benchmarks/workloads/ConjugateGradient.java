package org.nd4jrust.benchmarks.workloads;

import java.util.Random;
import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Step: 30 iterations on a dense 512x512 system of doubles, through BLAS. Quality: relative
 * residual.
 */
final class ConjugateGradient implements Workload {
  private static final int SIZE = 512;
  private static final int ITERATIONS = 30;

  private final Random random = new Random(9);
  private final INDArray matrix = positiveDefinite();
  private final INDArray target = Synthetic.gaussian(random, 1, SIZE, 1).castTo(DataType.DOUBLE);
  private INDArray solution;

  private INDArray positiveDefinite() {
    INDArray root =
        Synthetic.gaussian(random, Math.sqrt(1.0 / SIZE), SIZE, SIZE).castTo(DataType.DOUBLE);
    return root.mmul(root.transpose()).addi(Nd4j.eye(SIZE).castTo(DataType.DOUBLE).muli(0.1));
  }

  @Override
  public int stepsBeforeQuality() {
    return 1;
  }

  @Override
  public void step(int index) {
    Level1 blas = Nd4j.getBlasWrapper().level1();
    solution = Nd4j.zerosLike(target);
    INDArray residual = target.dup();
    INDArray direction = target.dup();
    INDArray product = Nd4j.zerosLike(target);
    double residualSquared = blas.dot(SIZE, 1, residual, residual);
    for (int i = 0; i < ITERATIONS; i++) {
      Nd4j.getBlasWrapper().level2().gemv('f', 'N', 1, matrix, direction, 0, product);
      double stride = residualSquared / blas.dot(SIZE, 1, direction, product);
      blas.axpy(SIZE, stride, direction, solution);
      blas.axpy(SIZE, -stride, product, residual);
      double previous = residualSquared;
      residualSquared = Math.pow(blas.nrm2(residual), 2);
      blas.scal(SIZE, residualSquared / previous, direction);
      blas.axpy(SIZE, 1, residual, direction);
    }
  }

  @Override
  public double quality() {
    return matrix.mmul(solution).distance2(target) / target.norm2Number().doubleValue();
  }
}
