package org.nd4jrust.contract.support;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.nd4jrust.contract.support.ViewKind.BLOCK;
import static org.nd4jrust.contract.support.ViewKind.COLUMN_MAJOR;
import static org.nd4jrust.contract.support.ViewKind.OFFSET;
import static org.nd4jrust.contract.support.ViewKind.PERMUTED;
import static org.nd4jrust.contract.support.ViewKind.SCATTERED;
import static org.nd4jrust.contract.support.ViewKind.STEPPED;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** A view with known values, among other slots that would betray a stray read or write. */
public final class Sample {
  /** The view to pass to the backend. */
  public final INDArray array;

  /** What it held at first, in row-major order. */
  public final double[] values;

  private final ViewKind kind;
  private final DataBuffer buffer;
  private final int[] slots;
  private final double filler;

  /** A view of a random kind that holds {@link Inputs#values}. */
  public static Sample random(Random random, DataType type, long... shape) {
    return holding(random, type, Inputs.values(random, type, Inputs.length(shape)), shape);
  }

  /** A view of a random kind that holds these values. */
  public static Sample holding(Random random, DataType type, double[] values, long... shape) {
    ViewKind kind = ViewKind.values()[random.nextInt(ViewKind.values().length)];
    return new Sample(random, kind, type, values, shape);
  }

  /** A view of this kind. The shape must have elements. */
  public Sample(Random random, ViewKind kind, DataType type, double[] values, long... shape) {
    boolean gaps = kind == BLOCK || kind == SCATTERED;
    int offset = gaps || kind == OFFSET || kind == STEPPED ? 1 + random.nextInt(9) : 0;
    long extent = kind == STEPPED || kind == SCATTERED ? 2 + random.nextInt(2) : 1;
    long[] strides = new long[shape.length];
    for (int axis : innermostFirst(random, kind, shape.length)) {
      strides[axis] = extent;
      extent *= shape[axis] + (gaps ? 1 + random.nextInt(2) : 0);
    }

    filler = type.isFPType() ? Double.NaN : type == DataType.BOOL ? 1 : 99;
    double[] memory = new double[Math.toIntExact(extent + 2 * offset)];
    Arrays.fill(memory, filler);
    slots = new int[values.length];
    for (int i = 0; i < slots.length; i++) {
      long[] indices = Inputs.indices(shape, i);
      slots[i] = offset;
      for (int axis = 0; axis < shape.length; axis++) {
        slots[i] += (int) (indices[axis] * strides[axis]);
      }
      memory[slots[i]] = values[i];
    }

    this.kind = kind;
    this.values = values.clone();
    buffer = Inputs.vector(type, memory).data();
    array = Nd4j.create(buffer, shape, strides, offset, kind == COLUMN_MAJOR ? 'f' : 'c');
  }

  private static int[] innermostFirst(Random random, ViewKind kind, int rank) {
    return kind == PERMUTED || kind == SCATTERED
        ? Inputs.permutation(random, rank)
        : IntStream.range(0, rank).map(k -> kind == COLUMN_MAJOR ? k : rank - 1 - k).toArray();
  }

  /** What the view holds now, in row-major order. Fails if any other slot has changed. */
  public double[] read() {
    double[] memory = buffer.asDouble();
    double[] found = new double[slots.length];
    for (int i = 0; i < slots.length; i++) {
      found[i] = memory[slots[i]];
      memory[slots[i]] = filler;
    }
    double[] untouched = new double[memory.length];
    Arrays.fill(untouched, filler);
    assertArrayEquals(untouched, memory, () -> "the slots around " + this);
    return found;
  }

  /** Zeros of either sign are equal here, and so are NaNs. */
  public void assertHolds(double... expected) {
    assertArrayEquals(expected, read(), 0, this::toString);
  }

  public void assertUnchanged() {
    assertHolds(values);
  }

  @Override
  public String toString() {
    return String.format(
        "%s %s of shape %s and strides %s",
        kind, array.dataType(), Arrays.toString(array.shape()), Arrays.toString(array.stride()));
  }
}
