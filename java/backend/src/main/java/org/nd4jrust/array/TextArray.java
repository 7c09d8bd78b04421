package org.nd4jrust.array;

import com.google.flatbuffers.FlatBufferBuilder;
import org.nd4j.linalg.api.buffer.DataBuffer;

/** Elements of UTF8 arrays. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class TextArray extends StridedArray {
  private static final long serialVersionUID = 1;

  TextArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  @Override
  public String getString(long index) {
    throw new UnsupportedOperationException("getString: the array is " + dataType() + ", not UTF8");
  }

  @Override
  protected int stringBuffer(FlatBufferBuilder builder, DataBuffer buffer) {
    throw new UnsupportedOperationException("nd4j-rust has no buffers of type UTF8");
  }
}
