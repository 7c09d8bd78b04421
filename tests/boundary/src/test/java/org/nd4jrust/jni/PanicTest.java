package org.nd4jrust.jni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** It lives in this package to reach the one entry that panics on purpose. */
class PanicTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPanicBecomesAnExceptionAndTheNextCallWorks(boolean onWorker) {
    INDArray large = Nd4j.ones(DataType.FLOAT, 1 << 22);
    int threads = NativeRuntime.threads();
    NativeRuntime.setThreads(2);
    try {
      for (int round = 0; round < 2; round++) {
        String message =
            assertThrows(IllegalStateException.class, () -> NativeRuntime.provokePanic(onWorker))
                .getMessage();
        assertTrue(message.contains("internal error in nd4j-rust: provoked"), message);
        assertEquals(!onWorker, message.endsWith("the caller"), message);
        assertEquals(1 << 22, Nd4j.getBlasWrapper().level1().asum(large));
      }
    } finally {
      NativeRuntime.setThreads(threads);
    }
  }
}
