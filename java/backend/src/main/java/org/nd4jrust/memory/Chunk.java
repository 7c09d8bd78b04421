package org.nd4jrust.memory;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;

/** A stretch of a mapping, in use or free. Chunks tile their mapping. Guarded by the allocator. */
final class Chunk {
  final Mapping mapping;
  final long address;
  long bytes;

  /** The neighbours in the mapping. */
  Chunk below;

  Chunk above;

  /** The pool that it is in, or null while it is in use. */
  Pool pool;

  /** The neighbours in the pool's list for its size. */
  Chunk newer;

  Chunk older;

  /** Roughly when it entered the pool, by {@link System#nanoTime()}. */
  long idleSince;

  /** Whether small buffers share it. */
  boolean slab;

  /** Held here because a reference that is itself unreachable is never enqueued. */
  Watch watch;

  Chunk(Mapping mapping, long address, long bytes) {
    this.mapping = mapping;
    this.address = address;
    this.bytes = bytes;
  }

  long end() {
    return address + bytes;
  }

  /** Keeps the first {@code size} bytes, and returns the rest. */
  Chunk split(long size) {
    Chunk rest = new Chunk(mapping, address + size, bytes - size);
    rest.below = this;
    rest.link(above);
    above = rest;
    bytes = size;
    return rest;
  }

  /** Takes over the chunk above. */
  void absorbAbove() {
    bytes += above.bytes;
    link(above.above);
  }

  private void link(Chunk next) {
    above = next;
    if (next != null) {
      next.below = this;
    }
  }

  /** Reports that a chunk's block has become unreachable. */
  static final class Watch extends PhantomReference<Block> {
    final Chunk chunk;

    Watch(Block block, Chunk chunk, ReferenceQueue<Block> queue) {
      super(block, queue);
      this.chunk = chunk;
    }
  }
}
