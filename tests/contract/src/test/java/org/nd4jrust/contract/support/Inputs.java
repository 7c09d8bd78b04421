package org.nd4jrust.contract.support;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Shapes, values and dense arrays. Values are always listed in row-major order. */
public final class Inputs {
  private Inputs() {}

  /** A shape of rank 1 to {@code maxRank}, with sizes from 1 to {@code maxSize}. */
  public static long[] shape(Random random, int maxRank, int maxSize) {
    return random.longs(1 + random.nextInt(maxRank), 1, maxSize + 1).toArray();
  }

  public static int length(long[] shape) {
    return Math.toIntExact(Arrays.stream(shape).reduce(1, Math::multiplyExact));
  }

  /** The indices of the element that is {@code position}-th in row-major order. */
  public static long[] indices(long[] shape, long position) {
    long[] indices = new long[shape.length];
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      indices[axis] = position % shape[axis];
      position /= shape[axis];
    }
    return indices;
  }

  /** Integers of magnitude up to 20 that the type holds exactly. */
  public static double[] values(Random random, DataType type, int count) {
    int least = type.isSigned() ? -20 : 0;
    int greatest = type == DataType.BOOL ? 1 : 20;
    return random.ints(count, least, greatest + 1).asDoubleStream().toArray();
  }

  /** The axes from 0 to {@code rank - 1}, shuffled. */
  public static int[] permutation(Random random, int rank) {
    int[] axes = new int[rank];
    for (int axis = 0; axis < rank; axis++) {
      int other = random.nextInt(axis + 1);
      axes[axis] = axes[other];
      axes[other] = axis;
    }
    return axes;
  }

  public static INDArray array(DataType type, double[] values, long... shape) {
    return Nd4j.create(values, shape, type);
  }

  public static INDArray vector(DataType type, double... values) {
    return array(type, values, values.length);
  }

  /** An array that holds 1, 2, 3 and so on. */
  public static INDArray counting(DataType type, long... shape) {
    return array(type, IntStream.rangeClosed(1, length(shape)).asDoubleStream().toArray(), shape);
  }
}
