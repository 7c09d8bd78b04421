package org.nd4jrust.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.nd4jrust.gpu.Observed.LARGE;
import static org.nd4jrust.gpu.Observed.counting;
import static org.nd4jrust.gpu.Observed.onGpu;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsGPUInfoProvider;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.nd4j.systeminfo.GPUInfo;
import org.nd4jrust.boundary.ChildJvm;

/** The device calls of {@code NativeOps}. */
class DeviceCallsTest {
  private static final int ON_HOST = 0;
  private static final int UP = 1;
  private static final int DOWN = 2;
  private static final int ON_DEVICE = 3;

  private final NativeOps ops = nativeOps();
  private final int home = ops.getDevice();
  private final Pointer device = ops.mallocDevice(4, home, 0);
  private final Pointer pinned = ops.mallocHost(4, 0);

  private static NativeOps nativeOps() {
    Nd4j.getExecutioner();
    return NativeOpsHolder.getInstance().getDeviceNativeOps();
  }

  @AfterEach
  void free() {
    ops.setDevice(home);
    ops.freeDevice(device, home);
    ops.freeHost(pinned);
  }

  private static Pointer ordinary(int... values) {
    BytePointer memory = new BytePointer(values.length);
    for (int k = 0; k < values.length; k++) {
      memory.put(k, (byte) values[k]);
    }
    return memory;
  }

  private static void assertBytes(Pointer memory, int... expected) {
    int[] found = new int[expected.length];
    for (int k = 0; k < found.length; k++) {
      found[k] = new BytePointer(memory).get(k);
    }
    assertArrayEquals(expected, found);
  }

  private void assertOnDevice(Pointer memory, int... expected) {
    Pointer copy = ordinary(new int[expected.length]);
    assertEquals(1, ops.memcpySync(copy, memory, expected.length, DOWN, null));
    assertBytes(copy, expected);
  }

  /** It has no limit, so that only the table of allocations can refuse it. */
  private Pointer bare(Pointer memory, long offset) {
    return ops.pointerForAddress(memory.address() + offset);
  }

  private static void assertRefused(String words, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }

  @Test
  void reportsListTheGpusWhileNd4jSeesOneCpu() {
    List<GPUInfo> gpus = new NativeOpsGPUInfoProvider().getGPUs();
    assertEquals(ops.getAvailableDevices(), gpus.size());
    GPUInfo gpu = gpus.get(home);
    assertFalse(gpu.getName().isEmpty());
    assertTrue(10 * gpu.getMajor() + gpu.getMinor() >= 75, gpu::toString);
    assertTrue(0 < gpu.getFreeMemory() && gpu.getFreeMemory() < gpu.getTotalMemory());
    assertEquals(1, Nd4j.getAffinityManager().getNumberOfDevices());
    assertEquals("CPU", Nd4j.getExecutioner().getEnvironmentInformation().get("backend"));
  }

  @Test
  void bytesTravelInEveryDirection() {
    Pointer other = ops.mallocDevice(4, home, 0);
    ops.memcpySync(pinned, ordinary(1, 2, 3, 4), 4, ON_HOST, null);
    ops.memcpySync(device, pinned, 4, UP, null);
    ops.memsetSync(pinned, 9, 4, 0, null);
    ops.memcpySync(other, device, 4, ON_DEVICE, null);
    ops.memsetSync(bare(other, 1), 0x107, 2, 0, null);
    ops.memcpySync(pinned, other, 3, DOWN, null);
    assertBytes(pinned, 1, 7, 7, 9);
    assertEquals(1, ops.freeDevice(other, home));
  }

  @Test
  void overlappingCopiesReadTheirSourceFirst() {
    ops.memcpySync(pinned, ordinary(1, 2, 3, 4), 4, ON_HOST, null);
    ops.memcpySync(bare(pinned, 1), pinned, 3, ON_HOST, null);
    ops.memcpySync(device, pinned, 4, UP, null);
    ops.memcpyAsync(bare(device, 1), device, 3, ON_DEVICE, null);
    assertOnDevice(device, 1, 1, 1, 2);
  }

  @Test
  void streamsAndEventsWaitForTheirWork() {
    Pointer stream = ops.createStream();
    Pointer event = ops.createEvent();
    assertEquals(1, ops.eventSynchronize(event));
    ops.memsetAsync(device, 5, 4, 0, stream);
    ops.memcpyAsync(pinned, device, 4, DOWN, stream);
    assertEquals(1, ops.registerEvent(event, stream));
    ops.eventSynchronize(event);
    assertBytes(pinned, 5, 5, 5, 5);

    ops.memsetAsync(device, 6, 2, 0, stream);
    ops.memcpyAsync(pinned, device, 4, DOWN, stream);
    assertEquals(1, ops.streamSynchronize(stream));
    assertBytes(pinned, 6, 6, 5, 5);

    assertEquals(1, ops.destroyEvent(event));
    assertRefused("no event", () -> ops.destroyEvent(event));
    assertRefused("no event", () -> ops.eventSynchronize(event));
    assertRefused("no event", () -> ops.registerEvent(stream, stream));
    assertRefused("no event", () -> ops.eventSynchronize(null));
    assertRefused("no stream", () -> ops.streamSynchronize(device));
    assertRefused("no stream", () -> ops.memsetAsync(device, 0, 4, 0, pinned));
  }

  @Test
  void workOnTheHostKeepsItsPlaceInTheStream() {
    Pointer stream = ops.createStream();
    Pointer last = ordinary(0, 0, 0, 0);
    ops.memsetAsync(pinned, 1, 4, 0, stream);
    ops.memcpyAsync(device, pinned, 4, UP, stream);
    ops.memsetAsync(pinned, 2, 4, 0, stream);
    ops.memcpyAsync(pinned, device, 2, DOWN, stream);
    ops.memcpyAsync(last, pinned, 4, ON_HOST, stream);
    assertBytes(last, 1, 1, 2, 2);
  }

  @Test
  void aCopyToOrdinaryMemoryIsOverWhenItReturns() {
    Pointer stream = ops.createStream();
    Pointer target = ordinary(0, 0, 0, 0);
    ops.memcpyAsync(device, ordinary(4, 3, 2, 1), 4, UP, stream);
    ops.memcpyAsync(target, device, 4, DOWN, stream);
    assertBytes(target, 4, 3, 2, 1);
  }

  @Test
  void memoryMayBeFreedUnderAPendingCopyOrAView() {
    Pointer stream = ops.createStream();
    Pointer source = ops.mallocHost(4, 0);
    ByteBuffer view = source.asByteBuffer().put(new byte[] {1, 2, 3, 4});
    Pointer stale = bare(source, 0);
    ops.memcpyAsync(device, source, 4, UP, stream);
    ops.memcpyAsync(pinned, device, 4, DOWN, stream);
    ops.freeHost(source);
    ops.freeDevice(device, home);
    ops.streamSynchronize(stream);
    assertBytes(pinned, 1, 2, 3, 4);

    assertThrows(OutOfMemoryError.class, () -> ops.mallocHost(1L << 60, 0));
    assertEquals(4, view.get(3));
    assertRefused("was freed", () -> ops.memcpySync(pinned, stale, 4, ON_HOST, null));
    Reference.reachabilityFence(view);
  }

  @Test
  void copiesSeeAndLeaveAnArraysCurrentValues() {
    INDArray array = counting(LARGE);
    long bytes = (long) LARGE * Float.BYTES;
    Pointer address = ops.pointerForAddress(array.data().address());
    Pointer saved = ops.mallocDevice(bytes, home, 0);
    onGpu(() -> array.addi(1));
    ops.memcpyAsync(saved, address, bytes, UP, null);
    onGpu(() -> array.muli(-2));
    ops.memcpyAsync(address, saved, bytes / 2, DOWN, null);
    onGpu(() -> array.addi(1));
    ops.memsetAsync(address, 0, Float.BYTES, 0, null);
    assertEquals(0, array.getInt(0));
    assertEquals(LARGE / 2 + 1, array.maxNumber().intValue());
    assertEquals(1 - 2 * LARGE, array.minNumber().intValue());

    ops.memcpySync(array.data().pointer(), saved, bytes, DOWN, null);
    assertEquals(1, array.minNumber().intValue());
    assertEquals(LARGE, array.maxNumber().intValue());
    ops.freeDevice(saved, home);
  }

  @Test
  void wrongArgumentsAreRefusedAndChangeNothing() {
    ops.memsetSync(device, 1, 4, 0, null);
    ops.memsetSync(pinned, 2, 4, 0, null);
    assertRefused("target is on the host", () -> ops.memcpySync(device, pinned, 4, ON_HOST, null));
    assertRefused("source is on the host", () -> ops.memcpySync(pinned, device, 4, ON_HOST, null));
    assertRefused("target is on a device", () -> ops.memcpySync(pinned, device, 4, UP, null));
    assertRefused(
        "source is on a device", () -> ops.memcpySync(device, pinned, 4, ON_DEVICE, null));
    assertRefused("flags", () -> ops.memcpySync(device, pinned, 4, 4, null));
    assertRefused("target does not", () -> ops.memcpySync(bare(device, 1), pinned, 4, UP, null));
    assertRefused("source does not", () -> ops.memcpySync(device, bare(pinned, 1), 4, UP, null));
    assertRefused("target does not", () -> ops.memsetSync(bare(device, -1), 0, 2, 0, null));
    assertRefused("-1", () -> ops.memsetSync(device, 0, -1, 0, null));
    assertRefused("-1", () -> ops.mallocDevice(-1, home, 0));
    assertRefused("-1", () -> ops.mallocHost(-1, 0));
    assertRefused("not one that was", () -> ops.freeDevice(pinned, home));
    assertRefused("not one that was", () -> ops.freeDevice(bare(device, 1), home));
    assertRefused("not one that was", () -> ops.freeHost(device));
    for (int absent : new int[] {-1, ops.getAvailableDevices()}) {
      assertRefused("no device", () -> ops.setDevice(absent));
      assertRefused("no device", () -> ops.getDeviceName(absent));
      assertRefused("no device", () -> ops.getDeviceFreeMemory(absent));
      assertRefused("no device", () -> ops.mallocDevice(4, absent, 0));
    }
    assertEquals(home, ops.getDevice());
    assertOnDevice(device, 1, 1, 1, 1);
    assertBytes(pinned, 2, 2, 2, 2);

    Pointer stale = bare(device, 0);
    ops.freeDevice(device, home);
    assertRefused("freed", () -> ops.freeDevice(stale, home));
    assertRefused("no device memory", () -> ops.memcpySync(stale, pinned, 4, UP, null));
  }

  @Test
  void anEmptyAllocationHasNoBytes() {
    Pointer empty = ops.mallocDevice(0, home, 0);
    assertEquals(1, ops.memcpySync(empty, pinned, 0, UP, null));
    assertRefused("does not have", () -> ops.memsetSync(empty, 0, 1, 0, null));
    assertEquals(1, ops.freeDevice(empty, home));
  }

  @Test
  void aFullDeviceThrowsAndGoesOn() {
    long tooMuch = ops.getDeviceTotalMemory(home) * 4;
    assertThrows(OutOfMemoryError.class, () -> ops.mallocDevice(tooMuch, home, 0));
    ops.memsetSync(device, 3, 4, 0, null);
    assertOnDevice(device, 3, 3, 3, 3);
    assertEquals(LARGE - 1, counting(LARGE).maxNumber().intValue());
  }

  @Test
  void peerAccessMayBeSwitchedAgain() {
    ops.checkP2P();
    assertTrue(ops.isP2PAvailable() || ops.getAvailableDevices() > 1);
    int last = ops.getAvailableDevices() - 1;
    Pointer far = ops.mallocDevice(4, last, 0);
    int value = 0;
    for (boolean enabled : new boolean[] {true, true, false, false}) {
      ops.enableP2P(enabled);
      ops.memsetAsync(far, ++value, 4, 0, null);
      ops.memcpyAsync(device, far, 4, ON_DEVICE, null);
      assertOnDevice(device, value, value, value, value);
    }
    ops.freeDevice(far, last);
  }

  @Test
  void eachThreadChoosesItsDeviceAndArraysStay() throws Exception {
    assumeTrue(ops.getAvailableDevices() > 1, "there is one device");
    int other = home == 0 ? 1 : 0;
    Pointer stream = ops.createStream();
    assertEquals(1, ops.setDevice(other));
    assertEquals(other, ops.getDevice());
    assertEquals(home, CompletableFuture.supplyAsync(ops::getDevice).get());
    Pointer event = ops.createEvent();
    assertRefused("the stream of device " + home, () -> ops.registerEvent(event, stream));
    assertEquals(1, ops.registerEvent(event, null));
    assertEquals(LARGE - 1, counting(LARGE).maxNumber().intValue());
    ops.destroyEvent(event);
  }

  /** It has a GPU of 16 MB, and can pin 64 MB. */
  static final class RunsShort {
    public static void main(String[] arguments) {
      NativeOps ops = nativeOps();
      long free = ops.getDeviceFreeMemoryDefault();
      Pointer memory = ops.mallocDevice(1 << 20, 0, 0);
      assertEquals(free - (1 << 20), ops.getDeviceFreeMemoryDefault());
      ops.freeDevice(memory, 0);
      assertEquals(free, ops.getDeviceFreeMemoryDefault());

      for (int round = 0; round < 8; round++) {
        Nd4j.create(DataType.FLOAT, 1 << 18).addi(1);
      }
      assertTrue(ops.getDeviceFreeMemoryDefault() < free);
      ops.mallocDevice(free, 0, 0);

      for (int round = 0; round < 8; round++) {
        ops.freeHost(ops.mallocHost(32 << 20, 0));
      }
    }
  }

  @Test
  @Tag("stand-in")
  void garbageAndFreedMemoryMakeRoom() throws Exception {
    ChildJvm child =
        new ChildJvm(
            RunsShort.class,
            Map.of("CUDA_STANDIN_MEMORY", "" + (16 << 20)),
            "-XX:TieredStopAtLevel=1",
            "-Dnd4jrust.device=cuda");
    assertEquals(0, child.status, child.output);
  }
}
