package org.nd4jrust.array;

import org.nd4j.linalg.api.buffer.DataBuffer;

/** Reductions and distances, without ND4J's op objects. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class ReducingArray extends ArithmeticArray {
  private static final long serialVersionUID = 1;

  ReducingArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }
}
