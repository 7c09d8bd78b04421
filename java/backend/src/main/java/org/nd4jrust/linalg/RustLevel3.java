package org.nd4jrust.linalg;

import static org.nd4jrust.linalg.Letters.SIDE;
import static org.nd4jrust.linalg.Letters.TRANS;
import static org.nd4jrust.linalg.Letters.UPLO;

import java.util.Arrays;
import org.nd4j.linalg.api.blas.Level3;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.array.Operand;
import org.nd4jrust.jni.NativeLinalg;
import org.nd4jrust.jni.NativeLinalg.Routine;

/** Matrices and matrices. */
public final class RustLevel3 implements Level3 {
  /** As on other backends the letters are ignored: ND4J itself fills them in from memory orders. */
  @Override
  public void gemm(
      char order,
      char transA,
      char transB,
      double alpha,
      INDArray a,
      INDArray b,
      double beta,
      INDArray c) {
    gemm(a, b, c, false, false, alpha, beta);
  }

  @Override
  public void gemm(
      INDArray a,
      INDArray b,
      INDArray c,
      boolean transposeA,
      boolean transposeB,
      double alpha,
      double beta) {
    int options =
        (transposeA ? NativeLinalg.TRANSPOSE_A : 0) | (transposeB ? NativeLinalg.TRANSPOSE_B : 0);
    if (a == null || b == null || c == null || (a.rank() == 2 && b.rank() == 2)) {
      LinalgCalls.multiply(Routine.GEMM, options, alpha, a, b, beta, c);
    } else {
      LinalgCalls.multiplyAsOp(options, alpha, a, b, beta, c);
    }
  }

  @Override
  public void symm(
      char order,
      char side,
      char uplo,
      double alpha,
      INDArray a,
      INDArray b,
      double beta,
      INDArray c) {
    int options = SIDE.of(Routine.SYMM, side) | UPLO.of(Routine.SYMM, uplo);
    LinalgCalls.blas(Routine.SYMM, options, alpha, beta, c, a, b, c);
  }

  @Override
  public void syrk(
      char order, char uplo, char trans, double alpha, INDArray a, double beta, INDArray c) {
    update(Routine.SYRK, uplo, trans, alpha, a, null, beta, c);
  }

  @Override
  public void syr2k(
      char order,
      char uplo,
      char trans,
      double alpha,
      INDArray a,
      INDArray b,
      double beta,
      INDArray c) {
    update(Routine.SYR2K, uplo, trans, alpha, a, b, beta, c);
  }

  /** The product replaces B, as in BLAS. If there is a C, it gets a copy. */
  @Override
  public void trmm(
      char order,
      char side,
      char uplo,
      char transA,
      char diag,
      double alpha,
      INDArray a,
      INDArray b,
      INDArray c) {
    boolean copies = c != null && c != b;
    if (copies) {
      long[] given = new Operand(b, "trmm", "B").layout.shape();
      long[] wanted = new Operand(c, "trmm", "C").layout.shape();
      if (!Arrays.equals(given, wanted) || b.dataType() != c.dataType()) {
        throw new IllegalArgumentException(
            String.format(
                "trmm: C is %s %s, but B is %s %s",
                c.dataType(), Arrays.toString(wanted), b.dataType(), Arrays.toString(given)));
      }
    }
    triangular(Routine.TRMM, side, uplo, transA, diag, alpha, a, b);
    if (copies) {
      c.assign(b);
    }
  }

  @Override
  public void trsm(
      char order,
      char side,
      char uplo,
      char transA,
      char diag,
      double alpha,
      INDArray a,
      INDArray b) {
    triangular(Routine.TRSM, side, uplo, transA, diag, alpha, a, b);
  }

  private static void update(
      Routine routine,
      char uplo,
      char trans,
      double alpha,
      INDArray a,
      INDArray b,
      double beta,
      INDArray c) {
    LinalgCalls.blas(
        routine, UPLO.of(routine, uplo) | TRANS.of(routine, trans), alpha, beta, c, a, b, c);
  }

  private static void triangular(
      Routine routine,
      char side,
      char uplo,
      char transA,
      char diag,
      double alpha,
      INDArray a,
      INDArray b) {
    int options = SIDE.of(routine, side) | Letters.triangular(routine, uplo, transA, diag);
    LinalgCalls.blas(routine, options, alpha, 0, b, a, b);
  }
}
