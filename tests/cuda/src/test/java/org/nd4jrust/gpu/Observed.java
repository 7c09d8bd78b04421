package org.nd4jrust.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.cuda.Cuda;
import org.nd4jrust.cuda.Traffic;
import org.nd4jrust.cuda.Traffic.Counter;

/** Ways to see where work ran. */
final class Observed {
  /** So many FLOATs are enough for an op to go to the GPU. */
  static final int LARGE = 1 << 16;

  private Observed() {}

  static Traffic during(Runnable work) {
    assertTrue(Cuda.isActive(), "these tests need -Dnd4jrust.device=cuda");
    Traffic before = Cuda.traffic();
    work.run();
    return Cuda.traffic().since(before);
  }

  static void assertCount(long expected, Counter counter, Traffic traffic) {
    assertEquals(expected, traffic.total(counter), () -> counter + " in\n" + traffic);
  }

  /** Runs work that must be done by kernels alone, with nothing copied back. */
  static void onGpu(Runnable work) {
    Traffic traffic = during(work);
    assertTrue(traffic.total(Counter.ON_GPU) > 0, traffic::toString);
    assertCount(0, Counter.FALLBACKS, traffic);
    assertCount(0, Counter.DOWNLOADS, traffic);
  }

  /** 0, 1, 2 and so on, which only the GPU has: the host's copy holds their negatives. */
  static INDArray counting(int length) {
    INDArray values = Nd4j.arange(length).castTo(DataType.FLOAT).negi();
    values.data().setData(values.toFloatVector());
    onGpu(values::negi);
    return values;
  }
}
