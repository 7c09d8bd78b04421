package org.nd4jrust.buffer;

import java.nio.ByteBuffer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.indexer.Indexer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4jrust.memory.Span;

/** Makes buffers: new, as views, or over memory that the caller supplies. */
public final class RustBufferFactory extends TypedBufferFactory {
  @Override
  public DataBuffer create(DataType type, long length, boolean initialize) {
    return create(type, length, initialize, null);
  }

  @Override
  public DataBuffer create(
      DataType type, long length, boolean initialize, MemoryWorkspace workspace) {
    // Reading enlarges a buffer as the data arrives.
    long granted = Wire.isOnlyClaimed(length) ? 0 : length;
    return RustBuffer.allocate(type, granted, initialize, workspace);
  }

  @Override
  public DataBuffer createSame(DataBuffer like, boolean initialize) {
    return createSame(like, initialize, null);
  }

  @Override
  public DataBuffer createSame(DataBuffer like, boolean initialize, MemoryWorkspace workspace) {
    long length = like instanceof TextBuffer ? ((TextBuffer) like).count() : like.length();
    return create(like.dataType(), length, initialize, workspace);
  }

  @Override
  public DataBuffer create(DataBuffer buffer, long offset, long length) {
    if (!(buffer instanceof RustBuffer)) {
      throw new IllegalArgumentException(
          "cannot make a view of a " + buffer.dataType() + " buffer");
    }
    return ((RustBuffer) buffer).view(offset, length);
  }

  /** Copies bytes from the position on, taking them in native order as other backends do. */
  @Override
  public DataBuffer create(ByteBuffer bytes, DataType type, long length, long offset) {
    if (type == DataType.UTF8) {
      return TextBuffer.parse(
          bytes.duplicate().position(Math.toIntExact(bytes.position() + offset)), length);
    }
    long held = bytes.remaining() / type.width();
    if (offset < 0 || length > held - offset) {
      throw new IllegalArgumentException(
          String.format("%d elements at offset %d leave a ByteBuffer of %d", length, offset, held));
    }
    RustBuffer buffer = RustBuffer.allocate(type, length, false, null);
    int start = bytes.position() + (int) offset * type.width();
    buffer
        .asNio()
        .put(bytes.duplicate().position(start).limit(start + (int) length * type.width()));
    return buffer;
  }

  @Override
  public DataBuffer create(Pointer pointer, DataType type, long length, Indexer indexer) {
    if (type == DataType.UTF8) {
      throw new IllegalArgumentException(
          "a pointer cannot be wrapped as UTF8; use createUtf8Buffer");
    }
    long address = pointer == null ? 0 : pointer.address() + pointer.position() * type.width();
    return new RustBuffer(Span.shared(address, type, length, pointer));
  }

  @Override
  public DataBuffer create(
      Pointer pointer, Pointer device, DataType type, long length, Indexer indexer) {
    return create(pointer, type, length, indexer);
  }

  @Override
  public DataBuffer create(DoublePointer pointer, long length) {
    return create(pointer, DataType.DOUBLE, length, null);
  }

  @Override
  public DataBuffer create(FloatPointer pointer, long length) {
    return create(pointer, DataType.FLOAT, length, null);
  }

  @Override
  public DataBuffer create(IntPointer pointer, long length) {
    return create(pointer, DataType.INT32, length, null);
  }

  @Override
  public DataBuffer createUtf8Buffer(byte[] data, long strings) {
    return TextBuffer.parse(ByteBuffer.wrap(data), strings);
  }

  @Override
  public DataBuffer.AllocationMode allocationMode() {
    return DataBuffer.AllocationMode.MIXED_DATA_TYPES;
  }

  /** There is only one way to allocate. */
  @Override
  public void setAllocationMode(DataBuffer.AllocationMode mode) {}

  @Override
  public Class<? extends DataBuffer> intBufferClass() {
    return RustBuffer.class;
  }

  @Override
  public Class<? extends DataBuffer> longBufferClass() {
    return RustBuffer.class;
  }

  @Override
  public Class<? extends DataBuffer> halfBufferClass() {
    return RustBuffer.class;
  }

  @Override
  public Class<? extends DataBuffer> floatBufferClass() {
    return RustBuffer.class;
  }

  @Override
  public Class<? extends DataBuffer> doubleBufferClass() {
    return RustBuffer.class;
  }
}
