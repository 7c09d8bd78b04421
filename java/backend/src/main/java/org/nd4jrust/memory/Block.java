package org.nd4jrust.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.nd4jrust.jni.NativeMemory;

/** Native memory that stays mapped for as long as this object is reachable. */
final class Block {
  private static final int WINDOW_BITS = 30;
  private static final long WINDOW_BYTES = 1L << WINDOW_BITS;

  final long address;
  final long bytes;

  /** The allocator's {@link Chunk}, or whatever keeps foreign memory alive. */
  final Object source;

  /** Java reads elements through direct buffers, each of which reaches only so far. */
  private volatile ByteBuffer[] windows;

  Block(long address, long bytes, Object source) {
    this.address = address;
    this.bytes = bytes;
    this.source = source;
  }

  /** The buffer that holds an address, which is at {@link #indexOf} in it. */
  ByteBuffer windowOf(long target) {
    ByteBuffer[] known = windows;
    return (known != null ? known : openWindows())[(int) (target - address >>> WINDOW_BITS)];
  }

  int indexOf(long target) {
    return (int) (target - address & WINDOW_BYTES - 1);
  }

  private ByteBuffer[] openWindows() {
    Chunk chunk = source instanceof Chunk ? (Chunk) source : null;
    ByteBuffer[] opened = chunk != null && chunk.windows != null ? chunk.windows : newWindows();
    if (chunk != null) {
      chunk.windows = opened;
    }
    windows = opened;
    return opened;
  }

  private ByteBuffer[] newWindows() {
    ByteBuffer[] opened = new ByteBuffer[(int) (bytes + WINDOW_BYTES - 1 >>> WINDOW_BITS)];
    for (int i = 0; i < opened.length; i++) {
      long start = i * WINDOW_BYTES;
      int size = (int) Math.min(WINDOW_BYTES, bytes - start);
      opened[i] = NativeMemory.window(address + start, size).order(ByteOrder.nativeOrder());
    }
    return opened;
  }
}
