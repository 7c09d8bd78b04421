package org.nd4jrust;

import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4jrust.blas.Level1Calls.index;
import static org.nd4jrust.blas.Level1Calls.lengthOf;
import static org.nd4jrust.blas.Level1Calls.onArray;
import static org.nd4jrust.blas.Level1Calls.onArrays;
import static org.nd4jrust.blas.Level1Calls.onBuffer;
import static org.nd4jrust.blas.Level1Calls.onBuffers;
import static org.nd4jrust.blas.Level1Calls.onStrided;
import static org.nd4jrust.blas.Level1Calls.typed;

import org.nd4j.linalg.api.blas.impl.BaseLevel1;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.blas.Rotations;
import org.nd4jrust.jni.NativeLevel1.Routine;

/**
 * Level 1 BLAS on Rust kernels, for DOUBLE, FLOAT, HALF and BFLOAT16. This is what {@code
 * Nd4j.getBlasWrapper().level1()} returns; cast that to reach the routines that ND4J's interface
 * lacks.
 *
 * <p><b>Arrays</b> may be any view, and their first {@code n} elements pair up in row-major order.
 * Where there is no {@code n}, it is the length of {@code x}.
 *
 * <p><b>Buffers</b> are addressed as in BLAS. The offset, counted from the buffer's own element 0,
 * is the lowest slot, so a negative increment starts at the far end.
 *
 * <p>Operands may overlap. A length, offset or increment that leaves an operand, or mixed types,
 * give an {@link IllegalArgumentException}; a closed buffer or an ended workspace gives an {@link
 * IllegalStateException}. Nothing has then been written. No call allocates on the Java heap.
 */
public class Nd4jRustBlas extends BaseLevel1 {
  private final Nd4jRustComplexBlas complex = new Nd4jRustComplexBlas();

  /** An instance holds no state, so any will do. */
  public Nd4jRustBlas() {}

  /** The routines for complex vectors. */
  public Nd4jRustComplexBlas complex() {
    return complex;
  }

  /** Σ x·y. As everywhere in ND4J, {@code alpha} is ignored. */
  @Override
  public double dot(long n, double alpha, INDArray x, INDArray y) {
    return onArrays(Routine.DOT, n, x, y, 0, 0, 0);
  }

  /** Σ x·y. */
  @Override
  public double dot(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    return onBuffers(Routine.DOT, n, x, offsetX, incrX, y, offsetY, incrY, 0, 0, 0);
  }

  /** Σ x·y, with every product and sum in double precision. */
  public double dsdot(long n, INDArray x, INDArray y) {
    return onArrays(Routine.DSDOT, n, x, y, 0, 0, 0);
  }

  /** Σ x·y, with every product and sum in double precision. */
  public double dsdot(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    return onBuffers(Routine.DSDOT, n, x, offsetX, incrX, y, offsetY, incrY, 0, 0, 0);
  }

  /** Σ x·y, with every product and sum in double precision. Increments count buffer slots. */
  @Override
  public double dsdot(long n, INDArray x, int incX, INDArray y, int incY) {
    return onStrided(Routine.DSDOT, null, n, x, incX, y, incY, 0, 0, 0);
  }

  /** alpha + Σ x·y in double precision, rounded once. */
  public float sdsdot(long n, float alpha, INDArray x, INDArray y) {
    return (float) onArrays(Routine.SDSDOT, n, x, y, alpha, 0, 0);
  }

  /** alpha + Σ x·y in double precision, rounded once. */
  public float sdsdot(
      long n,
      float alpha,
      DataBuffer x,
      int offsetX,
      int incrX,
      DataBuffer y,
      int offsetY,
      int incrY) {
    return (float) onBuffers(Routine.SDSDOT, n, x, offsetX, incrX, y, offsetY, incrY, alpha, 0, 0);
  }

  /** alpha + Σ x·y in double precision, rounded once. Increments count buffer slots. */
  @Override
  public float sdsdot(long n, float alpha, INDArray x, int incX, INDArray y, int incY) {
    return (float) onStrided(Routine.SDSDOT, null, n, x, incX, y, incY, alpha, 0, 0);
  }

  /** √Σ x², free of overflow and underflow. */
  @Override
  public double nrm2(INDArray x) {
    return onArray(Routine.NRM2, lengthOf(x), x, 0);
  }

  /** √Σ x², free of overflow and underflow. */
  public double nrm2(long n, DataBuffer x, int offsetX, int incrX) {
    return onBuffer(Routine.NRM2, n, x, offsetX, incrX, 0);
  }

  /** Σ |x|. */
  @Override
  public double asum(INDArray x) {
    return onArray(Routine.ASUM, lengthOf(x), x, 0);
  }

  /** Σ |x|. */
  @Override
  public double asum(long n, DataBuffer x, int offsetX, int incrX) {
    return onBuffer(Routine.ASUM, n, x, offsetX, incrX, 0);
  }

  /** The position of the first NaN, else of the first greatest magnitude; -1 if there is none. */
  @Override
  public int iamax(INDArray x) {
    return index(Routine.IAMAX, onArray(Routine.IAMAX, lengthOf(x), x, 0));
  }

  /** The position of the first NaN, else of the first greatest magnitude; -1 if there is none. */
  @Override
  public int iamax(long n, DataBuffer x, int offsetX, int incrX) {
    return index(Routine.IAMAX, onBuffer(Routine.IAMAX, n, x, offsetX, incrX, 0));
  }

  /** As {@link #iamax(INDArray)}, over elements of x that lie {@code stride} buffer slots apart. */
  @Override
  public int iamax(long n, INDArray x, int stride) {
    return index(Routine.IAMAX, onStrided(Routine.IAMAX, null, n, x, stride, 0));
  }

  /** The position of the first NaN, else of the first least magnitude; -1 if there is none. */
  @Override
  public int iamin(INDArray x) {
    return index(Routine.IAMIN, onArray(Routine.IAMIN, lengthOf(x), x, 0));
  }

  /** The position of the first NaN, else of the first least magnitude; -1 if there is none. */
  public int iamin(long n, DataBuffer x, int offsetX, int incrX) {
    return index(Routine.IAMIN, onBuffer(Routine.IAMIN, n, x, offsetX, incrX, 0));
  }

  /** x ↔ y. */
  @Override
  public void swap(INDArray x, INDArray y) {
    onArrays(Routine.SWAP, lengthOf(x), x, y, 0, 0, 0);
  }

  /** x ↔ y. */
  public void swap(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    onBuffers(Routine.SWAP, n, x, offsetX, incrX, y, offsetY, incrY, 0, 0, 0);
  }

  /** y ← x. */
  @Override
  public void copy(INDArray x, INDArray y) {
    onArrays(Routine.COPY, lengthOf(x), x, y, 0, 0, 0);
  }

  /** y ← x. */
  @Override
  public void copy(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    onBuffers(Routine.COPY, n, x, offsetX, incrX, y, offsetY, incrY, 0, 0, 0);
  }

  /** y ← alpha·x + y. */
  @Override
  public void axpy(long n, double alpha, INDArray x, INDArray y) {
    onArrays(Routine.AXPY, n, x, y, alpha, 0, 0);
  }

  /** y ← alpha·x + y. */
  @Override
  public void axpy(
      long n,
      double alpha,
      DataBuffer x,
      int offsetX,
      int incrX,
      DataBuffer y,
      int offsetY,
      int incrY) {
    onBuffers(Routine.AXPY, n, x, offsetX, incrX, y, offsetY, incrY, alpha, 0, 0);
  }

  /** y ← alpha·x + beta·y. */
  public void axpby(long n, double alpha, INDArray x, double beta, INDArray y) {
    onArrays(Routine.AXPBY, n, x, y, alpha, beta, 0);
  }

  /** y ← alpha·x + beta·y. */
  public void axpby(
      long n,
      double alpha,
      DataBuffer x,
      int offsetX,
      int incrX,
      double beta,
      DataBuffer y,
      int offsetY,
      int incrY) {
    onBuffers(Routine.AXPBY, n, x, offsetX, incrX, y, offsetY, incrY, alpha, beta, 0);
  }

  /** x ← alpha·x. */
  @Override
  public void scal(long n, double alpha, INDArray x) {
    onArray(Routine.SCAL, n, x, alpha);
  }

  /** x ← alpha·x. */
  public void scal(long n, double alpha, DataBuffer x, int offsetX, int incrX) {
    onBuffer(Routine.SCAL, n, x, offsetX, incrX, alpha);
  }

  /** (x, y) ← (c·x + s·y, c·y − s·x). */
  @Override
  public void rot(long n, INDArray x, INDArray y, double c, double s) {
    onArrays(Routine.ROT, n, x, y, c, s, 0);
  }

  /** (x, y) ← (c·x + s·y, c·y − s·x). */
  public void rot(
      long n,
      DataBuffer x,
      int offsetX,
      int incrX,
      DataBuffer y,
      int offsetY,
      int incrY,
      double c,
      double s) {
    onBuffers(Routine.ROT, n, x, offsetX, incrX, y, offsetY, incrY, c, s, 0);
  }

  /** (x, y) ← H·(x, y), where p holds H as {@link #rotmg} leaves it. */
  public void rotm(long n, INDArray x, INDArray y, INDArray p) {
    onArrays(Routine.ROTM, n, x, y, 0, 0, Rotations.matrix(p, x == null ? null : x.dataType()));
  }

  /** (x, y) ← H·(x, y), where p holds H as {@link #rotmg} leaves it. */
  public void rotm(
      long n,
      DataBuffer x,
      int offsetX,
      int incrX,
      DataBuffer y,
      int offsetY,
      int incrY,
      INDArray p) {
    onBuffers(
        Routine.ROTM,
        n,
        x,
        offsetX,
        incrX,
        y,
        offsetY,
        incrY,
        0,
        0,
        Rotations.matrix(p, x == null ? null : x.dataType()));
  }

  /**
   * Builds the rotation that takes (a, b) to (r, 0). Each array's first element is used: a becomes
   * r, b becomes BLAS's z, and c and s receive the cosine and sine.
   */
  @Override
  public void rotg(INDArray a, INDArray b, INDArray c, INDArray s) {
    Rotations.rotg(a, b, c, s);
  }

  /**
   * Builds the modified rotation that zeroes the second entry of (√d1·b1, √d2·b2). The first
   * elements of d1, d2 and b1 are updated, and p receives [flag, h11, h21, h12, h22].
   */
  @Override
  public void rotmg(INDArray d1, INDArray d2, INDArray b1, double b2, INDArray p) {
    Rotations.rotmg(d1, d2, b1, b2, p);
  }

  // BaseLevel1's typed routines. The methods above do not go through them, because one increment
  // cannot describe every view.

  @Override
  protected float hdot(long n, INDArray x, int incX, INDArray y, int incY) {
    return (float) onStrided(Routine.DOT, FLOAT16, n, x, incX, y, incY, 0, 0, 0);
  }

  @Override
  protected float hdot(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    return (float) dot(n, typed(Routine.DOT, FLOAT16, x), offsetX, incrX, y, offsetY, incrY);
  }

  @Override
  protected float hasum(long n, INDArray x, int incX) {
    return (float) onStrided(Routine.ASUM, FLOAT16, n, x, incX, 0);
  }

  @Override
  protected float hasum(long n, DataBuffer x, int offsetX, int incrX) {
    return (float) asum(n, typed(Routine.ASUM, FLOAT16, x), offsetX, incrX);
  }

  @Override
  protected void haxpy(long n, float alpha, INDArray x, int incX, INDArray y, int incY) {
    onStrided(Routine.AXPY, FLOAT16, n, x, incX, y, incY, alpha, 0, 0);
  }

  @Override
  protected void haxpy(
      long n,
      float alpha,
      DataBuffer x,
      int offsetX,
      int incrX,
      DataBuffer y,
      int offsetY,
      int incrY) {
    axpy(n, alpha, typed(Routine.AXPY, FLOAT16, x), offsetX, incrX, y, offsetY, incrY);
  }

  @Override
  protected float sdot(long n, INDArray x, int incX, INDArray y, int incY) {
    return (float) onStrided(Routine.DOT, FLOAT, n, x, incX, y, incY, 0, 0, 0);
  }

  @Override
  protected float sdot(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    return (float) dot(n, typed(Routine.DOT, FLOAT, x), offsetX, incrX, y, offsetY, incrY);
  }

  @Override
  protected float sasum(long n, INDArray x, int incX) {
    return (float) onStrided(Routine.ASUM, FLOAT, n, x, incX, 0);
  }

  @Override
  protected float sasum(long n, DataBuffer x, int offsetX, int incrX) {
    return (float) asum(n, typed(Routine.ASUM, FLOAT, x), offsetX, incrX);
  }

  @Override
  protected void saxpy(long n, float alpha, INDArray x, int incX, INDArray y, int incY) {
    onStrided(Routine.AXPY, FLOAT, n, x, incX, y, incY, alpha, 0, 0);
  }

  @Override
  protected void saxpy(
      long n,
      float alpha,
      DataBuffer x,
      int offsetX,
      int incrX,
      DataBuffer y,
      int offsetY,
      int incrY) {
    axpy(n, alpha, typed(Routine.AXPY, FLOAT, x), offsetX, incrX, y, offsetY, incrY);
  }

  @Override
  protected float snrm2(long n, INDArray x, int incX) {
    return (float) onStrided(Routine.NRM2, FLOAT, n, x, incX, 0);
  }

  @Override
  protected int isamax(long n, INDArray x, int incX) {
    return index(Routine.IAMAX, onStrided(Routine.IAMAX, FLOAT, n, x, incX, 0));
  }

  @Override
  protected int isamax(long n, DataBuffer x, int offsetX, int incrX) {
    return iamax(n, typed(Routine.IAMAX, FLOAT, x), offsetX, incrX);
  }

  @Override
  protected void sswap(long n, INDArray x, int incX, INDArray y, int incY) {
    onStrided(Routine.SWAP, FLOAT, n, x, incX, y, incY, 0, 0, 0);
  }

  @Override
  protected void scopy(long n, INDArray x, int incX, INDArray y, int incY) {
    onStrided(Routine.COPY, FLOAT, n, x, incX, y, incY, 0, 0, 0);
  }

  @Override
  protected void scopy(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    copy(n, typed(Routine.COPY, FLOAT, x), offsetX, incrX, y, offsetY, incrY);
  }

  @Override
  protected void sscal(long n, float alpha, INDArray x, int incX) {
    onStrided(Routine.SCAL, FLOAT, n, x, incX, alpha);
  }

  @Override
  protected void srot(long n, INDArray x, int incX, INDArray y, int incY, float c, float s) {
    onStrided(Routine.ROT, FLOAT, n, x, incX, y, incY, c, s, 0);
  }

  @Override
  protected void srotm(long n, INDArray x, int incX, INDArray y, int incY, INDArray p) {
    onStrided(Routine.ROTM, FLOAT, n, x, incX, y, incY, 0, 0, Rotations.matrix(p, FLOAT));
  }

  @Override
  protected void srotmg(float d1, float d2, float b1, float b2, INDArray p) {
    Rotations.rotmg(FLOAT, d1, d2, b1, b2, p);
  }

  /** Scalars passed by value can carry no result back; {@link #rotg} can. */
  @Override
  protected void srotg(float a, float b, float c, float s) {}

  @Override
  protected double ddot(long n, INDArray x, int incX, INDArray y, int incY) {
    return onStrided(Routine.DOT, DOUBLE, n, x, incX, y, incY, 0, 0, 0);
  }

  @Override
  protected double ddot(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    return dot(n, typed(Routine.DOT, DOUBLE, x), offsetX, incrX, y, offsetY, incrY);
  }

  @Override
  protected double dasum(long n, INDArray x, int incX) {
    return onStrided(Routine.ASUM, DOUBLE, n, x, incX, 0);
  }

  @Override
  protected double dasum(long n, DataBuffer x, int offsetX, int incrX) {
    return asum(n, typed(Routine.ASUM, DOUBLE, x), offsetX, incrX);
  }

  @Override
  protected void daxpy(long n, double alpha, INDArray x, int incX, INDArray y, int incY) {
    onStrided(Routine.AXPY, DOUBLE, n, x, incX, y, incY, alpha, 0, 0);
  }

  @Override
  protected void daxpy(
      long n,
      double alpha,
      DataBuffer x,
      int offsetX,
      int incrX,
      DataBuffer y,
      int offsetY,
      int incrY) {
    axpy(n, alpha, typed(Routine.AXPY, DOUBLE, x), offsetX, incrX, y, offsetY, incrY);
  }

  @Override
  protected double dnrm2(long n, INDArray x, int incX) {
    return onStrided(Routine.NRM2, DOUBLE, n, x, incX, 0);
  }

  @Override
  protected int idamax(long n, INDArray x, int incX) {
    return index(Routine.IAMAX, onStrided(Routine.IAMAX, DOUBLE, n, x, incX, 0));
  }

  @Override
  protected int idamax(long n, DataBuffer x, int offsetX, int incrX) {
    return iamax(n, typed(Routine.IAMAX, DOUBLE, x), offsetX, incrX);
  }

  @Override
  protected void dswap(long n, INDArray x, int incX, INDArray y, int incY) {
    onStrided(Routine.SWAP, DOUBLE, n, x, incX, y, incY, 0, 0, 0);
  }

  @Override
  protected void dcopy(long n, INDArray x, int incX, INDArray y, int incY) {
    onStrided(Routine.COPY, DOUBLE, n, x, incX, y, incY, 0, 0, 0);
  }

  @Override
  protected void dcopy(
      long n, DataBuffer x, int offsetX, int incrX, DataBuffer y, int offsetY, int incrY) {
    copy(n, typed(Routine.COPY, DOUBLE, x), offsetX, incrX, y, offsetY, incrY);
  }

  @Override
  protected void dscal(long n, double alpha, INDArray x, int incX) {
    onStrided(Routine.SCAL, DOUBLE, n, x, incX, alpha);
  }

  @Override
  protected void drot(long n, INDArray x, int incX, INDArray y, int incY, double c, double s) {
    onStrided(Routine.ROT, DOUBLE, n, x, incX, y, incY, c, s, 0);
  }

  @Override
  protected void drotm(long n, INDArray x, int incX, INDArray y, int incY, INDArray p) {
    onStrided(Routine.ROTM, DOUBLE, n, x, incX, y, incY, 0, 0, Rotations.matrix(p, DOUBLE));
  }

  @Override
  protected void drotmg(double d1, double d2, double b1, double b2, INDArray p) {
    Rotations.rotmg(DOUBLE, d1, d2, b1, b2, p);
  }

  /** Scalars passed by value can carry no result back; {@link #rotg} can. */
  @Override
  protected void drotg(double a, double b, double c, double s) {}
}
