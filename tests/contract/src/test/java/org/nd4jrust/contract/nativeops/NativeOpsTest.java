package org.nd4jrust.contract.nativeops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsGPUInfoProvider;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.nd4jrust.cuda.Cuda;

class NativeOpsTest {
  private static final String WORKING =
      "(omp|setOmp|memset|initializeDevices|lastError).*|set.*Threshold|enable.*Mode|.*Host"
          + "|memcpy(Sync|Async)|getDevice(Name)?|getAvailableDevices|pointerForAddress|buildInfo"
          + "|isExperimentalEnabled|loadNpyFromHeader|dataPointForNumpyStruct";
  private static final String WORKING_ON_GPU =
      "|(set|malloc|free)Device|getDevice.*|.*P2P.*|createStream|.*Event|.*Synchronize";

  private final Environment environment = Nd4j.getEnvironment();
  private final NativeOps ops = NativeOpsHolder.getInstance().getDeviceNativeOps();

  @Test
  void onlyTheHoldersOwnCallLeavesThePoolAlone() throws ReflectiveOperationException {
    int before = environment.maxThreads();
    NativeOps fresh = ops.getClass().getConstructor().newInstance();
    try {
      environment.setMaxThreads(5);
      NativeOpsHolder.getInstance().setDeviceNativeOps(fresh);
      NativeOpsHolder.getInstance().initOps();
      assertEquals(5, fresh.ompGetMaxThreads());
      fresh.setOmpNumThreads(3);
      assertEquals(3, environment.maxThreads());
      ops.setOmpNumThreads(4);
      assertEquals(4, ops.ompGetMaxThreads());
      assertRefused(IllegalArgumentException.class, () -> ops.setOmpNumThreads(0), "at least 1");
    } finally {
      NativeOpsHolder.getInstance().setDeviceNativeOps(ops);
      environment.setMaxThreads(before);
    }
  }

  @Test
  void thresholdsAreTheEnvironments() {
    ops.setElementThreshold(777);
    ops.setTADThreshold(9);
    ops.setTADThreshold(0);
    assertEquals(777, environment.elementwiseThreshold());
    assertEquals(9, environment.tadThreshold());
    Nd4j.getExecutioner().setElementsThreshold(778);
    Nd4j.getExecutioner().setTadThreshold(10);
    assertEquals(778, environment.elementwiseThreshold());
    assertEquals(10, environment.tadThreshold());
  }

  @Test
  void debugAndVerboseModesAreTheExecutioners() {
    try {
      ops.enableDebugMode(true);
      assertTrue(Nd4j.getExecutioner().isDebug());
      assertFalse(environment.isDebugAndVerbose());
      Nd4j.getExecutioner().enableVerboseMode(true);
      assertTrue(environment.isDebugAndVerbose());
    } finally {
      environment.setDebug(false);
      ops.enableVerboseMode(false);
    }
    assertFalse(Nd4j.getExecutioner().isDebug() || environment.isVerbose());
  }

  @Test
  void hostMemoryIsSetCopiedAndFreed() {
    INDArray array = Nd4j.createFromArray(1f, 2f, 3f, 4f);
    Pointer memory = ops.mallocHost(16, 0);
    assertEquals(1, ops.memcpySync(memory, array.data().pointer(), 16, 0, null));
    assertEquals(1, ops.memsetSync(new FloatPointer(memory).position(1), 0, 4, 0, null));
    ops.memcpyAsync(array.data().pointer().position(1), memory, 12, 0, null);
    assertHolds(array, 1, 1, 0, 3);
    ops.memsetAsync(memory, 0x1fe, 16, 0, null);
    assertHolds(Nd4j.create(Nd4j.createBuffer(memory, 2, DataType.INT8)), -2, -2);

    Pointer alias = ops.pointerForAddress(memory.address());
    assertEquals(1, ops.freeHost(alias));
    assertRefused(IllegalArgumentException.class, () -> ops.freeHost(alias), "not one that was");
  }

  @Test
  void aCopyThatLeavesAPointersLimitIsRefused() {
    INDArray array = Nd4j.createFromArray(1f, 2f);
    Pointer small = array.data().pointer();
    Pointer large = Nd4j.create(DataType.FLOAT, 8).data().pointer();
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertRefused(refusal, () -> ops.memcpySync(small, large, 9, 0, null), "target", "9");
    assertRefused(refusal, () -> ops.memcpySync(large, small, 9, 0, null), "source", "9");
    assertRefused(refusal, () -> ops.memsetSync(small, 0, -1, 0, null), "memset");
    assertRefused(refusal, () -> ops.memsetSync(null, 0, 1, 0, null), "null");
    assertHolds(array, 1, 2);
  }

  @Test
  void theElementsOfAnNpyFileAreFound() {
    Pointer file = Nd4j.convertToNumpy(Nd4j.createFromArray(5f, 6f));
    Pointer elements = ops.dataPointForNumpyStruct(ops.loadNpyFromHeader(file));
    assertEquals(6, new FloatPointer(elements).get(1));
  }

  @Test
  void onTheCpuThereAreNoGpus() {
    assumeFalse(Cuda.isActive());
    assertEquals(List.of(), new NativeOpsGPUInfoProvider().getGPUs());
    assertTrue(ops.getDeviceName(ops.getDevice()).contains("CPU"));
    assertFalse(ops.isExperimentalEnabled());
  }

  @Test
  void everyOtherMethodSaysWhatToUseInstead() {
    for (Method method : NativeOps.class.getMethods()) {
      if (!method.getName().matches(Cuda.isActive() ? WORKING + WORKING_ON_GPU : WORKING)) {
        Object[] zeros =
            Arrays.stream(method.getParameterTypes())
                .map(type -> Array.get(Array.newInstance(type, 1), 0))
                .toArray();
        Throwable refusal =
            assertThrows(InvocationTargetException.class, () -> method.invoke(ops, zeros))
                .getCause();
        assertEquals(UnsupportedOperationException.class, refusal.getClass());
        String advice = method.getName().matches("exec(Reduce|Scalar).*") ? "Nd4j.exec" : "";
        assertTrue(
            refusal.getMessage().contains(method.getName() + ". Instead, use " + advice),
            refusal::getMessage);
      }
    }
  }
}
