package org.nd4jrust.nativeops;

import org.bytedeco.javacpp.Pointer;
import org.nd4jrust.jni.NativeCuda;
import org.nd4jrust.jni.NativeDevices;
import org.nd4jrust.memory.Residence;
import org.nd4jrust.memory.Span;

/**
 * The device calls, when arrays live on a GPU. They reach every device of the driver, and have
 * their own memory and streams: choosing a device here moves no array.
 */
public abstract class CudaOps extends HostOps {
  private static final ThreadLocal<Integer> DEVICE =
      ThreadLocal.withInitial(() -> Residence.ORDINAL);
  private static final PinnedMemory PINNED = new PinnedMemory();

  CudaOps() {}

  @Override
  public int getAvailableDevices() {
    return NativeDevices.count();
  }

  @Override
  public int getDevice() {
    return DEVICE.get();
  }

  @Override
  public int setDevice(int device) {
    NativeDevices.open(device);
    DEVICE.set(device);
    return SUCCESS;
  }

  @Override
  public String getDeviceName(int device) {
    return NativeDevices.name(device);
  }

  @Override
  public int getDeviceMajor(int device) {
    return NativeDevices.capability(device, false);
  }

  @Override
  public int getDeviceMinor(int device) {
    return NativeDevices.capability(device, true);
  }

  @Override
  public long getDeviceTotalMemory(int device) {
    return NativeDevices.totalBytes(device);
  }

  @Override
  public long getDeviceFreeMemory(int device) {
    return NativeDevices.freeBytes(device);
  }

  @Override
  public long getDeviceFreeMemoryDefault() {
    return getDeviceFreeMemory(getDevice());
  }

  /** Nothing is remembered: {@link #isP2PAvailable()} asks the driver each time. */
  @Override
  public void checkP2P() {}

  @Override
  public boolean isP2PAvailable() {
    return NativeDevices.allArePeers();
  }

  @Override
  public void enableP2P(boolean enabled) {
    NativeDevices.setPeerAccess(enabled);
  }

  @Override
  public Pointer mallocHost(long bytes, int flags) {
    return PINNED.allocate(getDevice(), bytes);
  }

  @Override
  public int freeHost(Pointer pointer) {
    return PINNED.free(addressOf(pointer)) ? SUCCESS : super.freeHost(pointer);
  }

  @Override
  public Pointer mallocDevice(long bytes, int device, int flags) {
    long address;
    try {
      address = NativeDevices.allocate(device, false, bytes);
    } catch (OutOfMemoryError exhausted) {
      NativeCuda.makeRoom();
      address = NativeDevices.allocate(device, false, bytes);
    }
    return pointerForAddress(address).capacity(bytes);
  }

  /** The address tells the device. The pointer becomes null. */
  @Override
  public int freeDevice(Pointer pointer, int device) {
    if (addressOf(pointer) != 0) {
      NativeDevices.free(pointer.address(), false);
      pointer.setNull();
    }
    return SUCCESS;
  }

  @Override
  public int memcpySync(Pointer target, Pointer source, long bytes, int flags, Pointer stream) {
    return copy(target, source, bytes, flags, stream, true);
  }

  @Override
  public int memcpyAsync(Pointer target, Pointer source, long bytes, int flags, Pointer stream) {
    return copy(target, source, bytes, flags, stream, false);
  }

  @Override
  public int memsetSync(Pointer target, int value, long bytes, int flags, Pointer stream) {
    return fill(target, value, bytes, stream, true);
  }

  @Override
  public int memsetAsync(Pointer target, int value, long bytes, int flags, Pointer stream) {
    return fill(target, value, bytes, stream, false);
  }

  private int copy(
      Pointer target, Pointer source, long bytes, int flags, Pointer stream, boolean waits) {
    Span to = firstBytes(target, bytes, "memcpy: the target");
    Span from = firstBytes(source, bytes, "memcpy: the source");
    long handle = addressOf(stream);
    Runnable copy =
        () ->
            NativeDevices.copy(to.address, from.address, bytes, flags, getDevice(), handle, waits);
    // A bare address may point into an array whose current values are on the GPU.
    Residence.whileOnHost(to, () -> Residence.whileOnHost(from, copy));
    return SUCCESS;
  }

  private int fill(Pointer target, int value, long bytes, Pointer stream, boolean waits) {
    Span to = firstBytes(target, bytes, "memset: the target");
    long handle = addressOf(stream);
    Residence.whileOnHost(
        to, () -> NativeDevices.fill(to.address, value, bytes, getDevice(), handle, waits));
    return SUCCESS;
  }

  @Override
  public Pointer createStream() {
    return pointerForAddress(NativeDevices.createStream(getDevice()));
  }

  @Override
  public int streamSynchronize(Pointer stream) {
    NativeDevices.waitForStream(getDevice(), addressOf(stream));
    return SUCCESS;
  }

  @Override
  public Pointer createEvent() {
    return pointerForAddress(NativeDevices.createEvent(getDevice()));
  }

  @Override
  public int registerEvent(Pointer event, Pointer stream) {
    NativeDevices.record(addressOf(event), getDevice(), addressOf(stream));
    return SUCCESS;
  }

  @Override
  public int eventSynchronize(Pointer event) {
    NativeDevices.waitForEvent(addressOf(event));
    return SUCCESS;
  }

  @Override
  public int destroyEvent(Pointer event) {
    NativeDevices.destroyEvent(addressOf(event));
    return SUCCESS;
  }

  private static long addressOf(Pointer pointer) {
    return pointer == null ? 0 : pointer.address();
  }
}
