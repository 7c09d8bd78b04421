package org.nd4jrust.memory;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.concurrency.BasicAffinityManager;
import org.nd4j.linalg.api.ndarray.INDArray;

/** There is one device, the host, so nothing ever has to move. */
public final class RustAffinityManager extends BasicAffinityManager {
  @Override
  public void touch(INDArray array) {}

  @Override
  public void touch(DataBuffer buffer) {}
}
