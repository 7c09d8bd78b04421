package org.nd4jrust.blas;

import java.lang.ref.Reference;
import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner.ProfilingMode;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4jrust.array.Layout;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.jni.NativeLevel1;
import org.nd4jrust.jni.NativeLevel1.Routine;
import org.nd4jrust.memory.Residence;
import org.nd4jrust.memory.Span;
import org.nd4jrust.memory.SpanBuffer;

/** The three ways to give a vector: as an array, by offset and increment, or as both. */
public final class Level1Calls {
  private Level1Calls() {}

  /** Runs a routine on the first {@code n} elements of an array. */
  public static double onArray(Routine routine, long n, INDArray x, double alpha) {
    RustArray xArray = RustArray.of(x, routine.label, "x");
    Span xs = xArray.span(routine.label, "x");
    Layout xLayout = holding(routine, "x", n, xArray);
    if (isProfiling()) {
      OpProfiler.getInstance().processBlasCall(false, x);
    }
    if (xLayout.step == 1 && xs.holdsFloats(n)) {
      return contiguous(routine, n, xs, 0, xs, 0, alpha, 0);
    }
    return onLayouts(routine, n, xs, xLayout, xs, xLayout, alpha, 0, 0);
  }

  /** Runs a routine on the first {@code n} elements of two arrays. */
  public static double onArrays(
      Routine routine, long n, INDArray x, INDArray y, double alpha, double beta, long extra) {
    RustArray xArray = RustArray.of(x, routine.label, "x");
    RustArray yArray = RustArray.of(y, routine.label, "y");
    Span xs = xArray.span(routine.label, "x");
    Span ys = yArray.span(routine.label, "y");
    requireType(routine, "y", ys.type, xs.type);
    Layout xLayout = holding(routine, "x", n, xArray);
    Layout yLayout = holding(routine, "y", n, yArray);
    if (isProfiling()) {
      OpProfiler.getInstance().processBlasCall(false, x, y);
    }
    if (xLayout.step == 1
        && yLayout.step == 1
        && extra == 0
        && xs.holdsFloats(n)
        && ys.holdsFloats(n)) {
      return contiguous(routine, n, xs, 0, ys, 0, alpha, beta);
    }
    return onLayouts(routine, n, xs, xLayout, ys, yLayout, alpha, beta, extra);
  }

  /** Runs a routine on a BLAS vector. */
  public static double onBuffer(
      Routine routine, long n, DataBuffer x, long offset, long increment, double alpha) {
    return onBuffers(routine, n, x, offset, increment, x, offset, increment, alpha, 0, 0);
  }

  /** Runs a routine on two BLAS vectors. */
  public static double onBuffers(
      Routine routine,
      long n,
      DataBuffer x,
      long xOffset,
      long xIncrement,
      DataBuffer y,
      long yOffset,
      long yIncrement,
      double alpha,
      double beta,
      long extra) {
    Span xs = SpanBuffer.spanOf(x, routine.label, "x");
    Span ys = SpanBuffer.spanOf(y, routine.label, "y");
    return onSpans(
        routine, n, xs, xOffset, xIncrement, ys, yOffset, yIncrement, alpha, beta, extra);
  }

  /** Runs a routine on a BLAS vector that starts where an array does. A null type admits any. */
  public static double onStrided(
      Routine routine, DataType type, long n, INDArray x, long increment, double alpha) {
    return onStrided(routine, type, n, x, increment, x, increment, alpha, 0, 0);
  }

  /** The same for two vectors. */
  public static double onStrided(
      Routine routine,
      DataType type,
      long n,
      INDArray x,
      long xIncrement,
      INDArray y,
      long yIncrement,
      double alpha,
      double beta,
      long extra) {
    Span xs = strided(routine, "x", type, n, x, xIncrement);
    Span ys = strided(routine, "y", type, n, y, yIncrement);
    return onSpans(routine, n, xs, 0, xIncrement, ys, 0, yIncrement, alpha, beta, extra);
  }

  private static double onSpans(
      Routine routine,
      long n,
      Span x,
      long xOffset,
      long xIncrement,
      Span y,
      long yOffset,
      long yIncrement,
      double alpha,
      double beta,
      long extra) {
    requireType(routine, "y", y.type, x.type);
    // With no sign bit in any term, the sums can only wrap to a negative, which does not pass.
    boolean plain =
        xIncrement == 1 && yIncrement == 1 && extra == 0 && (n | xOffset | yOffset) >= 0;
    if (plain && x.holdsFloats(xOffset + n) && y.holdsFloats(yOffset + n)) {
      return contiguous(routine, n, x, xOffset, y, yOffset, alpha, beta);
    }
    return general(routine, n, x, xOffset, xIncrement, y, yOffset, yIncrement, alpha, beta, extra);
  }

  private static double general(
      Routine routine,
      long n,
      Span x,
      long xOffset,
      long xIncrement,
      Span y,
      long yOffset,
      long yIncrement,
      double alpha,
      double beta,
      long extra) {
    double result =
        NativeLevel1.general(
            routine.ordinal(),
            x.code,
            n,
            x.address,
            x.length,
            xOffset,
            xIncrement,
            0,
            y.address,
            y.length,
            yOffset,
            yIncrement,
            0,
            alpha,
            beta,
            extra);
    Reference.reachabilityFence(x);
    Reference.reachabilityFence(y);
    return result;
  }

  private static double onLayouts(
      Routine routine,
      long n,
      Span x,
      Layout xLayout,
      Span y,
      Layout yLayout,
      double alpha,
      double beta,
      long extra) {
    double result =
        NativeLevel1.general(
            routine.ordinal(),
            x.code,
            n,
            x.address,
            x.length,
            0,
            xLayout.step,
            addressIfNeeded(xLayout),
            y.address,
            y.length,
            0,
            yLayout.step,
            addressIfNeeded(yLayout),
            alpha,
            beta,
            extra);
    Reference.reachabilityFence(x);
    Reference.reachabilityFence(y);
    Reference.reachabilityFence(xLayout);
    Reference.reachabilityFence(yLayout);
    return result;
  }

  /** Whatever cannot pass through here takes the general entry, which says what is wrong. */
  private static double contiguous(
      Routine routine,
      long n,
      Span x,
      long xOffset,
      Span y,
      long yOffset,
      double alpha,
      double beta) {
    if (Residence.ON_GPU) {
      return general(routine, n, x, xOffset, 1, y, yOffset, 1, alpha, beta, 0);
    }
    double result =
        NativeLevel1.contiguous(
            routine,
            x.code,
            n,
            x.address + xOffset * x.width,
            y.address + yOffset * y.width,
            alpha,
            beta);
    Reference.reachabilityFence(x);
    Reference.reachabilityFence(y);
    return result;
  }

  private static Span strided(
      Routine routine, String argument, DataType type, long n, INDArray array, long increment) {
    RustArray ours = RustArray.of(array, routine.label, argument);
    Span span = ours.span(routine.label, argument);
    requireType(routine, argument, span.type, type);
    if (!ours.layout().holdsVector(n, increment)) {
      throw new IllegalArgumentException(
          String.format(
              "%s: %s: %d slots with increment %d leave the elements of shape %s and strides %s",
              routine.label,
              argument,
              n,
              increment,
              ours.layout(),
              Arrays.toString(ours.stride())));
    }
    return span;
  }

  static Layout holding(Routine routine, String argument, long n, RustArray array) {
    Layout layout = array.layout();
    if (n > layout.length) {
      throw tooShort(routine, argument, n, layout);
    }
    return layout;
  }

  private static IllegalArgumentException tooShort(
      Routine routine, String argument, long n, Layout layout) {
    return new IllegalArgumentException(
        String.format(
            "%s: %s has %d elements, but %d are needed",
            routine.label, argument, layout.length, n));
  }

  private static long addressIfNeeded(Layout layout) {
    return layout.isEvenlySpaced() ? 0 : layout.address;
  }

  /** Throws the class that ND4J does. */
  static void requireType(Routine routine, String argument, DataType found, DataType expected) {
    if (found != expected && expected != null) {
      throw new ND4JIllegalStateException(
          routine.label + ": " + argument + " is " + found + ", but must be " + expected);
    }
  }

  /** The buffer x of a routine that names its type. */
  public static DataBuffer typed(Routine routine, DataType type, DataBuffer x) {
    requireType(routine, "x", SpanBuffer.spanOf(x, routine.label, "x").type, type);
    return x;
  }

  /** The length of an argument that is yet to be checked. */
  public static long lengthOf(INDArray array) {
    return array == null ? 0 : array.length();
  }

  /** A position, as the {@code int} that ND4J's interface returns. */
  public static int index(Routine routine, double position) {
    if (position > Integer.MAX_VALUE) {
      throw new ArithmeticException(
          routine.label + ": position " + (long) position + " of x does not fit in an int");
    }
    return (int) position;
  }

  @SuppressWarnings("deprecation") // It is still the switch that BaseLevel1 reads.
  private static boolean isProfiling() {
    return Nd4j.getExecutioner().getProfilingMode() == ProfilingMode.ALL;
  }
}
