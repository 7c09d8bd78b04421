package org.nd4jrust.array;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.DataTypeEx;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.compression.CompressedDataBuffer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.ops.Unsupported;
import org.nd4jrust.ops.custom.Call;
import org.nd4jrust.ops.custom.NamedOp;
import org.nd4jrust.ops.movement.Conversions;
import org.nd4jrust.ops.movement.Joins;
import org.nd4jrust.ops.movement.Shuffles;

/** The factory's data movement: joining, gathering, shuffling, sorting and converting. */
abstract class MovementFactory extends CreationFactory {
  MovementFactory(DataType type, char order) {
    super(type, order);
  }

  @Override
  public INDArray concat(int dimension, INDArray... arrays) {
    return Joins.concat(dimension, arrays);
  }

  @Override
  public INDArray specialConcat(int dimension, INDArray... arrays) {
    return concat(dimension, arrays);
  }

  @Override
  public INDArray toFlattened(char order, Collection<INDArray> arrays) {
    return Joins.flatten(order, arrays);
  }

  @Override
  public INDArray[] tear(INDArray array, int... dimensions) {
    RustArray whole = RustArray.of(array, "tear", "the array");
    Tensors tensors = new Tensors(whole.layout(), dimensions);
    INDArray[] pieces = new INDArray[Math.toIntExact(tensors.count)];
    Arrays.setAll(pieces, i -> whole.view(tensors.offsetOf(i), tensors.each).dup(Nd4j.order()));
    return pieces;
  }

  /** The inherited method goes through FLOAT, and gives the default type. */
  @Override
  public INDArray reverse(INDArray array) {
    try (Call call = NamedOp.of("reverse").call()) {
      return call.input(array).integers(allAxes(array)).runAllocating()[0];
    }
  }

  @Override
  public INDArray pullRows(INDArray source, int dimension, int[] indices, char order) {
    long[] shape = pulledShape(source, dimension, indices);
    INDArray target = RustArray.uninitialized(source.dataType(), shape, order);
    return pullRows(source, target, dimension, indices);
  }

  @Override
  public INDArray pullRows(INDArray source, int dimension, long[] indices) {
    return pullRows(source, dimension, Arrays.stream(indices).mapToInt(Math::toIntExact).toArray());
  }

  @Override
  public INDArray pullRows(INDArray source, INDArray target, int dimension, int[] indices) {
    if (target == null) {
      return pullRows(source, dimension, indices);
    }
    long[] shape = pulledShape(source, dimension, indices);
    if (!Arrays.equals(shape, target.shape())) {
      throw new IllegalStateException(
          String.format(
              "pullRows: the target has shape %s, not %s",
              Arrays.toString(target.shape()), Arrays.toString(shape)));
    }
    try (Call call = NamedOp.of("Nd4j.pullRows").call()) {
      call.input(source).input(indices).integer(dimension).output(target).run();
    }
    return target;
  }

  private static long[] pulledShape(INDArray source, int dimension, int[] indices) {
    if (dimension != 0 && dimension != 1) {
      throw new IllegalArgumentException("pullRows: the dimension is 0 or 1, not " + dimension);
    }
    long[] shape = {indices.length, indices.length};
    shape[dimension] = source.size(dimension);
    return shape;
  }

  @Override
  public void shuffle(INDArray array, Random random, int... dimensions) {
    shuffle(List.of(array), random, dimensions);
  }

  @Override
  public void shuffle(Collection<INDArray> arrays, Random random, int... dimensions) {
    shuffle(new ArrayList<>(arrays), random, List.of(dimensions));
  }

  @Override
  public void shuffle(List<INDArray> arrays, Random random, List<int[]> dimensions) {
    Shuffles.shuffle(arrays, random, dimensions);
  }

  @Override
  public INDArray accumulate(INDArray target, INDArray... arrays) {
    try (Call call = NamedOp.of("Nd4j.accumulate").call()) {
      Arrays.asList(arrays).forEach(call::input);
      call.output(target).run();
    }
    return target;
  }

  @Override
  public INDArray average(INDArray[] arrays) {
    return average(arrays.length == 0 ? null : arrays[0].ulike(), arrays);
  }

  @Override
  public INDArray average(Collection<INDArray> arrays) {
    return average(arrays.toArray(new INDArray[0]));
  }

  @Override
  public INDArray average(INDArray target, INDArray[] arrays) {
    return average(target, Arrays.asList(arrays));
  }

  /** The mean replaces each of the arrays too. The target may be null. */
  @Override
  public INDArray average(INDArray target, Collection<INDArray> arrays) {
    try (Call call = NamedOp.of("Nd4j.average").call()) {
      arrays.forEach(array -> call.input(array).output(array));
      (target == null ? call : call.output(target)).run();
    }
    return target;
  }

  @Override
  public INDArray sort(INDArray array, boolean descending) {
    return sort(array, descending, new int[0]);
  }

  @Override
  public INDArray sort(INDArray array, boolean descending, int... dimensions) {
    boolean whole =
        dimensions.length == 0 || dimensions[0] == Integer.MAX_VALUE || array.rank() == 0;
    // As in ND4J, a whole array ends up sorted by linear index, which follows its order.
    boolean columnMajor = whole && array.rank() > 1 && array.ordering() == 'f';
    try (Call call = NamedOp.of("Nd4j.sort").call()) {
      call.output(columnMajor ? array.transpose() : array)
          .integers(whole ? allAxes(array) : dimensions)
          .flag(descending)
          .run();
    }
    return array;
  }

  private static int[] allAxes(INDArray array) {
    return IntStream.range(0, array.rank()).toArray();
  }

  /** This release of ND4J has no sparse arrays. */
  @Override
  public INDArray sortCooIndices(INDArray array) {
    throw Unsupported.operation("sortCooIndices");
  }

  /** Replaces the array's buffer. */
  @Override
  public INDArray convertDataEx(DataTypeEx from, INDArray source, DataTypeEx to) {
    RustArray array = RustArray.of(source, "convertDataEx", "the array");
    if (!array.isCompressed() && array.isView()) {
      throw new UnsupportedOperationException("convertDataEx: a view must be duplicated first");
    }
    DataBuffer buffer = convertDataEx(from, array.data(), to);
    array.setData(buffer);
    array.markAsCompressed(buffer instanceof CompressedDataBuffer);
    if (!array.isCompressed()) {
      Layout old = array.layout();
      array.setLayout(Layout.of(buffer.dataType(), old.shape, old.strides, old.order));
    }
    return array;
  }

  @Override
  public DataBuffer convertDataEx(DataTypeEx from, DataBuffer source, DataTypeEx to) {
    return Conversions.converted(from, source, to);
  }

  @Override
  public void convertDataEx(DataTypeEx from, DataBuffer source, DataTypeEx to, DataBuffer target) {
    Conversions.convert(
        from, Conversions.bytesOf(source), to, Conversions.bytesOf(target), target.length());
  }

  @Override
  public void convertDataEx(DataTypeEx from, Pointer source, DataTypeEx to, DataBuffer target) {
    Conversions.convert(
        from, Conversions.bytesOf(source), to, Conversions.bytesOf(target), target.length());
  }

  @Override
  public void convertDataEx(
      DataTypeEx from, Pointer source, DataTypeEx to, Pointer target, long length) {
    Conversions.convert(from, Conversions.bytesOf(source), to, Conversions.bytesOf(target), length);
  }
}
