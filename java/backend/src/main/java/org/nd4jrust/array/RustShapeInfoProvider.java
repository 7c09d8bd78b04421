package org.nd4jrust.array;

import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.BaseShapeInfoProvider;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4jrust.buffer.RustConstantHandler;

/**
 * Shape information for those who ask ND4J for it. It records the element-wise stride that they
 * state, which no array ever believes.
 */
public final class RustShapeInfoProvider extends BaseShapeInfoProvider {
  @Override
  public Pair<DataBuffer, long[]> createShapeInformation(
      long[] shape,
      long[] strides,
      long elementWiseStride,
      char order,
      DataType type,
      boolean empty) {
    Layout layout =
        empty && shape.length == 0 ? Layout.empty(type) : Layout.of(type, shape, strides, order);
    long[] words = layout.info.getJavaShapeInformation().clone();
    if (layout.length == 0 || elementWiseStride == layout.elementWiseStride) {
      return Pair.create(layout.infoBuffer(), words);
    }
    words[words.length - 2] = elementWiseStride;
    return Pair.create(RustConstantHandler.constant(words, DataType.INT64), words);
  }

  @Override
  public Pair<DataBuffer, long[]> createShapeInformation(
      long[] shape, long[] strides, long elementWiseStride, char order, long extras) {
    boolean empty = (extras & ArrayOptionsHelper.ATYPE_EMPTY_BIT) != 0;
    return createShapeInformation(
        shape, strides, elementWiseStride, order, ArrayOptionsHelper.dataType(extras), empty);
  }

  /** The cache has a fixed size. */
  @Override
  public void purgeCache() {}
}
