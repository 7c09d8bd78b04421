package org.nd4jrust.array;

import org.nd4j.linalg.api.buffer.DataBuffer;

/** Arithmetic and comparisons, without ND4J's op objects. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class ArithmeticArray extends TextArray {
  private static final long serialVersionUID = 1;

  ArithmeticArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }
}
