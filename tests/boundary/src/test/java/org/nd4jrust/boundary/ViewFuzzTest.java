package org.nd4jrust.boundary;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static java.math.BigInteger.valueOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;

import java.lang.ref.Reference;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.jni.NativeLevel1;

/**
 * The native library's check of a view, against arithmetic that cannot overflow. The calls go
 * straight to JNI, since the backend would refuse most of these layouts first.
 */
class ViewFuzzTest {
  private static final int ROUNDS = Integer.getInteger("nd4jrust.fuzzRounds", 10_000);
  private static final int MAX_RANK = 32;
  private static final int SLOTS = 64;

  private final Random random = new Random(Long.getLong("nd4jrust.seed", 0));

  /** Each slot holds its own number. */
  private final DataBuffer numbered =
      Nd4j.createBuffer(IntStream.range(0, SLOTS).asDoubleStream().toArray());

  /** Usually small. The others lie near powers of two, so that sums and products wrap to little. */
  private long number(int least, int most, int oneWildIn) {
    if (random.nextInt(oneWildIn) > 0) {
      return least + random.nextInt(most - least + 1);
    }
    int[] bits = {0, 16, 31, 32, 33, 60, 61, 62, 63};
    long power = random.nextInt(8) == 0 ? random.nextLong() : 1L << bits[random.nextInt(9)];
    return (random.nextInt(3) == 0 ? -power : power) + random.nextInt(5) - 2;
  }

  @Test
  void aViewIsAcceptedExactlyWhenItsSlotsAreInsideAndThenReadsThose() {
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
      int rank = random.nextInt(random.nextInt(10) == 0 ? MAX_RANK + 3 : 5);
      int longest = rank > 8 ? 1 : 4;
      long[] shape = LongStream.range(0, rank).map(k -> number(1, longest, 3 * rank)).toArray();
      long[] strides = LongStream.range(0, rank).map(k -> number(-3, 6, 2 * rank)).toArray();
      accepted += checkView(number(0, 40, 8), shape, strides) ? 1 : 0;
    }
    assertTrue(accepted > ROUNDS / 10 && accepted < ROUNDS * 0.9, accepted + " were accepted");
  }

  private boolean checkView(long offset, long[] shape, long[] strides) {
    int capacity = random.nextInt(SLOTS + 1);
    long length = lengthOf(shape);
    int n = (int) Math.max(0, Math.min(SLOTS, length));
    DataBuffer layout =
        Nd4j.createBuffer(
            Arrays.stream(new long[][] {{shape.length}, shape, strides})
                .flatMapToLong(Arrays::stream)
                .toArray());
    boolean valid =
        shape.length <= MAX_RANK
            && (length == 0 || length > 0 && isInside(capacity, offset, shape, strides));
    check(
        valid ? slots(n, offset, shape, strides) : null,
        target -> copy(n, capacity, offset, 0, layout.address(), target),
        Arrays.deepToString(new long[][] {{capacity, offset}, shape, strides}));
    Reference.reachabilityFence(layout);
    return valid;
  }

  @Test
  void soIsAVectorWithAnIncrement() {
    for (int round = 0; round < ROUNDS; round++) {
      int capacity = random.nextInt(SLOTS + 1);
      int n = 1 + random.nextInt(9);
      long offset = number(0, 40, 8);
      long increment = number(-6, 6, 3);
      // As in BLAS, the offset is the lowest slot.
      BigInteger last = valueOf(increment).abs().multiply(valueOf(n - 1)).add(valueOf(offset));
      long first = increment < 0 ? last.longValue() : offset;
      boolean valid = offset >= 0 && last.compareTo(valueOf(capacity)) < 0;
      check(
          valid ? slots(n, first, new long[] {n}, new long[] {increment}) : null,
          target -> copy(n, capacity, offset, increment, 0, target),
          Arrays.toString(new long[] {capacity, offset, n, increment}));
    }
  }

  /** The copy must write these values and no more, or refuse and write nothing if that is null. */
  private static void check(double[] values, Consumer<DataBuffer> copy, String about) {
    double[] expected = new double[SLOTS];
    Arrays.fill(expected, -1);
    DataBuffer target = Nd4j.createBuffer(expected);
    if (values == null) {
      assertThrows(IllegalArgumentException.class, () -> copy.accept(target), about);
    } else {
      copy.accept(target);
      System.arraycopy(values, 0, expected, 0, values.length);
    }
    assertArrayEquals(expected, target.asDouble(), about);
  }

  private void copy(
      int n, int capacity, long offset, long increment, long layout, DataBuffer target) {
    NativeLevel1.general(
        NativeLevel1.Routine.COPY.ordinal(),
        DOUBLE.toInt(),
        n,
        numbered.address(),
        capacity,
        offset,
        increment,
        layout,
        target.address(),
        SLOTS,
        0,
        1,
        0,
        0,
        0,
        0);
    Reference.reachabilityFence(numbered);
  }

  /** The number of elements, or -1 if a size is negative or the count overflows on the way. */
  private static long lengthOf(long[] shape) {
    BigInteger length = ONE;
    for (long size : shape) {
      length = length.multiply(valueOf(size));
      if (size < 0 || length.bitLength() >= Long.SIZE) {
        return -1;
      }
    }
    return length.longValue();
  }

  private static boolean isInside(long capacity, long offset, long[] shape, long[] strides) {
    BigInteger lowest = valueOf(offset);
    BigInteger highest = lowest;
    for (int axis = 0; axis < shape.length; axis++) {
      BigInteger reach = valueOf(shape[axis] - 1).multiply(valueOf(strides[axis]));
      lowest = lowest.add(reach.min(ZERO));
      highest = highest.add(reach.max(ZERO));
    }
    return lowest.signum() >= 0 && highest.compareTo(valueOf(capacity)) < 0;
  }

  /** The slots of the first {@code n} elements in row-major order. */
  private static double[] slots(int n, long offset, long[] shape, long[] strides) {
    double[] slots = new double[n];
    for (int i = 0; i < n; i++) {
      long slot = offset;
      long rest = i;
      for (int axis = shape.length - 1; axis >= 0; axis--) {
        slot += rest % shape[axis] * strides[axis];
        rest /= shape[axis];
      }
      slots[i] = slot;
    }
    return slots;
  }
}
