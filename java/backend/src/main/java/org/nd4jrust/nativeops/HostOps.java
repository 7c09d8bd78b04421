package org.nd4jrust.nativeops;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.memory.enums.MemoryKind;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4jrust.io.NpyReader;
import org.nd4jrust.jni.NativeRuntime;
import org.nd4jrust.memory.Pointers;
import org.nd4jrust.memory.Span;

/** Threads, host memory and the device. {@link RefusingSubclass} supplies the other methods. */
public abstract class HostOps implements NativeOps {
  static final int SUCCESS = 1;

  /** The holder opens with a guess at the core count that knows nothing of containers. */
  private final AtomicBoolean awaitingHolder = new AtomicBoolean(true);

  /** Held by address until they are freed, because a program may keep only that. */
  private final Map<Long, Pointer> allocations = new ConcurrentHashMap<>();

  HostOps() {}

  @Override
  public void initializeDevicesAndFunctions() {}

  @Override
  public void setOmpNumThreads(int count) {
    if (!awaitingHolder.getAndSet(false)) {
      Nd4j.getEnvironment().setMaxThreads(count);
    }
  }

  /** As on ND4J's CPU backend, there is no least number. */
  @Override
  public void setOmpMinThreads(int count) {}

  @Override
  public int ompGetMaxThreads() {
    return NativeRuntime.threads();
  }

  /** As in OpenMP, the team outside a parallel region is the caller alone. */
  @Override
  public int ompGetNumThreads() {
    return 1;
  }

  @Override
  public void setElementThreshold(int value) {
    Nd4j.getExecutioner().setElementsThreshold(value);
  }

  @Override
  public void setTADThreshold(int value) {
    Nd4j.getExecutioner().setTadThreshold(value);
  }

  @Override
  public void enableDebugMode(boolean enabled) {
    Nd4j.getEnvironment().setDebug(enabled);
  }

  @Override
  public void enableVerboseMode(boolean enabled) {
    Nd4j.getEnvironment().setVerbose(enabled);
  }

  @Override
  public Pointer mallocHost(long bytes, int flags) {
    Pointer memory = Nd4j.getMemoryManager().allocate(bytes, MemoryKind.HOST, false);
    allocations.put(memory.address(), memory);
    return memory;
  }

  @Override
  public int freeHost(Pointer pointer) {
    if (pointer != null && !pointer.isNull()) {
      Pointer memory = allocations.remove(pointer.address());
      Nd4j.getMemoryManager().release(memory == null ? pointer : memory, MemoryKind.HOST);
    }
    return SUCCESS;
  }

  @Override
  public int memcpySync(Pointer target, Pointer source, long bytes, int flags, Pointer stream) {
    firstBytes(target, bytes, "memcpy: the target")
        .copy(firstBytes(source, bytes, "memcpy: the source"));
    return SUCCESS;
  }

  @Override
  public int memcpyAsync(Pointer target, Pointer source, long bytes, int flags, Pointer stream) {
    return memcpySync(target, source, bytes, flags, stream);
  }

  @Override
  public int memsetSync(Pointer target, int value, long bytes, int flags, Pointer stream) {
    firstBytes(target, bytes, "memset: the target").fill(value & 0xff);
    return SUCCESS;
  }

  @Override
  public int memsetAsync(Pointer target, int value, long bytes, int flags, Pointer stream) {
    return memsetSync(target, value, bytes, flags, stream);
  }

  static Span firstBytes(Pointer pointer, long count, String argument) {
    Span bytes = Pointers.bytesAt(pointer, argument);
    if (count < 0 || count > bytes.length) {
      throw new IllegalArgumentException(argument + " does not have " + count + " bytes");
    }
    return bytes.slice(0, count);
  }

  @Override
  public Pointer pointerForAddress(long address) {
    return new Pointer(new PagedPointer(address));
  }

  /** The handle of a loaded file is simply a pointer to its elements. */
  @Override
  public Pointer loadNpyFromHeader(Pointer file) {
    return NpyReader.elementsOf(file);
  }

  @Override
  public Pointer dataPointForNumpyStruct(Pointer loaded) {
    return new Pointer(loaded);
  }

  /** This counts GPUs: ND4J's reports list that many. */
  @Override
  public int getAvailableDevices() {
    return 0;
  }

  @Override
  public int getDevice() {
    return 0;
  }

  @Override
  public String getDeviceName(int device) {
    return System.getProperty("os.arch") + " CPU (" + NativeRuntime.instructionSet() + ")";
  }

  @Override
  public boolean isExperimentalEnabled() {
    return false;
  }

  /** Errors are thrown, so none is ever pending. */
  @Override
  public int lastErrorCode() {
    return 0;
  }

  @Override
  public String lastErrorMessage() {
    return "";
  }

  @Override
  public String buildInfo() {
    return Nd4j.getBackend().buildInfo();
  }
}
