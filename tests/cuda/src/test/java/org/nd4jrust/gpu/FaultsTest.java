package org.nd4jrust.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.boundary.ChildJvm;
import org.nd4jrust.jni.NativeMemory;

/** A driver that cannot be used, and a GPU that is full. Only the stand-in can play these. */
@Tag("stand-in")
class FaultsTest {
  private static final String QUICK = "-XX:TieredStopAtLevel=1";
  private static final String CUDA = "-Dnd4jrust.device=cuda";
  private static final int MEGABYTE_OF_FLOATS = 1 << 18;

  static final class Adds {
    public static void main(String[] arguments) throws IOException {
      System.out.println("sum " + Nd4j.ones(MEGABYTE_OF_FLOATS).add(1).sumNumber().intValue());
      System.out.println(
          "driver " + Files.readString(Path.of("/proc/self/maps")).contains("libcuda"));
    }
  }

  private static void assertRefused(ChildJvm child, String reason) {
    assertNotEquals(0, child.status, child.output);
    assertTrue(child.output.contains(reason), child.output);
    assertFalse(child.output.contains("sum "), child.output);
  }

  @Test
  void withNoDriverTheErrorNamesIt() throws Exception {
    assumeFalse(Files.exists(Path.of("/proc/driver/nvidia")), "this machine has a driver");
    assertRefused(
        new ChildJvm(Adds.class, Map.of("LD_LIBRARY_PATH", ""), QUICK, CUDA),
        "there is no NVIDIA driver on this machine: libcuda.so.1 cannot be loaded");
  }

  @ParameterizedTest
  @CsvSource({
    "DRIVER_VERSION, 11080, cuda, 'NVIDIA driver (libcuda.so.1) is too old: it has CUDA 11.8'",
    "INIT_RESULT, 100, cuda, 'the NVIDIA driver''s cuInit failed with error 100'",
    "INIT_RESULT, 1000, cuda, 'cuInit failed with error 1000: no description'",
    "CAPABILITY, 70, cuda, 'has compute capability 7.0, and 7.5 is needed'",
    "DEVICES, 2, cuda:2, 'there is no device 2: the NVIDIA driver has 2'",
    "DEVICES, 2, gpu, 'nd4jrust.device must be cpu, cuda'",
  })
  void aGpuThatCannotBeUsedIsAnError(String variable, String value, String device, String reason)
      throws Exception {
    Map<String, String> environment = Map.of("CUDA_STANDIN_" + variable, value);
    assertRefused(
        new ChildJvm(Adds.class, environment, QUICK, "-Dnd4jrust.device=" + device), reason);
  }

  @Test
  void theCpuNeverLoadsTheDriver() throws Exception {
    String output = ChildJvm.succeeds(Adds.class, QUICK);
    assertTrue(output.contains("sum 524288") && output.contains("driver false"), output);
  }

  @Test
  void anotherDeviceWorksAndReportsAtExit() throws Exception {
    String output =
        ChildJvm.succeeds(
            Adds.class, QUICK, "-Dnd4jrust.device=cuda:1", "-Dnd4jrust.cuda.report=true");
    assertTrue(output.contains("sum 524288") && output.contains("driver true"), output);
    assertTrue(output.lines().anyMatch(line -> line.matches("add +1( +0){5}")), output);
  }

  static final class PeeksAtTheHost {
    public static void main(String[] arguments) {
      INDArray x = Nd4j.createFromArray(1f, 2f);
      long address = x.data().address();
      x.data().setData(new float[] {3, 4});
      assertEquals(Float.NaN, NativeMemory.window(address, 8).getFloat(4));
      assertEquals(4, x.getFloat(1));
    }
  }

  /** The CPU's tests rely on this to catch a missing copy. */
  @Test
  void theAuditSpoilsTheHostsCopy() throws Exception {
    ChildJvm.succeeds(PeeksAtTheHost.class, QUICK, CUDA, "-Dnd4jrust.cuda.audit=true");
  }

  /** It has a GPU of 16 MB, which is far below the allowance for garbage on the host. */
  static final class FillsTheGpu {
    private static INDArray megabyte(int value) {
      return Nd4j.create(DataType.FLOAT, MEGABYTE_OF_FLOATS).addi(value);
    }

    public static void main(String[] arguments) {
      INDArray x = megabyte(0);
      for (int round = 0; round < 60; round++) {
        x = x.add(1);
      }
      assertEquals(60, x.minNumber().intValue());

      List<INDArray> inputs = new ArrayList<>();
      for (int round = 0; round < 24; round++) {
        inputs.add(Nd4j.createFromArray(new float[MEGABYTE_OF_FLOATS]));
        x.addi(inputs.get(round));
      }

      List<INDArray> held = new ArrayList<>();
      OutOfMemoryError error =
          assertThrows(
              OutOfMemoryError.class,
              () -> {
                while (held.size() < 20) {
                  held.add(megabyte(held.size()));
                }
              });
      assertTrue(error.getMessage().contains("on the GPU"), error.getMessage());
      assertTrue(held.size() >= 12, "only " + held.size() + " fitted");
      for (int k = 0; k < held.size(); k++) {
        assertEquals(k, held.get(k).getInt(MEGABYTE_OF_FLOATS - 1));
      }
      held.clear();
      assertEquals(65, x.add(megabyte(5)).maxNumber().intValue());
      assertEquals(0, inputs.get(0).maxNumber().intValue());
    }
  }

  @Test
  void garbageAndSpareCopiesMakeRoomAndAFullGpuThrowsAndRecovers() throws Exception {
    ChildJvm child =
        new ChildJvm(
            FillsTheGpu.class, Map.of("CUDA_STANDIN_MEMORY", "" + (16 << 20)), QUICK, CUDA);
    assertEquals(0, child.status, child.output);
  }
}
