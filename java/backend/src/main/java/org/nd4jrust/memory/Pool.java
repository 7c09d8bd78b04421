package org.nd4jrust.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Idle chunks by size. Reusing pages is several times faster than faulting in new ones. */
final class Pool {
  private static final int STEP_BITS = 3;

  private final List<ArrayDeque<Chunk>> bySize = new ArrayList<>();
  private long bytes;

  /** Rounds up to one of eight sizes per doubling, so that near sizes share chunks. */
  static long sizeFor(long bytes) {
    long grain = Math.max(64, Long.highestOneBit(bytes) >>> STEP_BITS);
    return Math.max(grain, bytes + grain - 1 & -grain);
  }

  private ArrayDeque<Chunk> chunksOf(long size) {
    int shift = Long.SIZE - 1 - Long.numberOfLeadingZeros(size) - STEP_BITS;
    int index = (shift << STEP_BITS) + (int) (size >>> shift);
    while (bySize.size() <= index) {
      bySize.add(new ArrayDeque<>(1));
    }
    return bySize.get(index);
  }

  long bytes() {
    return bytes;
  }

  void add(Chunk chunk, long now) {
    chunk.idleSince = now;
    chunksOf(chunk.bytes).addLast(chunk);
    bytes += chunk.bytes;
  }

  /** The newest chunk of this size, which is the likeliest to be cached, or null. */
  Chunk take(long size) {
    return removed(chunksOf(size).pollLast());
  }

  /** The chunk that has been idle for longest, if that is since before {@code deadline}. */
  Chunk takeOldest(long deadline) {
    ArrayDeque<Chunk> oldest = null;
    for (ArrayDeque<Chunk> chunks : bySize) {
      Chunk first = chunks.peekFirst();
      if (first != null && first.idleSince - deadline <= 0) {
        oldest = chunks;
        deadline = first.idleSince;
      }
    }
    return removed(oldest == null ? null : oldest.pollFirst());
  }

  private Chunk removed(Chunk chunk) {
    bytes -= chunk == null ? 0 : chunk.bytes;
    return chunk;
  }
}
