package org.nd4jrust.jni;

import java.nio.ByteBuffer;

/** Memory from the system. */
public final class NativeMemory {
  static {
    NativeRuntime.load();
  }

  private NativeMemory() {}

  /** The handle of zeroed pages, or 0 if there is none to be had. */
  public static native long allocate(long bytes);

  /** The handle of the start of a file, mapped for reading and writing. */
  public static native long map(String path, long bytes);

  /** The address of an allocation. */
  public static native long address(long handle);

  /**
   * Zeroes a range of {@link #allocate}d memory by giving back its pages. Says whether it could.
   */
  public static native boolean discard(long handle, long offset, long bytes);

  /** Unmaps an allocation that nothing can reach any more. */
  public static native void free(long handle);

  /** A direct buffer over memory, which it does not keep alive. */
  public static native ByteBuffer window(long address, int bytes);
}
