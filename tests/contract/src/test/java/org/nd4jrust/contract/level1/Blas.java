package org.nd4jrust.contract.level1;

import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.Nd4jRustBlas;

/** The Level 1 routines, found as a program finds them. */
final class Blas {
  static final Nd4jRustBlas BLAS = (Nd4jRustBlas) Nd4j.getBlasWrapper().level1();

  private Blas() {}
}
