package org.nd4jrust.differential;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.NDArrayIndex;

/**
 * The inputs of one run of a program. They come from Java's generator, so both backends get the
 * same. Values are positive: whole from 1 to 9 for integer types, and eighths up to 2 otherwise.
 */
final class Draw {
  /** Sizes on both sides of the SIMD widths. Programs that need a size of 1 ask for it. */
  private static final long[] SIZES = {2, 3, 4, 5, 9, 17};

  final DataType type;

  /** The arrays that the inputs are views of, whose every element is compared afterwards. */
  final List<INDArray> roots = new ArrayList<>();

  private final Random random;
  private final List<String> history = new ArrayList<>();
  private long[] shape;

  Draw(DataType type, long seed) {
    this.type = type;
    random = new Random(seed);
  }

  /** A number from 0 up to, but not including, the bound. */
  int below(long bound) {
    return noted(random.nextInt((int) bound));
  }

  boolean flag() {
    return noted(random.nextBoolean());
  }

  char order() {
    return noted(random.nextBoolean() ? 'c' : 'f');
  }

  /** A value like those in the arrays. */
  double number() {
    return noted(value(type));
  }

  /** The same for arithmetic, in which stock refuses a {@code Double} beside an integer array. */
  Number operand() {
    Double number = number();
    return type.isFPType() ? number : (Number) number.intValue();
  }

  long size() {
    return SIZES[random.nextInt(SIZES.length)];
  }

  /** The size of an axis of the last array drawn. */
  long size(int axis) {
    return shape[axis];
  }

  /** An axis of the last array drawn. */
  int axis() {
    return below(shape.length);
  }

  /** Some axes of the last array drawn, in ascending order. */
  int[] axes() {
    int chosen = 1 + below((1 << shape.length) - 1);
    return IntStream.range(0, shape.length).filter(axis -> (chosen >> axis & 1) == 1).toArray();
  }

  int[] permutation(int length) {
    List<Integer> places = IntStream.range(0, length).boxed().collect(Collectors.toList());
    Collections.shuffle(places, random);
    return noted(places).stream().mapToInt(place -> place).toArray();
  }

  /** An index into an axis of this size: all of it, a point, or an interval with a step. */
  INDArrayIndex index(long size) {
    switch (below(3)) {
      case 0:
        return NDArrayIndex.all();
      case 1:
        return NDArrayIndex.point(below(size));
      default:
        // Stock refuses an interval whose begin plus its stepped length lies past the axis.
        return flag()
            ? NDArrayIndex.interval(below(size), size)
            : NDArrayIndex.interval(0, 2, size);
    }
  }

  /** A view of rank 1 to 3. */
  INDArray any() {
    return ofRank(1 + random.nextInt(3));
  }

  INDArray matrix() {
    return ofRank(2);
  }

  INDArray ofRank(int rank) {
    return view(IntStream.range(0, rank).mapToLong(axis -> size()).toArray());
  }

  /** Another view of the shape of the last. */
  INDArray same() {
    return view(shape);
  }

  INDArray mask() {
    return view(DataType.BOOL, shape);
  }

  /** Like {@link #any}, with values of both signs if the type has them. */
  INDArray signed() {
    INDArray array = any();
    return type.isSigned() ? array.subi(type.isFPType() ? 1.0625 : 5) : array;
  }

  INDArray view(long... shape) {
    return view(type, shape);
  }

  /** A dense array, a block of one or every other element of one, perhaps with permuted axes. */
  private INDArray view(DataType type, long[] shape) {
    int rank = shape.length;
    int step = below(3);
    int[] axes = below(4) == 0 ? permutation(rank) : IntStream.range(0, rank).toArray();
    long[] outer = new long[rank];
    INDArrayIndex[] part = new INDArrayIndex[rank];
    for (int axis = 0; axis < rank; axis++) {
      long end = 1 + step * shape[axis];
      outer[axes[axis]] = step == 0 ? shape[axis] : end + 1;
      part[axes[axis]] = step == 0 ? NDArrayIndex.all() : NDArrayIndex.interval(1, step, end);
    }
    INDArray root = root(type, order(), outer);
    this.shape = shape;
    history.add("view of " + Arrays.toString(shape));
    return (step == 0 ? root : root.get(part)).permute(axes);
  }

  INDArray dense(char order, long... shape) {
    this.shape = shape;
    return root(type, order, shape);
  }

  /** A vector whose elements are evenly spaced, as BLAS needs. */
  INDArray line(long length) {
    return flag() ? dense('c', length) : root(type, 'c', length, 3).getColumn(1);
  }

  private INDArray root(DataType type, char order, long... shape) {
    INDArray root = Nd4j.create(type, shape, order);
    for (long slot = 0; slot < root.length(); slot++) {
      root.data().put(slot, value(type));
    }
    roots.add(root);
    history.add(type + Arrays.toString(shape));
    return root;
  }

  private double value(DataType type) {
    if (type == DataType.BOOL) {
      return random.nextInt(2);
    }
    return type.isFPType() ? (1 + random.nextInt(16)) / 8.0 : 1 + random.nextInt(9);
  }

  private <T> T noted(T choice) {
    history.add(choice.toString());
    return choice;
  }

  /** Every choice so far, for a failure's message. */
  @Override
  public String toString() {
    return type + " with " + history;
  }
}
