package org.nd4jrust.contract.support;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.Supplier;
import org.junit.jupiter.api.function.Executable;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Reads results back, and checks refusals. */
public final class Checks {
  private Checks() {}

  /** The elements of any view, read one by one in row-major order. */
  public static double[] doubles(INDArray array) {
    double[] values = new double[Math.toIntExact(array.length())];
    long[] shape = array.shape();
    for (int i = 0; i < values.length; i++) {
      values[i] = array.getDouble(Inputs.indices(shape, i));
    }
    return values;
  }

  /** Zeros of either sign are equal here, and so are NaNs. */
  public static void assertHolds(INDArray array, double... expected) {
    assertArrayEquals(expected, doubles(array), 0);
  }

  public static void assertNear(INDArray array, double tolerance, double... expected) {
    assertArrayEquals(expected, doubles(array), tolerance);
  }

  public static void assertShape(INDArray array, long... expected) {
    assertArrayEquals(expected, array.shape());
  }

  /** The call must throw this kind of exception, with every one of the words in its message. */
  public static void assertRefused(
      Class<? extends Throwable> kind, Executable call, String... words) {
    String message = String.valueOf(assertThrows(kind, call).getMessage());
    for (String word : words) {
      assertTrue(message.contains(word), () -> "\"" + word + "\" is not in: " + message);
    }
  }

  /** Computes a result with this many threads, then restores the setting. */
  public static <T> T withThreads(int count, Supplier<T> work) {
    int before = Nd4j.getEnvironment().maxThreads();
    Nd4j.getEnvironment().setMaxThreads(count);
    try {
      return work.get();
    } finally {
      Nd4j.getEnvironment().setMaxThreads(before);
    }
  }
}
