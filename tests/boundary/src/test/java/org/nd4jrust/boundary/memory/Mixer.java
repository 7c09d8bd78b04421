package org.nd4jrust.boundary.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

/** One thread of the soak test. Its values are small integers, so every result is exact. */
final class Mixer {
  private static final DataType[] TYPES = {DataType.FLOAT, DataType.DOUBLE, DataType.INT32};

  /** Small enough that the larger matrices spill. */
  private static final WorkspaceConfiguration ROOM =
      WorkspaceConfiguration.builder()
          .initialSize(1 << 20)
          .policyLearning(LearningPolicy.NONE)
          .build();

  private final Random random;

  /** Whoever takes a matrix from here owns it, so most are closed or dropped by another thread. */
  private final AtomicReferenceArray<Matrix> shelf;

  Mixer(long seed, AtomicReferenceArray<Matrix> shelf) {
    random = new Random(seed);
    this.shelf = shelf;
  }

  /** An array, and what it must hold in row-major order. */
  static final class Matrix {
    final INDArray array;
    final int rows;
    final int columns;
    final int[] values;

    Matrix(INDArray array, int rows, int columns, IntBinaryOperator element) {
      this.array = array;
      this.rows = rows;
      this.columns = columns;
      values = new int[rows * columns];
      Arrays.setAll(values, i -> element.applyAsInt(i / columns, i % columns));
      check();
    }

    int at(int row, int column) {
      return values[row * columns + column];
    }

    /** A result of the same shape. */
    Matrix with(INDArray result, IntBinaryOperator element) {
      return new Matrix(result, rows, columns, element);
    }

    void check() {
      assertArrayEquals(new long[] {rows, columns}, array.shape());
      assertArrayEquals(values, array.dup('c').data().asInt());
    }
  }

  /** Makes a matrix, puts it through some ops, and trades it for an older one. */
  void step() {
    Matrix made = random.nextInt(4) == 0 ? inWorkspace() : changed(fresh());
    Matrix old = shelf.getAndSet(random.nextInt(shelf.length()), made);
    if (old != null) {
      old.check();
      if (old.array.closeable() && random.nextBoolean()) {
        INDArray view = old.array.transpose();
        old.array.close();
        assertThrows(IllegalStateException.class, () -> view.addi(1));
      }
    }
    if (random.nextInt(500) == 0) {
      System.gc();
    }
  }

  private Matrix inWorkspace() {
    Matrix inside;
    Matrix detached;
    try (MemoryWorkspace scope = Nd4j.getWorkspaceManager().getAndActivateWorkspace(ROOM, "soak")) {
      inside = changed(fresh());
      assertEquals(scope, inside.array.data().getParentWorkspace());
      detached = inside.with(inside.array.detach(), inside::at);
    }
    assertThrows(ND4JIllegalStateException.class, () -> inside.array.addi(1));
    return detached;
  }

  /** From one element to two megabytes, which reaches every kind of block, and the helpers. */
  private Matrix fresh() {
    int rows = (int) Math.pow(2, 9 * random.nextDouble());
    int columns = (int) Math.pow(2, 9 * random.nextDouble());
    int mark = random.nextInt(1000);
    IntBinaryOperator element = (row, column) -> (mark + 3 * row + 5 * column) % 17 - 8;
    int[] values = new int[rows * columns];
    Arrays.setAll(values, i -> element.applyAsInt(i / columns, i % columns));
    INDArray zeros =
        Nd4j.create(
            TYPES[random.nextInt(TYPES.length)],
            new long[] {rows, columns},
            random.nextBoolean() ? 'c' : 'f');
    INDArray terms = Nd4j.createFromArray(values).reshape(rows, columns).castTo(zeros.dataType());
    return new Matrix(zeros.addi(terms), rows, columns, element);
  }

  /** Three ops cannot take a sum past 2²⁴, where FLOAT would round. */
  private Matrix changed(Matrix x) {
    return changedOnce(changedOnce(changedOnce(x)));
  }

  private Matrix changedOnce(Matrix x) {
    INDArray array = x.array;
    switch (random.nextInt(8)) {
      case 0:
        return x.with(array.mul(2).subi(1), (i, j) -> 2 * x.at(i, j) - 1);
      case 1:
        // The row overlaps the target.
        return x.with(array.subi(array.getRow(0, true)), (i, j) -> x.at(i, j) - x.at(0, j));
      case 2:
        return new Matrix(array.transpose(), x.columns, x.rows, (i, j) -> x.at(j, i));
      case 3:
        int first = random.nextInt(x.columns);
        INDArray stepped = array.get(all(), interval(first, 2, x.columns, false));
        int columns = (x.columns - first + 1) / 2;
        return new Matrix(stepped, x.rows, columns, (i, j) -> x.at(i, first + 2 * j));
      case 4:
        INDArray doubled = Nd4j.concat(0, array, array.neg());
        return new Matrix(
            doubled, 2 * x.rows, x.columns, (i, j) -> (i < x.rows ? 1 : -1) * x.at(i % x.rows, j));
      case 5:
        INDArray sums = array.sum(true, 1).castTo(array.dataType());
        return new Matrix(sums, x.rows, 1, (i, j) -> sumOfRow(x, i));
      case 6:
        INDArray product = array.mmul(Nd4j.ones(array.dataType(), x.columns, 3));
        return new Matrix(product, x.rows, 3, (i, j) -> sumOfRow(x, i));
      default:
        return x.with(array.castTo(TYPES[random.nextInt(TYPES.length)]), x::at);
    }
  }

  private static int sumOfRow(Matrix x, int row) {
    return IntStream.range(0, x.columns).map(column -> x.at(row, column)).sum();
  }
}
