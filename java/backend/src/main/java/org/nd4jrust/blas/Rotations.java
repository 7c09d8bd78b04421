package org.nd4jrust.blas;

import static org.nd4jrust.blas.Extra.require;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.jni.NativeLevel1.Routine;

/** The routines whose scalars live in arrays. Each checks them all before it writes to any. */
public final class Rotations {
  /** The length of BLAS's P. */
  private static final int P = 5;

  private Rotations() {}

  /** Passes P to {@code rotm}. */
  public static long matrix(INDArray p, DataType type) {
    require(Routine.ROTM, "p", p, type, P);
    return Extra.get().load(0, p, P).address();
  }

  /** The real {@code rotg}. */
  public static void rotg(INDArray a, INDArray b, INDArray c, INDArray s) {
    DataType type = require(Routine.ROTG, "a", a, null, 1);
    require(Routine.ROTG, "b", b, type, 1);
    require(Routine.ROTG, "c", c, type, 1);
    require(Routine.ROTG, "s", s, type, 1);
    Extra extra = Extra.get().load(0, a, 1).load(1, b, 1).generate(Routine.ROTG, type);
    extra.store(0, a, 1).store(1, b, 1).store(2, c, 1).store(3, s, 1);
  }

  /** The complex {@code rotg}. */
  public static void complexRotg(INDArray a, INDArray b, INDArray c, INDArray s) {
    DataType type = require(Routine.COMPLEX_ROTG, "a", a, null, 2);
    require(Routine.COMPLEX_ROTG, "b", b, type, 2);
    require(Routine.COMPLEX_ROTG, "c", c, type, 1);
    require(Routine.COMPLEX_ROTG, "s", s, type, 2);
    Extra extra = Extra.get().load(0, a, 2).load(2, b, 2).generate(Routine.COMPLEX_ROTG, type);
    extra.store(0, a, 2).store(2, s, 2).store(4, c, 1);
  }

  /** {@code rotmg} with all its results. */
  public static void rotmg(INDArray d1, INDArray d2, INDArray b1, double b2, INDArray p) {
    DataType type = require(Routine.ROTMG, "d1", d1, null, 1);
    require(Routine.ROTMG, "d2", d2, type, 1);
    require(Routine.ROTMG, "b1", b1, type, 1);
    rotmg(type, d1.getDouble(0), d2.getDouble(0), b1.getDouble(0), b2, p);
    Extra.get().store(P, d1, 1).store(P + 1, d2, 1).store(P + 2, b1, 1);
  }

  /** {@code rotmg} on scalars, which can return only P. */
  public static void rotmg(DataType type, double d1, double d2, double b1, double b2, INDArray p) {
    require(Routine.ROTMG, "p", p, type, P);
    Extra extra = Extra.get().load(0, p, P).set(P, d1).set(P + 1, d2).set(P + 2, b1).set(P + 3, b2);
    extra.generate(Routine.ROTMG, type).store(0, p, P);
  }
}
