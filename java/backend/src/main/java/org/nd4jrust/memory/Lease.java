package org.nd4jrust.memory;

/** The right to use some memory, shared by a buffer and its views, or by one workspace scope. */
class Lease {
  /** Whether the memory may no longer be used. Read without a barrier. */
  boolean ended;

  /** Whether {@code close()} ended it, as opposed to a workspace. */
  boolean closed;

  /** The exception for a use after the end. The subject names the operation and the argument. */
  RuntimeException refusal(String subject) {
    return new IllegalStateException(subject + " was closed");
  }
}
