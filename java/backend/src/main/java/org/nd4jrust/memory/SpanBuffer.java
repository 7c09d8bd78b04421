package org.nd4jrust.memory;

import org.nd4j.linalg.api.buffer.BaseDataBuffer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;

/** A buffer whose elements are a {@link Span}. */
public abstract class SpanBuffer extends BaseDataBuffer {
  private static final long serialVersionUID = 1;

  /** Replaced whole when the buffer is resized, read or closed. */
  protected transient Span span;

  /** For subclasses. */
  protected SpanBuffer() {}

  /** Moves to new memory whose values are unspecified. */
  protected abstract void remake(DataType newType, long newLength);

  /**
   * The memory of an operation's argument. Every address that reaches native code comes from here.
   *
   * @throws IllegalArgumentException if it is not one of our buffers
   * @throws RuntimeException as {@link Span#checked} does
   */
  public static Span spanOf(DataBuffer buffer, String operation, String argument) {
    if (buffer instanceof SpanBuffer) {
      return ((SpanBuffer) buffer).span.checked(operation, argument);
    }
    String found = buffer == null ? "null" : "a " + buffer.getClass().getName();
    throw new IllegalArgumentException(operation + ": " + argument + " is " + found);
  }
}
