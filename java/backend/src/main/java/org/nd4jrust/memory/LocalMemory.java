package org.nd4jrust.memory;

import org.nd4j.linalg.api.buffer.DataType;

/** One thread's way to memory. Only large buffers and new slabs take the allocator's lock. */
final class LocalMemory {
  /** The largest buffer that shares a block. Tracking a block costs as much as writing 16 KB. */
  private static final int SMALL_BYTES = 32 << 10;

  private static final int BLOCK_BYTES = 256 << 10;
  private static final int MOST_SPARES = 8;

  private static final ThreadLocal<LocalMemory> OF_THREAD =
      ThreadLocal.withInitial(LocalMemory::new);

  final Slab tiny = new Slab(BLOCK_BYTES);

  /** Pieces that this thread has closed, oldest first. They are probably still in its cache. */
  private final Span[] spares = new Span[MOST_SPARES];

  private int spareCount;
  private Block block;
  private long next;
  private long end;

  private LocalMemory() {}

  static LocalMemory get() {
    return OF_THREAD.get();
  }

  /** A span that is not tiny. */
  Span allocate(DataType type, long length, long bytes, boolean zeroed) {
    Span span = bytes <= SMALL_BYTES ? piece(type, length, inLines(bytes)) : null;
    if (span == null) {
      Block own = Allocator.get().allocate(bytes, zeroed);
      return new Span(own, own.address, length, type, null);
    }
    if (zeroed) {
      span.asBytes().fill(0L);
    }
    return span;
  }

  private static long inLines(long bytes) {
    return bytes + Slab.CACHE_LINE - 1 & -Slab.CACHE_LINE;
  }

  /** Part of a shared block, or null if the allocator wants no more of those. */
  private Span piece(DataType type, long length, long room) {
    for (int i = spareCount - 1; i >= 0; i--) {
      Span spare = spares[i];
      if (inLines(spare.bytes()) == room) {
        forget(i);
        return new Span(spare.block, spare.address, length, type, null);
      }
    }
    if (next + room > end) {
      if (Allocator.get().isFrugal()) {
        return null;
      }
      block = Allocator.get().allocateSlab(BLOCK_BYTES, false);
      next = block.address;
      end = next + block.bytes;
    }
    next += room;
    return new Span(block, next - room, length, type, null);
  }

  /** Takes back a closed span that owns its memory. A tiny one is not worth keeping. */
  static void recycle(Span span) {
    Chunk chunk = span.block.chunk;
    if (chunk != null && !chunk.slab) {
      Allocator.get().recycle(span.block);
    } else if (chunk != null && span.bytes() > Slab.TINY_BYTES) {
      get().keep(span);
    }
  }

  private void keep(Span piece) {
    if (spareCount == MOST_SPARES) {
      forget(0);
    }
    spares[spareCount++] = piece;
  }

  private void forget(int index) {
    System.arraycopy(spares, index + 1, spares, index, --spareCount - index);
    spares[spareCount] = null;
  }
}
