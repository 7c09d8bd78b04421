package org.nd4jrust.contract.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.contract.support.Checks;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;

/** A matrix in plain Java, with schoolbook arithmetic. */
final class Plain {
  interface Formula {
    double at(int row, int column);
  }

  final int rows;
  final int columns;
  final double[] values;

  Plain(int rows, int columns, Formula formula) {
    this.rows = rows;
    this.columns = columns;
    values = new double[rows * columns];
    for (int i = 0; i < values.length; i++) {
      values[i] = formula.at(i / columns, i % columns);
    }
  }

  /** Whole numbers from -3 to 3, which keep sums exact. */
  static Plain whole(Random random, int rows, int columns) {
    return new Plain(rows, columns, (i, j) -> random.nextInt(7) - 3);
  }

  static Plain identity(int order) {
    return new Plain(order, order, (i, j) -> i == j ? 1 : 0);
  }

  static Plain nans(int rows, int columns) {
    return new Plain(rows, columns, (i, j) -> Double.NaN);
  }

  static Plain of(INDArray matrix) {
    double[] values = Checks.doubles(matrix);
    return new Plain(matrix.rows(), matrix.columns(), (i, j) -> values[i * matrix.columns() + j]);
  }

  /** Also fails if a slot around the sample has changed. */
  static Plain of(Sample matrix) {
    matrix.read();
    return of(matrix.array);
  }

  static Plain diagonal(int rows, int columns, double[] values) {
    return new Plain(rows, columns, (i, j) -> i == j ? values[i] : 0);
  }

  double at(int row, int column) {
    return values[row * columns + column];
  }

  Plain transposed() {
    return new Plain(columns, rows, (i, j) -> at(j, i));
  }

  Plain transposedIf(boolean transpose) {
    return transpose ? transposed() : this;
  }

  Plain times(double factor) {
    return new Plain(rows, columns, (i, j) -> factor * at(i, j));
  }

  Plain plus(Plain other) {
    return new Plain(rows, columns, (i, j) -> at(i, j) + other.at(i, j));
  }

  Plain times(Plain other) {
    Formula sum =
        (i, j) -> {
          double total = 0;
          for (int p = 0; p < columns; p++) {
            total += at(i, p) * other.at(p, j);
          }
          return total;
        };
    return new Plain(rows, other.columns, sum);
  }

  /** One triangle of this matrix, with the rest from another. */
  Plain triangle(boolean upper, Plain rest) {
    return new Plain(rows, columns, (i, j) -> ((upper ? i <= j : i >= j) ? this : rest).at(i, j));
  }

  /** One triangle, and NaN where nothing may be read. */
  Plain only(boolean upper) {
    return triangle(upper, nans(rows, columns));
  }

  Plain withDiagonal(double value) {
    return new Plain(rows, columns, (i, j) -> i == j ? value : at(i, j));
  }

  /** A view of a random kind. */
  Sample sample(Random random, DataType type) {
    return Sample.holding(random, type, values, rows, columns);
  }

  /** The same as a row, a column or an array of rank one. */
  Sample vector(Random random, DataType type) {
    long[][] shapes = {{values.length}, {1, values.length}, {values.length, 1}};
    return Sample.holding(random, type, values, shapes[random.nextInt(shapes.length)]);
  }

  /** The values after one conversion to a type. */
  double[] as(DataType type) {
    return Checks.doubles(Inputs.vector(type, values));
  }

  void assertNear(Plain found, double tolerance) {
    assertArrayEquals(new int[] {rows, columns}, new int[] {found.rows, found.columns});
    assertArrayEquals(values, found.values, tolerance);
  }
}
