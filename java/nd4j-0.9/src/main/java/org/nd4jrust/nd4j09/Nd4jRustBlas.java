package org.nd4jrust.nd4j09;

import static org.nd4jrust.nd4j09.Calls.run;
import static org.nd4jrust.nd4j09.Calls.runWith;
import static org.nd4jrust.nd4j09.Operand.complex;
import static org.nd4jrust.nd4j09.Operand.real;
import static org.nd4jrust.nd4j09.Operand.slots;
import static org.nd4jrust.nd4j09.Operand.stepped;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.complex.IComplexNDArray;
import org.nd4j.linalg.api.complex.IComplexNumber;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner.ProfilingMode;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4jrust.jni.NativeLevel1.Routine;
import org.nd4jrust.jni.NativeRuntime;

/**
 * All of ND4J 0.9.1's Level 1 BLAS: real in DOUBLE, FLOAT and HALF, and complex in the first two.
 *
 * <p><b>Arrays</b> may be any view, and their first {@code n} elements pair up in row-major order.
 * Where there is no {@code n}, it is the length of {@code x}. <b>Buffers</b> are addressed as in
 * BLAS: the offset is the lowest slot, so a negative increment starts at the far end.
 *
 * <p>Operands may overlap. A length, offset or increment that leaves an operand gives an {@link
 * IllegalArgumentException}, and a wrong type an {@code ND4JIllegalStateException}. Nothing has
 * then been written.
 */
public class Nd4jRustBlas extends TypedLevel1 {
  /** An instance holds no state, so any will do. */
  public Nd4jRustBlas() {
    NativeRuntime.requireVersion("nd4j-rust-0.9", NativeRuntime.VERSION);
  }

  /** Makes ND4J use this class from now on, and returns the instance that it uses. */
  public static Nd4jRustBlas install() {
    Nd4jRustBlas blas = new Nd4jRustBlas();
    Wrapper.install(blas);
    return blas;
  }

  /** Σ x·y. As everywhere in ND4J, {@code alpha} is ignored. */
  @Override
  public double dot(int n, double alpha, INDArray x, INDArray y) {
    return run(Routine.DOT, n, profiled(x, y), real("y", y));
  }

  /** Σ x·y. */
  @Override
  public double dot(
      int n, DataBuffer x, int offsetX, int incX, DataBuffer y, int offsetY, int incY) {
    return run(Routine.DOT, n, slots("x", n, x, offsetX, incX), slots("y", n, y, offsetY, incY));
  }

  /** The same as {@link #dotu}; {@code alpha} is ignored. */
  @Override
  public IComplexNumber dot(int n, IComplexNumber alpha, IComplexNDArray x, IComplexNDArray y) {
    return dotu(n, x, y);
  }

  /** Σ x·y. */
  public IComplexNumber dotu(int n, IComplexNDArray x, IComplexNDArray y) {
    return complexDot(Routine.DOTU, n, complex("x", x), complex("y", y));
  }

  /** Σ conj(x)·y. */
  public IComplexNumber dotc(int n, IComplexNDArray x, IComplexNDArray y) {
    return complexDot(Routine.DOTC, n, complex("x", x), complex("y", y));
  }

  /** √Σ x², free of overflow and underflow. */
  @Override
  public double nrm2(INDArray x) {
    return onAll(Routine.NRM2, profiled(x));
  }

  /** √Σ |x|², as the real part. */
  @Override
  public IComplexNumber nrm2(IComplexNDArray x) {
    return norm(Routine.NRM2, complex("x", x));
  }

  /** Σ |x|. */
  @Override
  public double asum(INDArray x) {
    return onAll(Routine.ASUM, profiled(x));
  }

  /** Σ |x|. */
  @Override
  public double asum(int n, DataBuffer x, int offsetX, int incX) {
    return run(Routine.ASUM, n, slots("x", n, x, offsetX, incX));
  }

  /** Σ |re| + |im|, as the real part. */
  @Override
  public IComplexNumber asum(IComplexNDArray x) {
    return norm(Routine.ASUM, complex("x", x));
  }

  /** The position of the first NaN, else of the first greatest magnitude; -1 if there is none. */
  @Override
  public int iamax(INDArray x) {
    return (int) onAll(Routine.IAMAX, profiled(x));
  }

  /** As {@link #iamax(INDArray)}, over elements of x that lie {@code stride} buffer slots apart. */
  @Override
  public int iamax(int n, INDArray x, int stride) {
    profiled(x);
    return (int) run(Routine.IAMAX, n, stepped("x", n, x, stride));
  }

  /** As {@link #iamax(INDArray)}. */
  @Override
  public int iamax(int n, DataBuffer x, int offsetX, int incX) {
    return (int) run(Routine.IAMAX, n, slots("x", n, x, offsetX, incX));
  }

  /** The position of the first NaN, else of the first greatest |re| + |im|. */
  @Override
  public int iamax(IComplexNDArray x) {
    return (int) onAll(Routine.COMPLEX_IAMAX, complex("x", x));
  }

  /** The position of the first NaN, else of the first least magnitude. */
  @Override
  public int iamin(INDArray x) {
    return (int) onAll(Routine.IAMIN, profiled(x));
  }

  /** The position of the first NaN, else of the first least |re| + |im|. */
  @Override
  public int iamin(IComplexNDArray x) {
    return (int) onAll(Routine.COMPLEX_IAMIN, complex("x", x));
  }

  /** x ↔ y. */
  @Override
  public void swap(INDArray x, INDArray y) {
    onAll(Routine.SWAP, profiled(x, y), real("y", y));
  }

  /** x ↔ y. */
  @Override
  public void swap(IComplexNDArray x, IComplexNDArray y) {
    onAll(Routine.SWAP, complex("x", x), complex("y", y));
  }

  /** y ← x. */
  @Override
  public void copy(INDArray x, INDArray y) {
    onAll(Routine.COPY, profiled(x, y), real("y", y));
  }

  /** y ← x. */
  @Override
  public void copy(
      int n, DataBuffer x, int offsetX, int incX, DataBuffer y, int offsetY, int incY) {
    run(Routine.COPY, n, slots("x", n, x, offsetX, incX), slots("y", n, y, offsetY, incY));
  }

  /** y ← x. */
  @Override
  public void copy(IComplexNDArray x, IComplexNDArray y) {
    onAll(Routine.COPY, complex("x", x), complex("y", y));
  }

  /** y ← alpha·x + y. */
  @Override
  public void axpy(int n, double alpha, INDArray x, INDArray y) {
    run(Routine.AXPY, n, profiled(x, y), real("y", y), alpha, 0);
  }

  /** y ← alpha·x + y. */
  @Override
  public void axpy(
      int n,
      double alpha,
      DataBuffer x,
      int offsetX,
      int incX,
      DataBuffer y,
      int offsetY,
      int incY) {
    run(
        Routine.AXPY,
        n,
        slots("x", n, x, offsetX, incX),
        slots("y", n, y, offsetY, incY),
        alpha,
        0);
  }

  /** y ← alpha·x + y. */
  @Override
  public void axpy(int n, IComplexNumber alpha, IComplexNDArray x, IComplexNDArray y) {
    complexAxpy(n, alpha, complex("x", x), complex("y", y));
  }

  /** x ← alpha·x. */
  @Override
  public void scal(int n, double alpha, INDArray x) {
    realScal(n, alpha, profiled(x));
  }

  /** x ← alpha·x, by a full complex product. */
  @Override
  public void scal(int n, IComplexNumber alpha, IComplexNDArray x) {
    complexScal(n, alpha, complex("x", x));
  }

  /** (x, y) ← (c·x + s·y, c·y − s·x). */
  @Override
  public void rot(int n, INDArray x, INDArray y, double c, double s) {
    run(Routine.ROT, n, profiled(x, y), real("y", y), c, s);
  }

  /** (x, y) ← (c·x + s·y, conj(c)·y − conj(s)·x). With a real c, this is LAPACK's {@code zrot}. */
  @Override
  public void rot(int n, IComplexNDArray x, IComplexNDArray y, IComplexNumber c, IComplexNumber s) {
    Rotations.complexRot(n, complex("x", x), complex("y", y), value(c), value(s));
  }

  /**
   * Builds the rotation that takes (a, b) to (r, 0). Each array's first element is used: a becomes
   * r, b becomes BLAS's z, and c and s receive the cosine and sine.
   */
  @Override
  public void rotg(INDArray a, INDArray b, INDArray c, INDArray s) {
    Rotations.rotg(real("a", a), real("b", b), real("c", c), real("s", s));
  }

  /**
   * Builds the modified rotation that zeroes the second entry of (√d1·b1, √d2·b2). The first
   * elements of d1, d2 and b1 are updated, and p receives [flag, h11, h21, h12, h22].
   */
  @Override
  public void rotmg(INDArray d1, INDArray d2, INDArray b1, double b2, INDArray p) {
    Rotations.rotmg(real("d1", d1), real("d2", d2), real("b1", b1), b2, real("p", p));
  }

  /** The same for complex b1, b2 and H. The imaginary parts of d1 and d2 must be zero. */
  @Override
  public void rotmg(
      IComplexNDArray d1,
      IComplexNDArray d2,
      IComplexNDArray b1,
      IComplexNumber b2,
      IComplexNDArray p) {
    Rotations.complexRotmg(
        complex("d1", d1), complex("d2", d2), complex("b1", b1), value(b2), complex("p", p));
  }

  /** Reports a call on real arrays to the profiler, as ND4J does, and returns the first as x. */
  private static Operand profiled(INDArray... arrays) {
    Operand x = real("x", arrays[0]);
    if (Nd4j.getExecutioner().getProfilingMode() == ProfilingMode.ALL) {
      OpProfiler.getInstance().processBlasCall(false, arrays);
    }
    return x;
  }

  private static double onAll(Routine routine, Operand x) {
    return onAll(routine, x, x);
  }

  private static double onAll(Routine routine, Operand x, Operand y) {
    return run(routine, x.length(), x, y);
  }

  private static IComplexNumber norm(Routine routine, Operand x) {
    return number(x, onAll(routine, x), 0);
  }

  private static IComplexNumber complexDot(Routine routine, int n, Operand x, Operand y) {
    double[] sum = runWith(routine, n, x, y);
    return number(x, sum[0], sum[1]);
  }

  private static IComplexNumber number(Operand like, double re, double im) {
    return like.type == DataBuffer.Type.DOUBLE
        ? Nd4j.createDouble(re, im)
        : Nd4j.createFloat((float) re, (float) im);
  }
}
