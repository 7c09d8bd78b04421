package org.nd4jrust.jni;

/**
 * The GPU that holds arrays. Ranges are host addresses and sizes in bytes, which the caller keeps
 * mapped during the call.
 */
public final class NativeCuda {
  static {
    NativeRuntime.load();
  }

  private NativeCuda() {}

  /**
   * Makes every later op try a GPU. It is called once, before any block is allocated.
   *
   * @param leastBytes smaller work stays on the host, unless its data is on the GPU
   * @param audits whether to spoil the host's copy of everything that the host is not using
   * @param collect releases the blocks that are garbage, when the GPU's memory runs out
   * @throws IllegalStateException if the driver or the device cannot be used
   */
  public static native void start(
      int ordinal, long leastBytes, boolean usesCublas, boolean audits, Runnable collect);

  /** The GPU's name, and whether cuBLAS is in use. */
  public static native String description();

  /**
   * A line for each op: six counters and then its name, with spaces between. Null if there is none.
   */
  public static native String traffic();

  /** The bytes of the GPU's memory that wait for reuse, or else those that arrays hold. */
  public static native long pooledBytes(boolean idle);

  /** Returns once all work that was started has run. */
  public static native void finish();

  /** Returns to the driver all memory that no live array needs. */
  public static native void makeRoom();

  /** Lets a block live on the GPU. It must stay mapped until it is released. */
  public static native void adopt(long address, long bytes);

  /** Forgets a block, if one was adopted at this address. */
  public static native void release(long address);

  /** Forgets the values of part of a block, and takes them to be zeros or unwritten. */
  public static native void renew(long address, long bytes, boolean zeroed);

  /** Keeps the host's copy current until the handle that this returns is concealed. */
  public static native long expose(long address, long bytes);

  /** Ends an exposure, once. Its block may have been released. */
  public static native void conceal(long handle);

  /** The bits of one element of a buffer, sign-extended. */
  public static native long get(long start, long bytes, long element, int width);

  /** Stores the low bits as one element of a buffer. */
  public static native void put(long start, long bytes, long element, int width, long bits);
}
