package org.nd4jrust.ops.movement;

import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.DataTypeEx;
import org.nd4j.linalg.compression.CompressedDataBuffer;
import org.nd4j.linalg.compression.CompressionDescriptor;
import org.nd4j.linalg.compression.CompressionType;
import org.nd4j.linalg.compression.CompressionUtils;
import org.nd4jrust.buffer.RustBuffer;
import org.nd4jrust.memory.Pointers;
import org.nd4jrust.memory.Span;
import org.nd4jrust.memory.SpanBuffer;
import org.nd4jrust.ops.Unsupported;

/** The work of {@code convertDataEx}, which takes memory to hold whatever type it is told. */
public final class Conversions {
  private static final String NAME = "convertDataEx";

  private Conversions() {}

  /** A new buffer. To ND4J it is compressed, unless it holds FLOAT or DOUBLE. */
  public static DataBuffer converted(DataTypeEx from, DataBuffer source, DataTypeEx to) {
    Span target = Span.allocate(typeOf(to), source.length(), false, null);
    convert(from, bytesOf(source), to, target.asBytes(), source.length());
    if (CompressionUtils.goingToDecompress(from, to)) {
      return RustBuffer.over(target);
    }
    CompressionDescriptor descriptor = new CompressionDescriptor(source, to.name());
    descriptor.setCompressionType(CompressionType.LOSSY);
    descriptor.setCompressedLength(target.bytes());
    return new CompressedDataBuffer(Pointers.pointer(target.asBytes()), descriptor);
  }

  /** Converts the first {@code length} elements of one stretch of bytes into another. */
  public static void convert(
      DataTypeEx from, Span source, DataTypeEx to, Span target, long length) {
    elements(target, to, length).copy(elements(source, from, length));
  }

  /** The memory of a buffer, compressed or not. */
  public static Span bytesOf(DataBuffer buffer) {
    return buffer instanceof CompressedDataBuffer
        ? bytesOf(buffer.addressPointer())
        : SpanBuffer.spanOf(buffer, NAME, "a buffer").asBytes();
  }

  /** The memory at a pointer. */
  public static Span bytesOf(Pointer pointer) {
    return Pointers.bytesAt(pointer, NAME + ": a pointer");
  }

  private static Span elements(Span bytes, DataTypeEx kind, long length) {
    DataType type = typeOf(kind);
    if (length < 0 || length > bytes.length / type.width()) {
      throw new IllegalArgumentException(
          String.format("%s: %d bytes do not hold %d of %s", NAME, bytes.length, length, kind));
    }
    return bytes.slice(0, length * type.width()).as(type);
  }

  private static DataType typeOf(DataTypeEx kind) {
    switch (kind) {
      case INT8:
        return DataType.INT8;
      case UINT8:
        return DataType.UINT8;
      case INT16:
        return DataType.INT16;
      case UINT16:
        return DataType.UINT16;
      case FLOAT16:
        return DataType.FLOAT16;
      case FLOAT:
        return DataType.FLOAT;
      case DOUBLE:
        return DataType.DOUBLE;
      default:
        throw Unsupported.operation(NAME + " for " + kind);
    }
  }
}
