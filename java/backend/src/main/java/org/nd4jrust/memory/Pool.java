package org.nd4jrust.memory;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.TreeMap;

/** Idle chunks by size. Reusing pages is several times faster than faulting in new ones. */
final class Pool {
  private final TreeMap<Long, ArrayDeque<Chunk>> bySize = new TreeMap<>();
  private long bytes;

  /** Rounds up to one of eight sizes per doubling, so that near sizes share chunks. */
  static long sizeFor(long bytes) {
    long grain = Math.max(64, Long.highestOneBit(bytes) >>> 3);
    return Math.max(grain, bytes + grain - 1 & -grain);
  }

  long bytes() {
    return bytes;
  }

  void add(Chunk chunk) {
    chunk.idleSince = System.nanoTime();
    bySize.computeIfAbsent(chunk.bytes, size -> new ArrayDeque<>()).addLast(chunk);
    bytes += chunk.bytes;
  }

  /** The newest chunk of this size, which is the likeliest to be cached, or null. */
  Chunk take(long size) {
    ArrayDeque<Chunk> chunks = bySize.get(size);
    return removed(chunks == null ? null : chunks.pollLast());
  }

  /** The chunk that has been idle for longest, if that is since before {@code deadline}. */
  Chunk takeOldest(long deadline) {
    ArrayDeque<Chunk> oldest = null;
    for (Map.Entry<Long, ArrayDeque<Chunk>> entry : bySize.entrySet()) {
      Chunk first = entry.getValue().peekFirst();
      if (first != null && first.idleSince - deadline <= 0) {
        oldest = entry.getValue();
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
