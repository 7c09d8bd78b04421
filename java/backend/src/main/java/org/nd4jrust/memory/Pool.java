package org.nd4jrust.memory;

import java.util.BitSet;

/**
 * Free chunks, in a list for each of eight sizes per doubling. Neighbours merge, so memory that
 * served one size can serve any other. Adding and taking cost the same however many there are.
 */
final class Pool {
  private static final int STEP_BITS = 3;

  private final Chunk[] newest = new Chunk[Long.SIZE << STEP_BITS];
  private final BitSet occupied = new BitSet(newest.length);
  private long bytes;

  private static int listOf(long size) {
    int shift = Long.SIZE - 1 - Long.numberOfLeadingZeros(size) - STEP_BITS;
    return (shift << STEP_BITS) + (int) (size >>> shift);
  }

  long bytes() {
    return bytes;
  }

  /** Adds a chunk, and returns the one that it is then part of. */
  Chunk add(Chunk chunk, long now) {
    if (chunk.above != null && chunk.above.pool == this) {
      remove(chunk.above);
      chunk.absorbAbove();
    }
    if (chunk.below != null && chunk.below.pool == this) {
      chunk = remove(chunk.below);
      chunk.absorbAbove();
    }
    int list = listOf(chunk.bytes);
    chunk.pool = this;
    chunk.idleSince = now;
    chunk.older = newest[list];
    if (chunk.older != null) {
      chunk.older.newer = chunk;
    }
    newest[list] = chunk;
    occupied.set(list);
    bytes += chunk.bytes;
    return chunk;
  }

  Chunk remove(Chunk chunk) {
    if (chunk.older != null) {
      chunk.older.newer = chunk.newer;
    }
    if (chunk.newer != null) {
      chunk.newer.older = chunk.older;
    } else {
      int list = listOf(chunk.bytes);
      newest[list] = chunk.older;
      occupied.set(list, chunk.older != null);
    }
    chunk.pool = null;
    chunk.newer = null;
    chunk.older = null;
    bytes -= chunk.bytes;
    return chunk;
  }

  /** Exactly this many bytes from the start of about the smallest chunk that has them, or null. */
  Chunk take(long size) {
    int list = listOf(size);
    if (newest[list] == null || newest[list].bytes < size) {
      list = occupied.nextSetBit(list + 1);
    }
    if (list < 0) {
      return null;
    }
    Chunk chunk = remove(newest[list]);
    if (chunk.bytes > size) {
      add(chunk.split(size), chunk.idleSince);
    }
    return chunk;
  }

  /** The first chunk in order of size, from this power of two up, or null. */
  Chunk firstFrom(long size) {
    return firstFromList(listOf(size));
  }

  /** The one that follows in that order, or null. */
  Chunk after(Chunk chunk) {
    return chunk.older != null ? chunk.older : firstFromList(listOf(chunk.bytes) + 1);
  }

  private Chunk firstFromList(int list) {
    int found = occupied.nextSetBit(list);
    return found < 0 ? null : newest[found];
  }
}
