package org.nd4jrust.poisson;

import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Solves −∇²u = f, where u = 16·x(1 − x)·y(1 − y). The five-point stencil is exact for that
 * polynomial, so any error in the answer is the solver's own.
 */
public final class Poisson {
  private static final double RESIDUAL_GOAL = 1e-6;
  private static final double ERROR_ALLOWED = 1e-6;
  private static final int REPORT_EVERY = 200;

  private final Level1 blas = Nd4j.getBlasWrapper().level1();
  private final Grid grid;
  private final int side;

  private Poisson(int side) {
    this.side = side;
    grid = new Grid(side);
  }

  /** The one optional argument is the number of unknowns along a side. */
  public static void main(String[] arguments) {
    new Poisson(arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000).run();
  }

  private void run() {
    double scale = grid.spacing() * grid.spacing() / 4;
    INDArray load = grid.sample((x, y) -> scale * 32 * (x * (1 - x) + y * (1 - y)));
    System.out.printf("Poisson's equation in %,d unknowns, by conjugate gradients%n", side * side);

    long start = System.nanoTime();
    INDArray solution = solve(load);
    System.out.printf("time      %.2f s%n", (System.nanoTime() - start) / 1e9);

    INDArray residual = load.like();
    grid.applyStencil(solution, residual);
    blas.axpy(load.length(), -1, load, residual);
    System.out.printf("residual  %.2e%n", blas.nrm2(residual) / blas.nrm2(load));

    INDArray errors = grid.sample((x, y) -> 16 * x * (1 - x) * y * (1 - y));
    blas.axpy(errors.length(), -1, solution, errors);
    double worst = Math.abs(errors.getDouble(blas.iamax(errors)));
    System.out.printf("error     %.2e at most, against the exact solution%n", worst);
    if (!(worst <= ERROR_ALLOWED)) {
      throw new IllegalStateException("the error is above " + ERROR_ALLOWED);
    }
  }

  private INDArray solve(INDArray load) {
    long n = load.length();
    INDArray solution = load.like();
    INDArray residual = load.dup();
    INDArray direction = load.dup();
    INDArray image = load.like();
    double initial = blas.dot(n, 1, residual, residual);
    double squares = initial;
    // In theory a small multiple of the side is enough.
    for (int iteration = 1; iteration <= 10 * side; iteration++) {
      grid.applyStencil(direction, image);
      double step = squares / blas.dot(n, 1, direction, image);
      blas.axpy(n, step, direction, solution);
      blas.axpy(n, -step, image, residual);
      double previous = squares;
      squares = blas.dot(n, 1, residual, residual);

      double relative = Math.sqrt(squares / initial);
      if (relative <= RESIDUAL_GOAL || iteration % REPORT_EVERY == 0) {
        System.out.printf("  iteration %5d: residual %.2e%n", iteration, relative);
      }
      if (relative <= RESIDUAL_GOAL) {
        return solution;
      }
      blas.scal(n, squares / previous, direction);
      blas.axpy(n, 1, residual, direction);
    }
    throw new IllegalStateException("conjugate gradients did not converge");
  }
}
