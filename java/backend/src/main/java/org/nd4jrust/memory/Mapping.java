package org.nd4jrust.memory;

import java.io.File;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.nd4jrust.jni.NativeMemory;

/** A range of addresses that stays valid for as long as this object is reachable. */
final class Mapping {
  private static final int WINDOW_BITS = 30;
  private static final long WINDOW_BYTES = 1L << WINDOW_BITS;

  final long address;
  final long bytes;

  /** Our handle, as a {@code Long}, or whatever keeps foreign memory alive. */
  private final Object source;

  /** Java reads elements through direct buffers, each of which reaches only so far. */
  private volatile ByteBuffer[] windows;

  /** Memory that {@code source} keeps alive. */
  Mapping(long address, long bytes, Object source) {
    this.address = address;
    this.bytes = bytes;
    this.source = source;
  }

  /** Zeroed pages that cost nothing until they are touched, or null if there are none to be had. */
  static Mapping anonymous(long bytes) {
    long handle = NativeMemory.allocate(bytes);
    return handle == 0 ? null : owning(handle, bytes);
  }

  /** The start of a file. It counts against no limit, since the system can always page it out. */
  static Mapping of(File file, long bytes) {
    return owning(NativeMemory.map(file.getAbsolutePath(), bytes), bytes);
  }

  private static Mapping owning(long handle, long bytes) {
    Mapping mapping = new Mapping(NativeMemory.address(handle), bytes, handle);
    Holds.after(mapping, () -> NativeMemory.free(handle));
    return mapping;
  }

  /** Gives anonymous pages back to the system, after which they read as zero. Says if it could. */
  boolean discard(long start, long count) {
    boolean discarded = NativeMemory.discard((Long) source, start - address, count);
    Reference.reachabilityFence(this);
    return discarded;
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
    ByteBuffer[] opened = new ByteBuffer[(int) (bytes + WINDOW_BYTES - 1 >>> WINDOW_BITS)];
    for (int i = 0; i < opened.length; i++) {
      long start = i * WINDOW_BYTES;
      int size = (int) Math.min(WINDOW_BYTES, bytes - start);
      opened[i] = NativeMemory.window(address + start, size).order(ByteOrder.nativeOrder());
    }
    windows = opened;
    return opened;
  }
}
