package org.nd4jrust.linalg;

import org.nd4jrust.jni.NativeLinalg;
import org.nd4jrust.jni.NativeLinalg.Routine;

/** Turns BLAS's letter arguments, in either case, into option bits. */
enum Letters {
  UPLO("uplo", "L", "U", NativeLinalg.UPPER),
  TRANS("trans", "N", "TC", NativeLinalg.TRANSPOSE_A),
  DIAG("diag", "N", "U", NativeLinalg.UNIT),
  SIDE("side", "L", "R", NativeLinalg.RIGHT),
  JOBZ("jobz", "N", "V", NativeLinalg.VECTORS);

  private final String argument;
  private final String clearing;
  private final String setting;
  private final int bit;

  Letters(String argument, String clearing, String setting, int bit) {
    this.argument = argument;
    this.clearing = clearing;
    this.setting = setting;
    this.bit = bit;
  }

  int of(Routine routine, char letter) {
    char upper = Character.toUpperCase(letter);
    if (setting.indexOf(upper) >= 0) {
      return bit;
    }
    if (clearing.indexOf(upper) >= 0) {
      return 0;
    }
    throw new IllegalArgumentException(
        String.format(
            "%s: %s is '%c', but must be one of %s%s",
            routine.label, argument, letter, clearing, setting));
  }

  static int triangular(Routine routine, char uplo, char trans, char diag) {
    return UPLO.of(routine, uplo) | TRANS.of(routine, trans) | DIAG.of(routine, diag);
  }
}
