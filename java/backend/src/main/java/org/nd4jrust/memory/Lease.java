package org.nd4jrust.memory;

/** The right to use some memory, shared by a buffer and its views, or by one workspace scope. */
class Lease {
  /** The ending that {@code close()} gives, as opposed to a workspace. Compared by identity. */
  static final String CLOSED = "was closed";

  /** Null while the memory may be used; afterwards, why it may not. Read without a barrier. */
  String ending;
}
