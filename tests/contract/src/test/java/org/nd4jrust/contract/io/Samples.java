package org.nd4jrust.contract.io;

import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Arrays that are made in the same way on any backend. */
final class Samples {
  static final Map<String, Supplier<INDArray>> ALL = new LinkedHashMap<>();

  static {
    for (DataType type : DataType.values()) {
      if (type.isNumerical() || type == DataType.BOOL) {
        ALL.put(type.name(), () -> matrix(type));
        ALL.put(type + "-f", () -> matrix(type).dup('f'));
      }
    }
    ALL.put("scalar", () -> Nd4j.scalar(2.5f));
    ALL.put("vector", () -> Nd4j.createFromArray(Math.PI, -0.0, 1e-310, Double.MAX_VALUE));
    ALL.put("special", () -> Nd4j.createFromArray(Float.NaN, 1 / 0f, -1 / 0f));
    ALL.put("wide", () -> Nd4j.createFromArray(Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1));
    ALL.put("row", () -> matrix(DataType.FLOAT).getRow(1));
    ALL.put("column", () -> matrix(DataType.FLOAT).getColumn(1));
    ALL.put("transposed", () -> matrix(DataType.FLOAT).transpose());
    ALL.put("permuted", () -> cube().permute(1, 2, 0));
    ALL.put("block", () -> cube().get(all(), interval(1, 3), interval(0, 2, 4)));
    ALL.put("no-rows", () -> Nd4j.create(DataType.FLOAT, 0, 3));
    ALL.put("empty", () -> Nd4j.empty(DataType.FLOAT));
    ALL.put("strings", () -> Nd4j.create(List.of("alpha", "", "c", "d e"), 2, 2));
    ALL.put("string", () -> Nd4j.scalar("alpha"));
  }

  private Samples() {}

  static INDArray matrix(DataType type) {
    return Nd4j.createFromArray(new int[][] {{0, 1, 2}, {3, 0, 100}}).castTo(type);
  }

  private static INDArray cube() {
    return Nd4j.createFromArray(IntStream.range(0, 24).asDoubleStream().toArray()).reshape(2, 3, 4);
  }

  /** The type, the shape and every element exactly, in row-major order, read without any op. */
  static String describe(INDArray array) {
    List<Object> elements = new ArrayList<>();
    for (long i = 0; i < array.length(); i++) {
      elements.add(element(array, array.ordering() == 'f' ? columnMajor(array.shape(), i) : i));
    }
    return array.dataType() + " " + Arrays.toString(array.shape()) + " " + elements;
  }

  private static long columnMajor(long[] shape, long rowMajor) {
    long index = 0;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      index = index * shape[axis] + rowMajor % shape[axis];
      rowMajor /= shape[axis];
    }
    return index;
  }

  private static Object element(INDArray array, long index) {
    if (array.isS()) {
      return array.getString(index);
    } else if (array.dataType() == DataType.INT64) {
      return array.getLong(index);
    }
    return array.getDouble(index);
  }
}
