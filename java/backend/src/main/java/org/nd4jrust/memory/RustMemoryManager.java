package org.nd4jrust.memory;

import java.util.Map;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.BasicMemoryManager;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.enums.MemoryKind;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.compression.CompressedDataBuffer;
import org.nd4j.linalg.compression.CompressionDescriptor;

/** ND4J's memory manager, over our allocator. */
public final class RustMemoryManager extends BasicMemoryManager {
  /** Spares a thread-local lookup. Read without a barrier: a thread sees its own write. */
  private boolean workspacesAreUsed;

  @Override
  public MemoryWorkspace getCurrentWorkspace() {
    return workspacesAreUsed ? super.getCurrentWorkspace() : null;
  }

  @Override
  public void setCurrentWorkspace(MemoryWorkspace workspace) {
    if (workspace != null && !workspacesAreUsed) {
      workspacesAreUsed = true;
    }
    super.setCurrentWorkspace(workspace);
  }

  /** Memory that lasts until it is released, or until the pointer is unreachable. */
  @Override
  public Pointer allocate(long bytes, MemoryKind kind, boolean initialize) {
    return new BlockPointer(bytes, initialize);
  }

  @Override
  public void release(Pointer pointer, MemoryKind kind) {
    if (!(pointer instanceof BlockPointer)) {
      throw new IllegalArgumentException("release: the pointer is not one that was allocated here");
    }
    ((BlockPointer) pointer).recycle();
  }

  @Override
  public void memcpy(DataBuffer target, DataBuffer source) {
    boolean compressing = target instanceof CompressedDataBuffer;
    if (compressing && source.dataType() == DataType.UTF8) {
      throw new IllegalArgumentException("the NOOP compressor cannot restore UTF8; use GZIP");
    }
    Span bytes = bytesOf(source, "the source");
    if (source instanceof CompressedDataBuffer && target instanceof SpanBuffer) {
      prepareToRestore((SpanBuffer) target, descriptorOf(source), bytes.length);
    }
    bytesOf(target, "the target").copy(bytes);
    if (compressing && descriptorOf(target).getCompressedLength() == 0) {
      // The NOOP compressor leaves this unset, so that copies and files would hold nothing.
      descriptorOf(target).setCompressedLength(bytes.length);
    }
  }

  /** The NOOP compressor restores into a buffer of the default type, whatever it was given. */
  private static void prepareToRestore(
      SpanBuffer target, CompressionDescriptor source, long bytes) {
    DataType type = source.getOriginalDataType();
    if (type == null) {
      type = source.getOriginalElementSize() == Double.BYTES ? DataType.DOUBLE : DataType.FLOAT;
    }
    long length = source.getNumberOfElements();
    if (bytes != Span.bytesFor(type, length)) {
      throw new IllegalArgumentException(
          String.format(
              "memcpy: the compressed source has %d bytes for %d elements of %s",
              bytes, length, type));
    }
    if (target.dataType() != type || target.length() < length) {
      target.remake(type, length);
    }
  }

  private static CompressionDescriptor descriptorOf(DataBuffer buffer) {
    return ((CompressedDataBuffer) buffer).getCompressionDescriptor();
  }

  private static Span bytesOf(DataBuffer buffer, String argument) {
    if (buffer instanceof CompressedDataBuffer) {
      // The descriptor may come from a file, so only the pointer is believed.
      Pointer pointer = buffer.addressPointer();
      long bytes = pointer.capacity() * pointer.sizeof();
      return Span.foreign(pointer.address(), DataType.UINT8, bytes, pointer);
    }
    return SpanBuffer.spanOf(buffer, "memcpy", argument).asBytes();
  }

  @Override
  public void memset(INDArray array) {
    array.assign(0);
  }

  /** The allocator asks for collections when they are needed. */
  @Override
  public boolean isPeriodicGcActive() {
    return false;
  }

  @Override
  public Map<Integer, Long> getBandwidthUse() {
    return Map.of();
  }

  @Override
  public long allocatedMemory(Integer device) {
    return Allocator.get().bytesInUse();
  }
}
