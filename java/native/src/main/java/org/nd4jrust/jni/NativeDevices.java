package org.nd4jrust.jni;

/**
 * The NVIDIA driver's devices, memory, streams and events. The first call loads the driver.
 *
 * <p>Ordinals, handles and allocations are checked, and a wrong one is an {@code
 * IllegalArgumentException}. An address that is in no allocation is taken for the host's, and the
 * caller keeps it mapped during the call. Stream 0 is the default stream of the device beside it.
 */
public final class NativeDevices {
  static {
    NativeRuntime.load();
  }

  private NativeDevices() {}

  /** The number of devices. */
  public static native int count();

  /** The product's name. */
  public static native String name(int device);

  /** One part of the compute capability. */
  public static native int capability(int device, boolean minor);

  /** The size of the device's memory. */
  public static native long totalBytes(int device);

  /** The bytes of it that no process holds. */
  public static native long freeBytes(int device);

  /** Throws if the device cannot be used. */
  public static native void open(int device);

  /** Whether every device can reach the memory of every other. */
  public static native boolean allArePeers();

  /** Switches direct access between the devices that allow it. */
  public static native void setPeerAccess(boolean enabled);

  /** The address of new memory on a device, or else of pinned memory on the host. */
  public static native long allocate(int device, boolean pinned, long bytes);

  /** Refuses further copies and fills of pinned memory, but leaves it mapped. */
  public static native void retire(long address);

  /** Waits for pending work, and unmaps an allocation. */
  public static native void free(long address, boolean pinned);

  /**
   * Copies in a stream's order. It always waits if ordinary memory of the host takes part.
   *
   * @param flags 1 if the target is on a device, plus 2 if the source is
   */
  public static native void copy(
      long to, long from, long bytes, int flags, int device, long stream, boolean waits);

  /** Sets bytes in a stream's order. It always waits unless they are on the stream's device. */
  public static native void fill(
      long to, int value, long bytes, int device, long stream, boolean waits);

  /** The handle of a stream that lasts as long as the process. */
  public static native long createStream(int device);

  /** Returns once all that was issued on a stream has run. */
  public static native void waitForStream(int device, long stream);

  /** The handle of an event without timing. */
  public static native long createEvent(int device);

  /** Makes an event stand for all that has been issued on a stream of its device. */
  public static native void record(long event, int device, long stream);

  /** Returns once the work that an event stands for has run. */
  public static native void waitForEvent(long event);

  /** Destroys an event, whose work may still be pending. */
  public static native void destroyEvent(long event);
}
