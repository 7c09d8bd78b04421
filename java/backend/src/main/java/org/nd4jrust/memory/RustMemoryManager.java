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
      throw new IllegalArgumentException("release: the pointer did not come from allocate");
    }
    ((BlockPointer) pointer).recycle();
  }

  @Override
  public void memcpy(DataBuffer target, DataBuffer source) {
    bytesOf(target, "the target").copy(bytesOf(source, "the source"));
  }

  private static Span bytesOf(DataBuffer buffer, String argument) {
    if (buffer instanceof CompressedDataBuffer) {
      long bytes = ((CompressedDataBuffer) buffer).getCompressionDescriptor().getCompressedLength();
      Pointer pointer = buffer.addressPointer();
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
