package org.nd4jrust.linalg;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import org.nd4j.linalg.api.blas.params.MMulTranspose;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner;
import org.nd4j.linalg.api.ops.executioner.OpExecutionerUtil;
import org.nd4j.linalg.api.ops.impl.reduce.Mmul;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4jrust.array.Operand;
import org.nd4jrust.array.Shortcuts;
import org.nd4jrust.jni.NativeLinalg;
import org.nd4jrust.jni.NativeLinalg.Routine;

/** Passes matrices to native code, and shows the calls to ND4J's profiler while it is on. */
public final class LinalgCalls {
  private LinalgCalls() {}

  /** {@code c = alpha * a * b + beta * c}, as modified by {@link NativeLinalg}'s options. */
  public static void multiply(
      Routine routine, int options, double alpha, INDArray a, INDArray b, double beta, INDArray c) {
    Operand x = new Operand(a, routine.label, "the left factor");
    Operand y = new Operand(b, routine.label, "the right factor");
    Operand z = new Operand(c, routine.label, "the result");
    boolean watched = !Shortcuts.allowed();
    if (watched && isLikeTheOp(routine, a, b, c)) {
      multiplyAsOp(options, alpha, a, b, beta, c);
      return;
    }
    NativeLinalg.multiply(
        routine.ordinal(),
        options,
        alpha,
        beta,
        x.span.address,
        x.span.length,
        x.span.code,
        x.layout.address,
        y.span.address,
        y.span.length,
        y.span.code,
        y.layout.address,
        z.span.address,
        z.span.length,
        z.span.code,
        z.layout.address);
    x.release();
    y.release();
    z.release();
    if (watched) {
      report(false, c, a, b, c);
    }
  }

  /** The same through the {@code matmul} op, which also takes stacks of matrices. */
  static void multiplyAsOp(
      int options, double alpha, INDArray a, INDArray b, double beta, INDArray c) {
    boolean vectors = (options & NativeLinalg.VECTORS) != 0;
    MMulTranspose transposes =
        new MMulTranspose(
            (options & NativeLinalg.TRANSPOSE_A) != 0,
            (options & NativeLinalg.TRANSPOSE_B) != 0,
            false);
    Nd4j.exec(new Mmul(a, vectors ? flat(b) : b, vectors ? flat(c) : c, alpha, beta, transposes));
    report(!vectors, c, a, b, c);
  }

  /** The op has no outer product, and would take matrices where {@code gemv} refuses them. */
  private static boolean isLikeTheOp(Routine routine, INDArray a, INDArray b, INDArray c) {
    return routine == Routine.GEMV
        ? a.rank() == 2 && isVector(b) && isVector(c)
        : routine != Routine.GER;
  }

  private static boolean isVector(INDArray array) {
    return Arrays.stream(array.shape()).filter(size -> size != 1).count() <= 1;
  }

  private static INDArray flat(INDArray array) {
    return isVector(array) ? array.reshape(array.length()) : array;
  }

  /** A BLAS routine, which writes to {@code output}: one of the arrays, of which A is the first. */
  static void blas(
      Routine routine,
      int options,
      double alpha,
      double beta,
      INDArray output,
      INDArray... arrays) {
    run(routine, options, 0, 0, alpha, beta, arrays);
    report(false, output, arrays);
  }

  /** A LAPACK routine. Returns its {@code info}. */
  static long lapack(Routine routine, int options, INDArray... arrays) {
    return run(routine, options, 0, 0, 0, 0, arrays);
  }

  /** Takes up to four arrays, and leaves it to native code to say which may be null. */
  static long run(
      Routine routine,
      int options,
      long below,
      long above,
      double alpha,
      double beta,
      INDArray... arrays) {
    Operand[] operands = new Operand[arrays.length];
    long[] w = new long[16];
    for (int i = 0; i < arrays.length; i++) {
      if (arrays[i] != null) {
        operands[i] = new Operand(arrays[i], routine.label, "an array");
        w[4 * i] = operands[i].span.address;
        w[4 * i + 1] = operands[i].span.length;
        w[4 * i + 2] = operands[i].span.code;
        w[4 * i + 3] = operands[i].layout.address;
      }
    }
    long info =
        NativeLinalg.run(
            routine.ordinal(),
            options,
            below,
            above,
            alpha,
            beta,
            w[0],
            w[1],
            (int) w[2],
            w[3],
            w[4],
            w[5],
            (int) w[6],
            w[7],
            w[8],
            w[9],
            (int) w[10],
            w[11],
            w[12],
            w[13],
            (int) w[14],
            w[15]);
    Reference.reachabilityFence(operands);
    return info;
  }

  /** Counts a finished call, and lets the panic modes see its output. */
  @SuppressWarnings("deprecation") // The profiling mode is what ND4J's own BLAS classes go by.
  static void report(boolean isGemm, INDArray output, INDArray... arrays) {
    if (Shortcuts.allowed()) {
      return;
    }
    if (Nd4j.getExecutioner().getProfilingMode() == OpExecutioner.ProfilingMode.ALL) {
      INDArray[] given = Arrays.stream(arrays).filter(Objects::nonNull).toArray(INDArray[]::new);
      OpProfiler.getInstance().processBlasCall(isGemm, given);
    }
    OpExecutionerUtil.checkForAny(output);
  }
}
