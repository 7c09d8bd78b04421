package org.nd4jrust.buffer;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.cache.BasicConstantHandler;

/** Makes constant buffers. They are cheap enough to need no cache. */
public final class RustConstantHandler extends BasicConstantHandler {
  /** A buffer of a Java primitive array's values that is in no workspace and cannot be closed. */
  public static DataBuffer constant(Object values, DataType type) {
    DataBuffer buffer = RustBuffer.of(type, values, null);
    buffer.setConstant(true);
    return buffer;
  }

  @Override
  public DataBuffer getConstantBuffer(double[] values, DataType type) {
    return constant(values, type);
  }

  @Override
  public DataBuffer getConstantBuffer(float[] values, DataType type) {
    return constant(values, type);
  }

  @Override
  public DataBuffer getConstantBuffer(long[] values, DataType type) {
    return constant(values, type);
  }

  @Override
  public DataBuffer getConstantBuffer(int[] values, DataType type) {
    return constant(values, type);
  }

  @Override
  public DataBuffer getConstantBuffer(boolean[] values, DataType type) {
    return constant(values, type);
  }

  @Override
  public long getCachedBytes() {
    return 0;
  }

  @Override
  public void purgeConstants() {}
}
