package org.nd4jrust.poisson;

import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.util.function.DoubleBinaryOperator;
import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Functions on the unit square that are zero on its edge, stored as flat vectors.
 *
 * <p>The edge is stored too, so each neighbour of a point lies a fixed distance away, and a stencil
 * is a sum of shifted views.
 */
final class Grid {
  private final Level1 blas = Nd4j.getBlasWrapper().level1();

  /** Points per row: the inner ones, and the two on the edge. */
  private final int width;

  Grid(int innerPoints) {
    width = innerPoints + 2;
  }

  double spacing() {
    return 1.0 / (width - 1);
  }

  /** The function's values at the inner points. */
  INDArray sample(DoubleBinaryOperator function) {
    double[] values = new double[width * width];
    for (int row = 1; row < width - 1; row++) {
      for (int column = 1; column < width - 1; column++) {
        values[row * width + column] = function.applyAsDouble(column * spacing(), row * spacing());
      }
    }
    return Nd4j.createFromArray(values);
  }

  /** result ← u less the mean of its four neighbours, which is −∇²u · h² / 4. */
  void applyStencil(INDArray u, INDArray result) {
    INDArray rows = innerRows(result, 0);
    blas.copy(innerRows(u, 0), rows);
    for (int shift : new int[] {-width, -1, 1, width}) {
      blas.axpy(rows.length(), -0.25, innerRows(u, shift), rows);
    }
    INDArray square = result.reshape(width, width);
    blas.scal(width, 0, square.getColumn(0));
    blas.scal(width, 0, square.getColumn(width - 1));
  }

  private INDArray innerRows(INDArray vector, int shift) {
    return vector.get(interval(width + shift, width * (width - 1) + shift));
  }
}
