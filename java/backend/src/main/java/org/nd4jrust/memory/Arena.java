package org.nd4jrust.memory;

import java.util.HashSet;
import java.util.Set;

/**
 * The allocator's address space. Free memory is either warm, still holding its pages and whatever
 * was written there, or cold: zero, and several times dearer to touch. Not thread-safe.
 */
final class Arena {
  private static final long MAPPING_BYTES = 128L << 20;
  private static final long HUGE_PAGE = 2L << 20;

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
    warm.add(chunk, now);
  }

  /**
   * Returns pages to the system until only {@code bytes} are warm, sparing those that came back
   * after {@code deadline}. Small chunks go first, since they can serve the fewest requests.
   */
  void trim(long bytes, long deadline) {
    for (Chunk next, chunk = warm.first(); chunk != null && warm.bytes() > bytes; chunk = next) {
      next = warm.after(chunk);
      boolean whole = isAllThatIsWarm(chunk);
      if (chunk.idleSince - deadline <= 0
          && (chunk.mapping.discard(chunk.address, chunk.bytes) || whole)) {
        Chunk merged = cold.add(warm.remove(chunk), 0);
        if (whole) {
          // It is unmapped once the views of closed arrays have gone too.
          mappings.remove(cold.remove(merged));
        }
      }
    }
  }

  /** Whether the rest of its mapping is cold. */
  private boolean isAllThatIsWarm(Chunk chunk) {
    return (chunk.below == null || chunk.below.pool == cold && chunk.below.below == null)
        && (chunk.above == null || chunk.above.pool == cold && chunk.above.above == null);
  }
}
