package org.nd4jrust.array;

import java.io.File;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.buffer.TextBuffer;
import org.nd4jrust.io.NpyReader;
import org.nd4jrust.io.NpyWriter;

/** The factory's NumPy files, and arrays of strings. */
abstract class FileFactory extends MovementFactory {
  FileFactory(DataType type, char order) {
    super(type, order);
  }

  @Override
  public Pointer convertToNumpy(INDArray array) {
    return NpyWriter.encode(array);
  }

  @Override
  public INDArray createFromNpyFile(File file) {
    return NpyReader.read(file);
  }

  @Override
  public INDArray createFromNpyPointer(Pointer pointer) {
    return NpyReader.read(pointer);
  }

  @Override
  public INDArray createFromNpyHeaderPointer(Pointer pointer) {
    return NpyReader.read(pointer);
  }

  @Override
  public Map<String, INDArray> createFromNpzFile(File file) throws IOException {
    return NpyReader.readArchive(file);
  }

  /** The strings are taken to lie in the given order, as numbers are. */
  @Override
  public INDArray create(Collection<String> strings, long[] shape, char order) {
    Layout layout = Layout.dense(DataType.UTF8, shape, order);
    if (layout.length != strings.size()) {
      throw new IllegalArgumentException(
          "create: " + strings.size() + " strings do not fill shape " + layout);
    }
    return new RustArray(TextBuffer.of(strings), layout);
  }
}
