package org.nd4jrust.array;

import java.io.File;
import java.util.Collection;
import java.util.Map;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.ops.Unsupported;

/** The factory's NumPy files, and arrays of strings. */
abstract class FileFactory extends MovementFactory {
  FileFactory(DataType type, char order) {
    super(type, order);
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
