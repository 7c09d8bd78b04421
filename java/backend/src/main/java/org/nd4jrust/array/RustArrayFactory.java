package org.nd4jrust.array;

import java.io.File;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.blas.Lapack;
import org.nd4j.linalg.api.blas.Level2;
import org.nd4j.linalg.api.blas.Level3;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.DataTypeEx;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.Nd4jRustBlas;
import org.nd4jrust.blas.RustBlasInfo;
import org.nd4jrust.ops.Unsupported;

/** ND4J's array factory: the BLAS levels, and the data movement that is not a named op. */
public final class RustArrayFactory extends CreationFactory {
  /** ND4J calls this by reflection. */
  public RustArrayFactory(DataType type, char order) {
    super(type, order);
  }

  @Override
  public void createBlas() {
    blas = new RustBlasInfo();
  }

  @Override
  public void createLevel1() {
    level1 = new Nd4jRustBlas();
  }

  @Override
  public void createLevel2() {
    level2 = Unsupported.all(Level2.class);
  }

  @Override
  public void createLevel3() {
    level3 = Unsupported.all(Level3.class);
  }

  @Override
  public void createLapack() {
    lapack = Unsupported.all(Lapack.class);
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

  @Override
  public Pointer convertToNumpy(INDArray array) {
    throw Unsupported.operation("convertToNumpy");
  }

  @Override
  public INDArray createFromNpyFile(File file) {
    throw Unsupported.operation("createFromNpyFile");
  }

  @Override
  public INDArray createFromNpyPointer(Pointer pointer) {
    throw Unsupported.operation("createFromNpyPointer");
  }

  @Override
  public INDArray createFromNpyHeaderPointer(Pointer pointer) {
    throw Unsupported.operation("createFromNpyHeaderPointer");
  }

  @Override
  public Map<String, INDArray> createFromNpzFile(File file) {
    throw Unsupported.operation("createFromNpzFile");
  }

  @Override
  public INDArray create(Collection<String> strings, long[] shape, char order) {
    throw Unsupported.operation("create of UTF8 arrays");
  }
}
