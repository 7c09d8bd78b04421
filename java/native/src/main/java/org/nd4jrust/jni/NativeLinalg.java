package org.nd4jrust.jni;

import java.util.Locale;

/** BLAS Levels 2 and 3, and LAPACK, on whole arrays. */
public final class NativeLinalg {
  static {
    NativeRuntime.load();
  }

  /** Option: A is transposed. */
  public static final int TRANSPOSE_A = 1;

  /** Option: B is transposed. */
  public static final int TRANSPOSE_B = 2;

  /** Option: the upper triangle, and not the lower. */
  public static final int UPPER = 4;

  /** Option: the diagonal is taken to hold ones. */
  public static final int UNIT = 8;

  /** Option: A is the right factor. */
  public static final int RIGHT = 16;

  /** Option: a product's B and C are vectors; or eigenvectors are wanted. */
  public static final int VECTORS = 32;

  /** What to compute. Native code knows each by its ordinal. */
  public enum Routine {
    MMUL,
    GEMM,
    GEMV,
    GER,
    GBMV,
    SYMV,
    SBMV,
    SPMV,
    SYR,
    SPR,
    SYR2,
    SPR2,
    TRMV,
    TBMV,
    TPMV,
    TRSV,
    TBSV,
    TPSV,
    SYMM,
    SYRK,
    SYR2K,
    TRMM,
    TRSM,
    GETRF,
    GETRI,
    PERMUTATION,
    FACTOR,
    POTRF,
    GEQRF,
    SYEV,
    GESVD;

    /** Its name in messages. */
    public final String label = name().toLowerCase(Locale.ROOT);
  }

  private NativeLinalg() {}

  /** {@code c = alpha * a * b + beta * c}, for the routines up to {@link Routine#GER}. */
  public static native void multiply(
      int routine,
      int options,
      double alpha,
      double beta,
      long a,
      long aCapacity,
      int aType,
      long aLayout,
      long b,
      long bCapacity,
      int bType,
      long bLayout,
      long c,
      long cCapacity,
      int cType,
      long cLayout);

  /**
   * Any other routine. The matrix called A comes first, and an absent array has layout 0.
   *
   * @param below the diagonals of a general band matrix that are below the main one
   * @param above those that are above it
   * @return LAPACK's {@code info}
   */
  public static native long run(
      int routine,
      int options,
      long below,
      long above,
      double alpha,
      double beta,
      long a,
      long aCapacity,
      int aType,
      long aLayout,
      long b,
      long bCapacity,
      int bType,
      long bLayout,
      long c,
      long cCapacity,
      int cType,
      long cLayout,
      long d,
      long dCapacity,
      int dType,
      long dLayout);
}
