package org.nd4jrust.memory;

import java.util.HashSet;
import java.util.Set;

/**
 * The allocator's address space. Free memory is either warm, still holding its pages and whatever
 * was written there, or cold: zero, and several times dearer to touch. Not thread-safe.
 */
final class Arena {
  static final long PAGE = 4096;
  static final long HUGE_PAGE = 2L << 20;

  private static final long MAPPING_BYTES = 128L << 20;

  private final Pool warm = new Pool();
  private final Pool cold = new Pool();

  /** The lowest chunk of each mapping, through which all the others stay reachable. */
  private final Set<Chunk> mappings = new HashSet<>();

  long warmBytes() {
    return warm.bytes();
  }

  /** A chunk of unspecified contents that needs no new pages, or null. */
  Chunk takeWarm(long size) {
    return warm.take(size);
  }

  /** A zeroed chunk, or null if the system refuses. */
  Chunk takeCold(long size) {
    Chunk chunk = cold.take(size);
    long exact = size + HUGE_PAGE - 1 & -HUGE_PAGE;
    return chunk == null && (exact < MAPPING_BYTES && map(MAPPING_BYTES) || map(exact))
        ? cold.take(size)
        : chunk;
  }

  private boolean map(long bytes) {
    Mapping mapping = Mapping.anonymous(bytes);
    if (mapping != null) {
      mappings.add(cold.add(new Chunk(mapping, mapping.address, bytes), 0));
    }
    return mapping != null;
  }

  void giveBack(Chunk chunk, long now) {
    Chunk merged = warm.add(chunk, now);
    closeHole(merged.above, now);
    closeHole(merged.below, now);
  }

  /**
   * Counts a cold neighbour as warm if it may not span a huge page. Linux would fill it anyway, and
   * as a hole it would send larger requests to new pages for ever.
   */
  private void closeHole(Chunk neighbour, long now) {
    if (neighbour != null && neighbour.pool == cold && neighbour.bytes < 2 * HUGE_PAGE) {
      warm.add(cold.remove(neighbour), now);
    }
  }

  /**
   * Returns whole huge pages to the system until only {@code bytes} are warm, sparing those that
   * came back after {@code deadline}. Small chunks go first, since they serve the fewest requests.
   */
  void trimHugePages(long bytes, long deadline) {
    release(warm.firstFrom(HUGE_PAGE), HUGE_PAGE, bytes, deadline);
  }

  /**
   * The same for any range. It is a last resort: the holes keep warm neighbours apart until one is
   * used again, and Linux slowly fills them to make huge pages.
   */
  void trim(long bytes, long deadline) {
    release(warm.firstFrom(Slab.CACHE_LINE), 1, bytes, deadline);
  }

  private void release(Chunk first, long grain, long bytes, long deadline) {
    for (Chunk next, chunk = first; chunk != null && warm.bytes() > bytes; chunk = next) {
      next = warm.after(chunk);
      if (chunk.idleSince - deadline <= 0) {
        release(chunk, grain);
      }
    }
  }

  /** Returns the part of a warm chunk that lies in wholly free, aligned units of this size. */
  private void release(Chunk chunk, long grain) {
    if (isAllThatIsWarm(chunk)) {
      chunk.mapping.discard(chunk.address, chunk.bytes);
      // It is unmapped once the views of closed arrays have gone too.
      mappings.remove(cold.remove(cold.add(warm.remove(chunk), 0)));
      return;
    }
    long start = Math.max(chunk.address, coldOr(chunk, chunk.below).address + grain - 1 & -grain);
    long end = Math.min(chunk.end(), coldOr(chunk, chunk.above).end() & -grain);
    if (start < end && chunk.mapping.discard(start, end - start)) {
      Chunk freed = warm.remove(chunk);
      if (end < chunk.end()) {
        warm.add(chunk.split(end - chunk.address), chunk.idleSince);
      }
      if (start > chunk.address) {
        freed = chunk.split(start - chunk.address);
        warm.add(chunk, chunk.idleSince);
      }
      cold.add(freed, 0);
    }
  }

  private Chunk coldOr(Chunk chunk, Chunk neighbour) {
    return neighbour != null && neighbour.pool == cold ? neighbour : chunk;
  }

  /** Whether the rest of its mapping is cold. */
  private boolean isAllThatIsWarm(Chunk chunk) {
    return (chunk.below == null || chunk.below.pool == cold && chunk.below.below == null)
        && (chunk.above == null || chunk.above.pool == cold && chunk.above.above == null);
  }
}
