package org.nd4jrust.linalg;

import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4jrust.linalg.Letters.TRANS;
import static org.nd4jrust.linalg.Letters.UPLO;

import java.util.Arrays;
import org.nd4j.linalg.api.blas.Level2;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.jni.NativeLinalg;
import org.nd4jrust.jni.NativeLinalg.Routine;

/** Matrices and vectors. A vector may be a row, a column or of rank one. */
public final class RustLevel2 implements Level2 {
  /** As on other backends {@code transA} is ignored: ND4J itself fills it in from memory orders. */
  @Override
  public void gemv(
      char order, char transA, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
    LinalgCalls.multiply(Routine.GEMV, NativeLinalg.VECTORS, alpha, a, x, beta, y);
  }

  @Override
  public void ger(char order, double alpha, INDArray x, INDArray y, INDArray a) {
    LinalgCalls.multiply(Routine.GER, NativeLinalg.TRANSPOSE_B, alpha, x, y, 1, a);
  }

  @Override
  public void gbmv(
      char order,
      char transA,
      int kl,
      int ku,
      double alpha,
      INDArray a,
      INDArray x,
      double beta,
      INDArray y) {
    LinalgCalls.run(Routine.GBMV, TRANS.of(Routine.GBMV, transA), kl, ku, alpha, beta, a, x, y);
    LinalgCalls.report(false, y, a, x, y);
  }

  @Override
  public void symv(
      char order, char uplo, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
    multiply(Routine.SYMV, uplo, alpha, a, x, beta, y);
  }

  @Override
  public void sbmv(
      char order, char uplo, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
    multiply(Routine.SBMV, uplo, alpha, a, x, beta, y);
  }

  @Override
  public void spmv(
      char order, char uplo, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
    multiply(Routine.SPMV, uplo, alpha, a, x, beta, y);
  }

  /** Uses the first {@code n} elements of x, and the leading block of A. */
  @Override
  public void syr(char order, char uplo, int n, double alpha, INDArray x, INDArray a) {
    long[] vector = RustArray.of(x, "syr", "x").shape();
    long[] matrix = RustArray.of(a, "syr", "A").shape();
    if (n < 0 || n > x.length() || a.rank() != 2 || n > matrix[0] || n > matrix[1]) {
      throw new IllegalArgumentException(
          String.format(
              "syr: n is %d, but x is %s and A is %s",
              n, Arrays.toString(vector), Arrays.toString(matrix)));
    }
    if (n > 0) {
      INDArray leading = n == x.length() ? x : x.reshape(x.length()).get(interval(0, n));
      update(Routine.SYR, uplo, alpha, leading, null, a.get(interval(0, n), interval(0, n)));
    }
  }

  @Override
  public void spr(char order, char uplo, double alpha, INDArray x, INDArray a) {
    update(Routine.SPR, uplo, alpha, x, null, a);
  }

  @Override
  public void syr2(char order, char uplo, double alpha, INDArray x, INDArray y, INDArray a) {
    update(Routine.SYR2, uplo, alpha, x, y, a);
  }

  @Override
  public void spr2(char order, char uplo, double alpha, INDArray x, INDArray y, INDArray a) {
    update(Routine.SPR2, uplo, alpha, x, y, a);
  }

  @Override
  public void trmv(char order, char uplo, char transA, char diag, INDArray a, INDArray x) {
    triangular(Routine.TRMV, uplo, transA, diag, a, x);
  }

  @Override
  public void tbmv(char order, char uplo, char transA, char diag, INDArray a, INDArray x) {
    triangular(Routine.TBMV, uplo, transA, diag, a, x);
  }

  @Override
  public void tpmv(char order, char uplo, char transA, char diag, INDArray a, INDArray x) {
    triangular(Routine.TPMV, uplo, transA, diag, a, x);
  }

  @Override
  public void trsv(char order, char uplo, char transA, char diag, INDArray a, INDArray x) {
    triangular(Routine.TRSV, uplo, transA, diag, a, x);
  }

  @Override
  public void tbsv(char order, char uplo, char transA, char diag, INDArray a, INDArray x) {
    triangular(Routine.TBSV, uplo, transA, diag, a, x);
  }

  @Override
  public void tpsv(char order, char uplo, char transA, char diag, INDArray a, INDArray x) {
    triangular(Routine.TPSV, uplo, transA, diag, a, x);
  }

  private static void multiply(
      Routine routine, char uplo, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
    LinalgCalls.blas(routine, UPLO.of(routine, uplo), alpha, beta, y, a, x, y);
  }

  private static void update(
      Routine routine, char uplo, double alpha, INDArray x, INDArray y, INDArray a) {
    LinalgCalls.blas(routine, UPLO.of(routine, uplo), alpha, 1, a, a, x, y);
  }

  private static void triangular(
      Routine routine, char uplo, char transA, char diag, INDArray a, INDArray x) {
    LinalgCalls.blas(routine, Letters.triangular(routine, uplo, transA, diag), 1, 0, x, a, x);
  }
}
