package org.nd4jrust.array;

import org.nd4j.linalg.api.buffer.DataBuffer;

/** Matrix products, without ND4J's op objects. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class ProductArray extends ReducingArray {
  private static final long serialVersionUID = 1;

  ProductArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }
}
