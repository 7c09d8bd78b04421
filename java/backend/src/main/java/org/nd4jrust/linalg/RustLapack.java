package org.nd4jrust.linalg;

import static org.nd4jrust.linalg.Letters.JOBZ;
import static org.nd4jrust.linalg.Letters.UPLO;

import java.util.Arrays;
import org.nd4j.linalg.api.blas.BlasException;
import org.nd4j.linalg.api.blas.Lapack;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.Layout;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.jni.NativeLinalg;
import org.nd4jrust.jni.NativeLinalg.Routine;

/** Factorisations. As on other backends, P, L and U have ND4J's default floating type. */
public final class RustLapack implements Lapack {
  @Override
  public INDArray getrf(INDArray a) {
    Layout layout = matrix(a, "getrf");
    long[] shape = {1, Math.min(layout.size(0), layout.size(1))};
    INDArray pivots = RustArray.uninitialized(DataType.INT32, shape, 'c');
    LinalgCalls.lapack(Routine.GETRF, 0, a, pivots);
    return pivots;
  }

  /** Replaces what {@link #getrf} left in A by the inverse. The workspace arguments are unused. */
  @Override
  public void getri(int n, INDArray a, int lda, int[] pivots, INDArray work, int lwork, int info) {
    Layout layout = matrix(a, "getri");
    if (layout.size(0) != n || pivots == null || pivots.length < n) {
      String given = pivots == null ? "no" : String.valueOf(pivots.length);
      throw new IllegalArgumentException(
          "getri: n is " + n + ", but A is " + layout + " and there are " + given + " pivots");
    }
    LinalgCalls.lapack(Routine.GETRI, 0, a, Nd4j.createFromArray(Arrays.copyOf(pivots, n)));
  }

  @Override
  public INDArray getPFactor(int rows, INDArray pivots) {
    INDArray p = newFactor(rows, rows);
    LinalgCalls.lapack(Routine.PERMUTATION, 0, p, pivots);
    return p;
  }

  @Override
  public INDArray getLFactor(INDArray a) {
    Layout layout = matrix(a, "getLFactor");
    INDArray l = newFactor(layout.size(0), layout.size(1));
    LinalgCalls.lapack(Routine.FACTOR, NativeLinalg.UNIT, a, l);
    return l;
  }

  @Override
  public INDArray getUFactor(INDArray a) {
    long columns = matrix(a, "getUFactor").size(1);
    INDArray u = newFactor(columns, columns);
    LinalgCalls.lapack(Routine.FACTOR, NativeLinalg.UPPER, a, u);
    return u;
  }

  @Override
  public void potrf(INDArray a, boolean lower) {
    long order = LinalgCalls.lapack(Routine.POTRF, lower ? 0 : NativeLinalg.UPPER, a);
    if (order != 0) {
      throw new BlasException(
          "potrf: A is not positive definite, as shown by its leading block of order", (int) order);
    }
  }

  @Override
  public void geqrf(INDArray a, INDArray r) {
    LinalgCalls.lapack(Routine.GEQRF, 0, a, r);
  }

  @Override
  public int syev(char jobz, char uplo, INDArray a, INDArray values) {
    int options = JOBZ.of(Routine.SYEV, jobz) | UPLO.of(Routine.SYEV, uplo);
    return (int) LinalgCalls.lapack(Routine.SYEV, options, a, values);
  }

  @Override
  public void gesvd(INDArray a, INDArray s, INDArray u, INDArray vt) {
    LinalgCalls.lapack(Routine.GESVD, 0, a, s, u, vt);
  }

  private static Layout matrix(INDArray a, String routine) {
    Layout layout = RustArray.of(a, routine, "A").layout();
    if (layout.rank() != 2) {
      throw new IllegalArgumentException(
          routine + ": shape " + layout + " is not that of a matrix");
    }
    return layout;
  }

  private static INDArray newFactor(long rows, long columns) {
    return RustArray.uninitialized(
        Nd4j.defaultFloatingPointType(), new long[] {rows, columns}, Nd4j.order());
  }
}
