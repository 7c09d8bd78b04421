package org.nd4jrust.ops.aggregate;

import java.util.ArrayList;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.aggregates.Aggregate;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.Layout;
import org.nd4jrust.array.Operand;
import org.nd4jrust.ops.Unsupported;

/** Runs {@code AggregateAxpy} and {@code AggregateGEMM}. */
public final class Aggregates {
  private static final int AXPY = 2;
  private static final int GEMM = 5;

  private Aggregates() {}

  /** Checks them all, and then runs them in order. */
  public static void exec(List<? extends Aggregate> aggregates) {
    List<Runnable> calls = new ArrayList<>(aggregates.size());
    for (Aggregate aggregate : aggregates) {
      if (aggregate.opNum() == AXPY) {
        calls.add(axpy(aggregate));
      } else if (aggregate.opNum() == GEMM) {
        calls.add(gemm(aggregate));
      } else {
        throw Unsupported.operation(
            "the aggregate " + aggregate.name() + " of number " + aggregate.opNum());
      }
    }
    calls.forEach(Runnable::run);
  }

  private static Runnable axpy(Aggregate op) {
    List<INDArray> arrays = arrays(op, 1, 1, "x", "y");
    INDArray x = arrays.get(0);
    INDArray y = arrays.get(1);
    int n = op.getIndexingArguments().get(0);
    if (n > x.length() || n > y.length()) {
      throw refusal(op, "n is %d, but x has %d elements and y %d", n, x.length(), y.length());
    }
    double alpha = op.getRealArguments().get(0).doubleValue();
    return () -> Nd4j.getBlasWrapper().level1().axpy(n, alpha, x, y);
  }

  /** The integers are M, N, K, lda, ldb, ldc, and the letters transA, transB and order. */
  private static Runnable gemm(Aggregate op) {
    List<INDArray> arrays = arrays(op, 9, 2, "A", "B", "C");
    List<Integer> integers = op.getIndexingArguments();
    int m = integers.get(0);
    int n = integers.get(1);
    int k = integers.get(2);
    boolean transposesA = isSecond(op, "transA", integers.get(6), "N", "TC");
    boolean transposesB = isSecond(op, "transB", integers.get(7), "N", "TC");
    boolean byRows = isSecond(op, "order", integers.get(8), "F", "C");
    INDArray a = matrix(op, "A", arrays.get(0), m, k, integers.get(3), byRows != transposesA);
    INDArray b = matrix(op, "B", arrays.get(1), k, n, integers.get(4), byRows != transposesB);
    INDArray c = matrix(op, "C", arrays.get(2), m, n, integers.get(5), byRows);
    double alpha = op.getRealArguments().get(0).doubleValue();
    double beta = op.getRealArguments().get(1).doubleValue();
    return () -> Nd4j.getBlasWrapper().level3().gemm(a, b, c, false, false, alpha, beta);
  }

  /** The matrix that BLAS would find in an array's memory. */
  private static INDArray matrix(
      Aggregate op, String name, INDArray array, int rows, int columns, int lead, boolean byRows) {
    if (rows < 0 || columns < 0 || lead < (byRows ? columns : rows)) {
      throw refusal(op, "%s is %d by %d with a leading dimension of %d", name, rows, columns, lead);
    }
    long[] shape = {rows, columns};
    long[] strides = byRows ? new long[] {lead, 1} : new long[] {1, lead};
    char order = byRows ? 'c' : 'f';
    long needed = Layout.of(array.dataType(), shape, strides, order).extent;
    long held = new Operand(array, op.name(), name).layout.extent;
    if (needed > held) {
      throw refusal(op, "%s needs %d elements of memory, but spans %d", name, needed, held);
    }
    return Nd4j.create(array.data(), shape, strides, 0, order);
  }

  private static boolean isSecond(
      Aggregate op, String name, int letter, String first, String second) {
    int upper = Character.toUpperCase(letter);
    if ((first + second).indexOf(upper) < 0) {
      throw refusal(op, "%s is %d, which is no letter of %s%s", name, letter, first, second);
    }
    return second.indexOf(upper) >= 0;
  }

  /** The arrays, which are usable and of one floating type, if there are enough arguments. */
  private static List<INDArray> arrays(Aggregate op, int integers, int reals, String... names) {
    List<INDArray> arrays = op.getArguments();
    if (arrays.size() < names.length
        || op.getIndexingArguments().size() < integers
        || op.getRealArguments().size() < reals) {
      throw refusal(
          op, "%d arrays, %d integers and %d reals are needed", names.length, integers, reals);
    }
    for (int i = 0; i < names.length; i++) {
      DataType type = new Operand(arrays.get(i), op.name(), names[i]).layout.type;
      if (!type.isFPType() || type != arrays.get(0).dataType()) {
        throw refusal(op, "%s is %s, but all must have one floating type", names[i], type);
      }
    }
    return arrays;
  }

  private static IllegalArgumentException refusal(Aggregate op, String format, Object... values) {
    return new IllegalArgumentException(op.name() + ": " + String.format(format, values));
  }
}
