package org.nd4jrust.memory;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.concurrency.BasicAffinityManager;
import org.nd4j.linalg.api.ndarray.INDArray;

/** To ND4J there is one device. If arrays live on a GPU, they move without being asked. */
public final class RustAffinityManager extends BasicAffinityManager {
  @Override
  public void touch(INDArray array) {}

  @Override
  public void touch(DataBuffer buffer) {}
}
