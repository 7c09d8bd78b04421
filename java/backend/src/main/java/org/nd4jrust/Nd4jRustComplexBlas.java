package org.nd4jrust;

import static org.nd4jrust.blas.Level1Calls.index;
import static org.nd4jrust.blas.Level1Calls.onArray;
import static org.nd4jrust.blas.Level1Calls.onArrays;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.blas.Extra;
import org.nd4jrust.blas.Rotations;
import org.nd4jrust.jni.NativeLevel1.Routine;

/**
 * Complex Level 1 BLAS, from {@link Nd4jRustBlas#complex()}.
 *
 * <p>ND4J has no complex type, so a complex vector is any FLOAT or DOUBLE view whose last dimension
 * has length 2 and holds (re, im). {@code n} and positions count complex elements, in row-major
 * order. In all else, the rules of {@link Nd4jRustBlas} hold.
 */
public final class Nd4jRustComplexBlas {
  Nd4jRustComplexBlas() {}

  /** Writes Σ x·y into the first element of {@code result}. */
  public void dotu(long n, INDArray x, INDArray y, INDArray result) {
    dot(Routine.DOTU, n, x, y, result);
  }

  /** Writes Σ conj(x)·y into the first element of {@code result}. */
  public void dotc(long n, INDArray x, INDArray y, INDArray result) {
    dot(Routine.DOTC, n, x, y, result);
  }

  private static void dot(Routine routine, long n, INDArray x, INDArray y, INDArray result) {
    long parts = parts(routine, n, x, y);
    parts(routine, "result", 1, result);
    Extra extra = Extra.get();
    Extra.require(routine, "result", result, x.dataType(), 2);
    onArrays(routine, parts, x, y, 0, 0, extra.address());
    extra.store(0, result, 2);
  }

  /** √Σ |x|², free of overflow and underflow. */
  public double nrm2(INDArray x) {
    return onArray(Routine.NRM2, 2 * count(Routine.NRM2, "x", x), x, 0);
  }

  /** Σ |re| + |im|. */
  public double asum(INDArray x) {
    return onArray(Routine.ASUM, 2 * count(Routine.ASUM, "x", x), x, 0);
  }

  /** The position of the first NaN, else of the first greatest |re| + |im|; -1 if there is none. */
  public int iamax(INDArray x) {
    Routine routine = Routine.COMPLEX_IAMAX;
    long parts = 2 * count(routine, "x", x);
    return index(routine, onArrays(routine, parts, x, x, 0, 0, Extra.get().address()));
  }

  /** x ↔ y. */
  public void swap(INDArray x, INDArray y) {
    onArrays(Routine.SWAP, parts(Routine.SWAP, count(Routine.SWAP, "x", x), x, y), x, y, 0, 0, 0);
  }

  /** y ← x. */
  public void copy(INDArray x, INDArray y) {
    onArrays(Routine.COPY, parts(Routine.COPY, count(Routine.COPY, "x", x), x, y), x, y, 0, 0, 0);
  }

  /** y ← alpha·x + y. */
  public void axpy(long n, double alphaRe, double alphaIm, INDArray x, INDArray y) {
    withScalars(Routine.COMPLEX_AXPY, n, x, y, alphaRe, alphaIm, 0);
  }

  /** x ← alpha·x, by a full complex product. */
  public void scal(long n, double alphaRe, double alphaIm, INDArray x) {
    withScalars(Routine.COMPLEX_SCAL, n, x, x, alphaRe, alphaIm, 0);
  }

  /** Scales each part of x by a real number. */
  public void scal(long n, double alpha, INDArray x) {
    onArray(Routine.SCAL, parts(Routine.SCAL, "x", n, x), x, alpha);
  }

  /** (x, y) ← (c·x + s·y, c·y − s·x), for a real s. */
  public void rot(long n, INDArray x, INDArray y, double c, double s) {
    onArrays(Routine.ROT, parts(Routine.ROT, n, x, y), x, y, c, s, 0);
  }

  /** (x, y) ← (c·x + s·y, c·y − conj(s)·x). */
  public void rot(long n, INDArray x, INDArray y, double c, double sRe, double sIm) {
    withScalars(Routine.COMPLEX_ROT, n, x, y, sRe, sIm, c);
  }

  /**
   * Builds the rotation that takes (a, b) to (r, 0). Each array's first element is used: a becomes
   * r, b is left alone, the real array c receives the cosine, and s the complex sine.
   */
  public void rotg(INDArray a, INDArray b, INDArray c, INDArray s) {
    parts(Routine.COMPLEX_ROTG, "a", 1, a);
    parts(Routine.COMPLEX_ROTG, "b", 1, b);
    parts(Routine.COMPLEX_ROTG, "s", 1, s);
    Rotations.complexRotg(a, b, c, s);
  }

  private static void withScalars(
      Routine routine, long n, INDArray x, INDArray y, double re, double im, double c) {
    Extra extra = Extra.get().set(0, re).set(1, im).set(2, c);
    onArrays(routine, parts(routine, n, x, y), x, y, 0, 0, extra.address());
  }

  private static long parts(Routine routine, long n, INDArray x, INDArray y) {
    parts(routine, "x", n, x);
    return parts(routine, "y", n, y);
  }

  /** The number of real parts in {@code n} elements, which the array must hold. */
  private static long parts(Routine routine, String argument, long n, INDArray array) {
    long count = count(routine, argument, array);
    if (n > count) {
      throw new IllegalArgumentException(
          String.format(
              "%s: %s has %d complex elements, but %d are needed",
              routine.label, argument, count, n));
    }
    return 2 * Math.max(0, n);
  }

  private static long count(Routine routine, String argument, INDArray array) {
    DataType type = RustArray.of(array, routine.label, argument).span(routine.label, argument).type;
    if (type != DataType.FLOAT && type != DataType.DOUBLE
        || array.rank() == 0
        || array.size(-1) != 2) {
      throw new IllegalArgumentException(
          String.format(
              "%s: %s is %s of shape %s, but must be FLOAT or DOUBLE with a last dimension of 2",
              routine.label, argument, type, Arrays.toString(array.shape())));
    }
    return array.length() / 2;
  }
}
