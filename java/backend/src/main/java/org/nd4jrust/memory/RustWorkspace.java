package org.nd4jrust.memory;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.Deallocator;
import org.nd4j.linalg.api.memory.abstracts.Nd4jWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.LocationPolicy;
import org.nd4j.linalg.api.memory.enums.MemoryKind;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;
import org.nd4j.linalg.api.memory.pointers.PointersPair;
import org.nd4j.linalg.exception.ND4JIllegalStateException;

/**
 * A workspace whose buffers keep its memory mapped, and know when their scope has ended.
 *
 * <p>A circular workspace lends buffers beyond their scope, often to other threads. Its lease
 * therefore lasts until it is destroyed, and its memory is left to the collector, never recycled.
 */
final class RustWorkspace extends Nd4jWorkspace {
  /** Made on first use, because the superclass's constructor already calls our methods. */
  private Lease lease;

  RustWorkspace(WorkspaceConfiguration configuration, String id) {
    super(configuration, id);
  }

  /** The lease of one scope. Programs match its exception and ND4J's two terms in the message. */
  private final class Scope extends Lease {
    @Override
    RuntimeException refusal(String subject) {
      return new ND4JIllegalStateException(
          String.format(
              "%s uses %s workspace pointer from workspace [%s]: the scope in which it was"
                  + " allocated has ended. Call detach() or leverage() on it before that.",
              subject, isScopeActive() ? "outdated" : "leaked", id));
    }
  }

  Span allocate(DataType type, long length, boolean zeroed) {
    // ND4J's allocator would answer a request for nothing with a pointer into no memory.
    long bytes = Span.bytesFor(type, Math.max(1, length));
    // A GPU writes zeros when they are needed, but knows nothing of a mapped file.
    boolean lazily = Residence.ON_GPU && !isMapped();
    PagedPointer pointer = take(bytes, MemoryKind.HOST, type, zeroed, lazily);
    if (lease == null) {
      lease = new Scope();
    }
    return new Span(blockOf(pointer), pointer.address(), length, type, lease);
  }

  @Override
  public PagedPointer alloc(long bytes, MemoryKind kind, DataType type, boolean initialize) {
    return take(bytes, kind, type, initialize, false);
  }

  private PagedPointer take(
      long bytes, MemoryKind kind, DataType type, boolean zeroed, boolean lazily) {
    // A circular workspace starts over until a request fits, and this one never would.
    long aligned = bytes + alignmentBase - 1 & -alignmentBase;
    if (bytes < 0
        || (isCircular()
            && initialBlockSize.get() == 0
            && currentSize.get() > 0
            && aligned > currentSize.get())) {
      throw new IllegalArgumentException(
          String.format("workspace %s of %d bytes cannot hold %d", id, currentSize.get(), bytes));
    }
    PagedPointer pointer = super.alloc(bytes, kind, type, false);
    Residence.renew(pointer.address(), bytes, zeroed && lazily);
    if (zeroed && !lazily) {
      Span.bytesOf(blockOf(pointer), pointer.address(), bytes).fill(0L);
    }
    return pointer;
  }

  /** A pointer into the main block has forgotten where it came from; a spilled one has not. */
  private Block blockOf(PagedPointer pointer) {
    PagedPointer whole =
        pointer.getOriginalPointer() == null ? workspace.getHostPointer() : pointer;
    return ((BlockPointer) whole.getOriginalPointer()).block();
  }

  private boolean isMapped() {
    return workspaceConfiguration.getPolicyLocation() == LocationPolicy.MMAP;
  }

  private boolean isCircular() {
    return workspaceType == Type.CIRCULAR;
  }

  private void endLease() {
    if (lease != null) {
      lease.ended = true;
      lease = null;
    }
  }

  private void release(PagedPointer pointer) {
    if (pointer != null && !isCircular()) {
      endLease();
      ((BlockPointer) pointer.getOriginalPointer()).recycle();
    }
  }

  @Override
  protected void init() {
    super.init();
    boolean mapped = isMapped();
    long bytes = mapped && currentSize.get() == 0 ? tempFile.length() : currentSize.get();
    if (bytes > 0) {
      release(workspace.getHostPointer());
      // Until the block exists, which it may never do, requests must spill.
      workspace.setHostPointer(null);
      currentSize.set(0);
      BlockPointer memory =
          mapped
              ? new BlockPointer(new Block(Mapping.of(tempFile, bytes)), bytes)
              : new BlockPointer(bytes, false);
      workspace.setHostPointer(new PagedPointer(memory));
      currentSize.set(bytes);
      isInit.set(true);
    }
  }

  @Override
  public void reset() {
    if (!isCircular()) {
      endLease();
    }
    super.reset();
  }

  @Override
  public synchronized void destroyWorkspace(boolean extended) {
    if (extended) {
      endLease();
      clearExternalAllocations();
    }
    clearPinnedAllocations(extended);
    release(workspace.getHostPointer());
    workspace.setHostPointer(null);
    currentSize.set(0);
    reset();
  }

  @Override
  protected void clearExternalAllocations() {
    externalAllocations.forEach(spill -> release(spill.getHostPointer()));
    externalAllocations.clear();
    externalCount.set(0);
    spilledAllocationsSize.set(0);
  }

  /** Forgets what a circular workspace pinned more than two steps ago, or all of it. */
  @Override
  protected void clearPinnedAllocations(boolean extended) {
    for (PointersPair oldest; (oldest = pinnedAllocations.peek()) != null; ) {
      if (!extended && stepsCount.get() - oldest.getAllocationCycle() <= 2) {
        return;
      }
      pinnedAllocations.remove();
      pinnedCount.decrementAndGet();
      pinnedAllocationsSize.addAndGet(-oldest.getRequiredMemory());
    }
  }

  @Override
  protected void resetWorkspace() {
    reset();
  }

  @Override
  public long getPrimaryOffset() {
    return getHostOffset();
  }

  @Override
  public String getUniqueId() {
    return guid;
  }

  /** Blocks are reclaimed by reachability, so ND4J's deallocator service has nothing to do. */
  @Override
  public Deallocator deallocator() {
    return () -> {};
  }

  @Override
  public int targetDevice() {
    return 0;
  }
}
