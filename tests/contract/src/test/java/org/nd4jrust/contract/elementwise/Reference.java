package org.nd4jrust.contract.elementwise;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4jrust.contract.support.Inputs;

/** Element-wise work done naively, on values in row-major order. */
final class Reference {
  private Reference() {}

  static double[] map(double[] x, DoubleUnaryOperator function) {
    return Arrays.stream(x).map(function).toArray();
  }

  static double[] zip(double[] x, double[] y, DoubleBinaryOperator function) {
    return IntStream.range(0, x.length)
        .mapToDouble(i -> function.applyAsDouble(x[i], y[i]))
        .toArray();
  }

  /** The values of an array of shape {@code from}, broadcast to {@code to}. */
  static double[] spread(double[] values, long[] from, long[] to) {
    double[] spread = new double[Inputs.length(to)];
    for (int i = 0; i < spread.length; i++) {
      long[] indices = Inputs.indices(to, i);
      long position = 0;
      for (int axis = 0; axis < from.length; axis++) {
        position = position * from[axis] + indices[axis + to.length - from.length] % from[axis];
      }
      spread[i] = values[(int) position];
    }
    return spread;
  }

  /** This shape, or one with leading axes dropped and others shrunk to one. */
  static long[] broadcastingTo(Random random, long[] shape) {
    return random.nextBoolean()
        ? shape
        : Arrays.stream(shape)
            .skip(random.nextInt(shape.length))
            .map(size -> random.nextBoolean() ? size : 1)
            .toArray();
  }

  /** The value that an integer type keeps of a whole number. */
  static double wrapped(DataType type, long value) {
    int dropped = 64 - 8 * type.width();
    long kept = value << dropped;
    return type.isSigned()
        ? kept >> dropped
        : Double.parseDouble(Long.toUnsignedString(kept >>> dropped));
  }
}
