package org.nd4jrust.memory;

import org.nd4j.linalg.api.buffer.DataType;

/**
 * Carves tiny, zeroed spans out of shared blocks, since tracking each alone would cost more than
 * any operation on it. A block is reclaimed once all its spans are unreachable. Not thread-safe.
 */
public final class Slab {
  /** The largest buffer that is carved from a slab. */
  static final int TINY_BYTES = 256;

  private static final int BLOCK_BYTES = 16 << 10;
  private static final int CACHE_LINE = 64;

  private Block block;
  private long used = BLOCK_BYTES;

  /** A zeroed span of at most 16 KB. */
  public Span carve(DataType type, long length) {
    long bytes = Span.bytesFor(type, length);
    // No span straddles more cache lines than it must.
    long alignment = Math.min(CACHE_LINE, Long.highestOneBit(Math.max(1, 2 * bytes - 1)));
    long start = used + alignment - 1 & -alignment;
    if (start + bytes >= BLOCK_BYTES) {
      block = Allocator.get().allocate(BLOCK_BYTES, true);
      start = 0;
    }
    used = start + bytes;
    return new Span(block, block.address + start, length, type, new Lease(null));
  }
}
