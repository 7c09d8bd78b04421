package org.nd4jrust.array;

import java.util.stream.LongStream;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cache.TADManager;
import org.nd4jrust.buffer.RustConstantHandler;

/** Describes tensors along dimensions to those who ask. Our own views need no such table. */
public final class RustTadManager implements TADManager {
  @Override
  public Pair<DataBuffer, DataBuffer> getTADOnlyShapeInfo(INDArray array, int... dimensions) {
    Layout layout = RustArray.of(array, "getTADOnlyShapeInfo", "the array").layout();
    Tensors tensors =
        new Tensors(layout, dimensions == null ? new int[] {Integer.MAX_VALUE} : dimensions);
    long[] offsets = LongStream.range(0, tensors.count).map(tensors::offsetOf).toArray();
    return Pair.create(
        tensors.each.infoBuffer(), RustConstantHandler.constant(offsets, DataType.INT64));
  }

  @Override
  public void purgeBuffers() {}

  @Override
  public long getCachedBytes() {
    return 0;
  }
}
