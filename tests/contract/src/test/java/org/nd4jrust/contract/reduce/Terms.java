package org.nd4jrust.contract.reduce;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.nd4jrust.contract.support.Inputs;

/** The terms of one output, and the textbook formulas on them. */
final class Terms {
  final double[] values;

  private Terms(double[] values) {
    this.values = values;
  }

  /** Some axes in any order, of either sign. None stands for all. */
  static int[] someAxes(Random random, int rank) {
    return Arrays.stream(Inputs.permutation(random, rank))
        .filter(axis -> random.nextBoolean())
        .map(axis -> random.nextBoolean() ? axis : axis - rank)
        .toArray();
  }

  private static boolean isReduced(int axis, int rank, int[] axes) {
    return axes.length == 0
        || Arrays.stream(axes).anyMatch(each -> Math.floorMod(each, rank) == axis);
  }

  static long[] reducedShape(long[] shape, int[] axes, boolean keepDims) {
    return IntStream.range(0, shape.length)
        .filter(axis -> keepDims || !isReduced(axis, shape.length, axes))
        .mapToLong(axis -> isReduced(axis, shape.length, axes) ? 1 : shape[axis])
        .toArray();
  }

  /** Deals row-major values out to their outputs. */
  static List<Terms> split(double[] values, long[] shape, int[] axes) {
    long[] kept = reducedShape(shape, axes, true);
    int outputs = Inputs.length(kept);
    List<Terms> all = new ArrayList<>();
    while (all.size() < outputs) {
      all.add(new Terms(new double[values.length / outputs]));
    }
    int[] filled = new int[outputs];
    for (int position = 0; position < values.length; position++) {
      long[] indices = Inputs.indices(shape, position);
      int output = 0;
      for (int axis = 0; axis < shape.length; axis++) {
        output = (int) (output * kept[axis] + indices[axis] % kept[axis]);
      }
      all.get(output).values[filled[output]++] = values[position];
    }
    return all;
  }

  Terms map(DoubleUnaryOperator term) {
    return new Terms(Arrays.stream(values).map(term).toArray());
  }

  Terms zip(Terms other, DoubleBinaryOperator term) {
    double[] terms = new double[values.length];
    Arrays.setAll(terms, i -> term.applyAsDouble(values[i], other.values[i]));
    return new Terms(terms);
  }

  Terms abs() {
    return map(Math::abs);
  }

  double sum() {
    return Arrays.stream(values).sum();
  }

  double product() {
    return Arrays.stream(values).reduce(1, (a, b) -> a * b);
  }

  double mean() {
    return sum() / values.length;
  }

  double max() {
    return Arrays.stream(values).max().orElseThrow();
  }

  double min() {
    return Arrays.stream(values).min().orElseThrow();
  }

  double squares() {
    return map(v -> v * v).sum();
  }

  double variance(int correction) {
    double mean = mean();
    return map(v -> v - mean).squares() / Math.max(1, values.length - correction);
  }

  double entropy() {
    return -map(p -> p == 0 ? 0 : p * Math.log(p)).sum();
  }

  double cosine(Terms other) {
    return zip(other, (a, b) -> a * b).sum() / Math.sqrt(squares() * other.squares());
  }

  IntStream where(DoublePredicate test) {
    return IntStream.range(0, values.length).filter(i -> test.test(values[i]));
  }

  int indexOf(double value) {
    return where(v -> v == value).findFirst().orElseThrow();
  }
}
