package org.nd4jrust.boundary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.Nd4jRustBlas;
import org.nd4jrust.Nd4jRustComplexBlas;

class HeapAllocationTest {
  /** Runs in the interpreter, where no escape analysis can hide an allocation. */
  static final class Program {
    private static final int CALLS = 100;

    public static void main(String[] unused) {
      assertTrue(bytesPerCall(Object::new) > 0);
      INDArray dense = Nd4j.ones(FLOAT, 4, 2);
      INDArray uneven = Nd4j.ones(FLOAT, 2, 4).transpose();
      for (INDArray x : new INDArray[] {dense, uneven}) {
        calls(x, Nd4j.ones(FLOAT, 4, 2))
            .forEach((name, call) -> assertEquals(0, bytesPerCall(call), name));
      }
    }

    private static Map<String, Runnable> calls(INDArray x, INDArray y) {
      Nd4jRustBlas blas = (Nd4jRustBlas) Nd4j.getBlasWrapper().level1();
      Nd4jRustComplexBlas complex = blas.complex();
      INDArray p = Nd4j.ones(FLOAT, 5);
      DataBuffer buffer = x.data();
      Map<String, Runnable> calls = new LinkedHashMap<>();
      calls.put("dot", () -> blas.dot(8, 1, x, y));
      calls.put("sdsdot", () -> blas.sdsdot(8, 1, x, y));
      calls.put("nrm2", () -> blas.nrm2(x));
      calls.put("asum", () -> blas.asum(x));
      calls.put("iamax", () -> blas.iamax(x));
      calls.put("iamin", () -> blas.iamin(x));
      calls.put("swap", () -> blas.swap(x, y));
      calls.put("copy", () -> blas.copy(x, y));
      calls.put("axpy", () -> blas.axpy(8, 1, x, y));
      calls.put("axpby", () -> blas.axpby(8, 1, x, 0.5, y));
      calls.put("scal", () -> blas.scal(8, -1, x));
      calls.put("rot", () -> blas.rot(8, x, y, 0.6, 0.8));
      calls.put("rotm", () -> blas.rotm(8, x, y, p));
      calls.put("rotg", () -> blas.rotg(x, y, p, p));
      calls.put("rotmg", () -> blas.rotmg(x, y, y, 1, p));
      calls.put("strided iamax", () -> blas.iamax(2, x, 1));
      calls.put("buffer dot", () -> blas.dot(3, buffer, 1, -2, buffer, 0, 1));
      calls.put("buffer axpy", () -> blas.axpy(4, 1, buffer, 0, 1, buffer, 4, 1));
      calls.put("complex dotc", () -> complex.dotc(4, x, x, y));
      calls.put("complex axpy", () -> complex.axpy(4, 1, 1, x, y));
      return calls;
    }

    /** Rounding down absorbs the few bytes that measuring takes on some JVMs. */
    private static long bytesPerCall(Runnable call) {
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      call.run();
      long before = allocated(threads);
      for (int i = 0; i < CALLS; i++) {
        call.run();
      }
      return (allocated(threads) - before) / CALLS;
    }

    @SuppressWarnings("deprecation") // Java 11 has no other way to name a thread.
    private static long allocated(ThreadMXBean threads) {
      return threads.getThreadAllocatedBytes(Thread.currentThread().getId());
    }
  }

  @Test
  void noLevel1CallAllocatesOnTheJavaHeap() throws Exception {
    ChildJvm.succeeds(Program.class, "-Xint");
  }
}
