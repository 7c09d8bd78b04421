package org.nd4jrust.memory;

import org.nd4j.linalg.api.buffer.DataType;

/**
 * Carves tiny, zeroed spans out of shared blocks, since tracking each alone would cost more than
 * any operation on it. A block is reclaimed once all its spans are unreachable. Not thread-safe.
 */
public final class Slab {
  /** The largest buffer that counts as tiny. */
  static final int TINY_BYTES = 256;

  static final int CACHE_LINE = 64;

  private static final int FRUGAL_BLOCK_BYTES = 1 << 10;
  private static final int FIRST_BLOCK_BYTES = 4 << 10;

  private final long largestBlock;
  private final boolean isHostOnly;
  private Block block;
  private long next;
  private long end;

  /** For spans that may last, and so should pin little. Native code may read them at any time. */
  public Slab() {
    largestBlock = FIRST_BLOCK_BYTES;
    isHostOnly = true;
  }

  /** Blocks double up to this size: each one lengthens the next young collection. */
  Slab(long largestBlock) {
    this.largestBlock = largestBlock;
    isHostOnly = false;
  }

  /** A zeroed span of less than 1 KB. */
  public Span carve(DataType type, long length) {
    return carve(type, length, Span.bytesFor(type, length));
  }

  Span carve(DataType type, long length, long bytes) {
    // No span straddles more cache lines than it must, and an empty one still has an element's
    // room.
    long room = Math.max(Long.BYTES, bytes);
    long alignment = Math.min(CACHE_LINE, Long.highestOneBit(2 * room - 1));
    long start = next + alignment - 1 & -alignment;
    if (start + room > end) {
      start = refill();
    }
    next = start + room;
    return new Span(block, start, length, type, null);
  }

  private long refill() {
    Allocator allocator = Allocator.get();
    long grown = block == null ? FIRST_BLOCK_BYTES : Math.min(largestBlock, 2 * block.bytes);
    long bytes = allocator.isFrugal() ? FRUGAL_BLOCK_BYTES : grown;
    block = allocator.allocateSlab(bytes, !isHostOnly);
    if (isHostOnly) {
      Residence.release(block.address);
      Span.bytesOf(block, block.address, bytes).fill(0L);
    }
    end = block.address + block.bytes;
    return block.address;
  }
}
