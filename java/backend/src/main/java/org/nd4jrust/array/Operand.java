package org.nd4jrust.array;

import java.lang.ref.Reference;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.memory.Span;

/** One consistent reading of an argument, for the length of a native call. */
public final class Operand {
  /** The memory from the first element on. */
  public final Span span;

  /** Where the elements lie in it. */
  public final Layout layout;

  /** Checks that the array is ours and still usable. The names are for messages. */
  public Operand(INDArray array, String operation, String argument) {
    RustArray ours = RustArray.of(array, operation, argument);
    span = ours.span(operation, argument);
    layout = ours.layout();
  }

  /** To be called after the native call: the memory stays mapped up to here. */
  public void release() {
    Reference.reachabilityFence(span);
    Reference.reachabilityFence(layout);
  }
}
