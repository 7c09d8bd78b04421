package org.nd4jrust.memory;

/** The right to use some memory, shared by a buffer and its views, or by one workspace scope. */
final class Lease {
  /** Null while the memory may be used; afterwards, why it may not. Read without a barrier. */
  String ending;

  /** Whether {@code close()} ended it, as opposed to a workspace. */
  boolean closed;

  /** What can be done with the memory on {@code close()}. */
  enum Kind {
    /** Nothing: it is a workspace's or a caller's, or too small to be worth keeping. */
    BORROWED,
    /** It is part of a slab, and the closing thread may use it again. */
    PIECE,
    /** It is a whole block, which goes back to the allocator. */
    BLOCK
  }

  private final Kind kind;

  Lease(Kind kind) {
    this.kind = kind;
  }

  /** Ends the lease, and offers its memory, which is all of {@code whole}, for reuse. */
  synchronized void close(Span whole) {
    if (closed) {
      return;
    }
    ending = "was closed";
    closed = true;
    if (kind == Kind.BLOCK) {
      Allocator.get().recycle(whole.block);
    } else if (kind == Kind.PIECE) {
      LocalMemory.get().keep(whole);
    }
  }
}
