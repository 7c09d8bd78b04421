package org.nd4jrust.io;

import java.util.stream.LongStream;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.buffer.RustBuffer;
import org.nd4jrust.memory.Pointers;
import org.nd4jrust.memory.Span;

/** Writes npy files. They are always row-major, since other ND4J backends read no other order. */
public final class NpyWriter {
  private NpyWriter() {}

  /** A whole npy file in memory. BFLOAT16, which NumPy lacks, is widened to FLOAT. */
  public static Pointer encode(INDArray source) {
    INDArray array = source.isCompressed() ? Nd4j.getCompressor().decompress(source) : source;
    // NumPy's arrays of rank 0 always have an element.
    long[] shape = array.isEmpty() && array.rank() == 0 ? new long[1] : array.shape();
    return Pointers.pointer(array.isS() ? strings(array.dup('c'), shape) : numbers(array, shape));
  }

  private static Span numbers(INDArray array, long[] shape) {
    DataType type = array.dataType() == DataType.BFLOAT16 ? DataType.FLOAT : array.dataType();
    NpyHeader header = NpyHeader.ofNumbers(type, shape);
    Span file = start(header, false);
    if (!array.isEmpty()) {
      RustBuffer elements = RustBuffer.over(elements(file, header).as(type));
      Nd4j.create(elements, shape, Nd4j.getStrides(shape, 'c'), 0, 'c').assign(array);
    }
    return file;
  }

  private static Span strings(INDArray array, long[] shape) {
    long longest =
        LongStream.range(0, array.length())
            .map(i -> array.getString(i).codePoints().count())
            .max()
            .orElse(0);
    NpyHeader header = NpyHeader.ofStrings((int) longest, shape);
    Span file = start(header, true);
    Span codePoints = elements(file, header).as(DataType.INT32);
    long width = header.itemBytes() / Integer.BYTES;
    for (long i = 0; i < array.length(); i++) {
      codePoints.slice(i * width, width).copyFromArray(array.getString(i).codePoints().toArray());
    }
    return file;
  }

  /** Memory for the file, with the header in place. */
  private static Span start(NpyHeader header, boolean zeroed) {
    byte[] bytes = header.encode();
    Span file = Span.allocate(DataType.UINT8, bytes.length + header.dataBytes(), zeroed, null);
    file.copyFromArray(bytes);
    return file;
  }

  private static Span elements(Span file, NpyHeader header) {
    return file.slice(file.length - header.dataBytes(), header.dataBytes());
  }
}
