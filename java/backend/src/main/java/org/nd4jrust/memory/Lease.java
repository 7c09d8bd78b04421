package org.nd4jrust.memory;

/** The right to use some memory, shared by a buffer and its views, or by one workspace scope. */
final class Lease {
  /** Null while the memory may be used; afterwards, why it may not. Read without a barrier. */
  String ending;

  /** Whether {@code close()} ended it, as opposed to a workspace. */
  boolean closed;

  /** The block that is this lease's alone, to be recycled on {@code close()}. */
  private Block own;

  Lease(Block own) {
    this.own = own;
  }

  synchronized void close() {
    ending = "was closed";
    closed = true;
    if (own != null) {
      Allocator.get().recycle(own);
      own = null;
    }
  }
}
