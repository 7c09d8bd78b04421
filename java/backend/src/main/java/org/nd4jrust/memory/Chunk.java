package org.nd4jrust.memory;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.nio.ByteBuffer;
import org.nd4jrust.jni.NativeMemory;

/** One allocation from the system, which serves many blocks in turn. Guarded by the allocator. */
final class Chunk {
  final long handle;
  final long address;
  final long bytes;

  /** Whether it counts towards the bytes in use. */
  boolean counted;

  /** Whether a {@link Slab} shares it out. */
  boolean slab;

  /** Its blocks' direct buffers, kept because making one costs more than allocating a block. */
  volatile ByteBuffer[] windows;

  /** Whether it is to be freed, not pooled, once its block is unreachable. */
  boolean retired;

  /**
   * While pooled after {@code close()}: its block, which stale views may still reach. The next user
   * gets that same block, so the memory is never unmapped under them.
   */
  Block parked;

  /** When it entered the pool, roughly, by {@link System#nanoTime()}. */
  long idleSince;

  /** Held here because a reference that is itself unreachable is never enqueued. */
  Watch watch;

  Chunk(long handle, long bytes) {
    this.handle = handle;
    this.address = NativeMemory.address(handle);
    this.bytes = bytes;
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
