package org.nd4jrust.array;

import java.util.Collection;
import java.util.List;
import java.util.Random;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.DataTypeEx;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.ops.Unsupported;

/** The factory's data movement: joining, gathering, shuffling, sorting and converting. */
abstract class MovementFactory extends CreationFactory {
  MovementFactory(DataType type, char order) {
    super(type, order);
  }

  @Override
  public INDArray concat(int dimension, INDArray... arrays) {
    throw Unsupported.operation("concat");
  }

  @Override
  public INDArray specialConcat(int dimension, INDArray... arrays) {
    throw Unsupported.operation("specialConcat");
  }

  @Override
  public INDArray toFlattened(char order, Collection<INDArray> arrays) {
    throw Unsupported.operation("toFlattened");
  }

  @Override
  public INDArray[] tear(INDArray array, int... dimensions) {
    throw Unsupported.operation("tear");
  }

  @Override
  public INDArray pullRows(INDArray source, int dimension, int[] indices, char order) {
    throw Unsupported.operation("pullRows");
  }

  @Override
  public INDArray pullRows(INDArray source, int dimension, long[] indices) {
    throw Unsupported.operation("pullRows");
  }

  @Override
  public INDArray pullRows(INDArray source, INDArray target, int dimension, int[] indices) {
    throw Unsupported.operation("pullRows");
  }

  @Override
  public void shuffle(INDArray array, Random random, int... dimensions) {
    throw Unsupported.operation("shuffle");
  }

  @Override
  public void shuffle(Collection<INDArray> arrays, Random random, int... dimensions) {
    throw Unsupported.operation("shuffle");
  }

  @Override
  public void shuffle(List<INDArray> arrays, Random random, List<int[]> dimensions) {
    throw Unsupported.operation("shuffle");
  }

  @Override
  public INDArray accumulate(INDArray target, INDArray... arrays) {
    throw Unsupported.operation("accumulate");
  }

  @Override
  public INDArray average(INDArray[] arrays) {
    throw Unsupported.operation("average");
  }

  @Override
  public INDArray average(Collection<INDArray> arrays) {
    throw Unsupported.operation("average");
  }

  @Override
  public INDArray average(INDArray target, INDArray[] arrays) {
    throw Unsupported.operation("average");
  }

  @Override
  public INDArray average(INDArray target, Collection<INDArray> arrays) {
    throw Unsupported.operation("average");
  }

  @Override
  public INDArray sort(INDArray array, boolean descending) {
    throw Unsupported.operation("sort");
  }

  @Override
  public INDArray sort(INDArray array, boolean descending, int... dimensions) {
    throw Unsupported.operation("sort");
  }

  @Override
  public INDArray sortCooIndices(INDArray array) {
    throw Unsupported.operation("sortCooIndices");
  }

  @Override
  public INDArray convertDataEx(DataTypeEx from, INDArray source, DataTypeEx to) {
    throw Unsupported.operation("convertDataEx");
  }

  @Override
  public DataBuffer convertDataEx(DataTypeEx from, DataBuffer source, DataTypeEx to) {
    throw Unsupported.operation("convertDataEx");
  }

  @Override
  public void convertDataEx(DataTypeEx from, DataBuffer source, DataTypeEx to, DataBuffer target) {
    throw Unsupported.operation("convertDataEx");
  }

  @Override
  public void convertDataEx(DataTypeEx from, Pointer source, DataTypeEx to, DataBuffer target) {
    throw Unsupported.operation("convertDataEx");
  }

  @Override
  public void convertDataEx(
      DataTypeEx from, Pointer source, DataTypeEx to, Pointer target, long length) {
    throw Unsupported.operation("convertDataEx");
  }
}
