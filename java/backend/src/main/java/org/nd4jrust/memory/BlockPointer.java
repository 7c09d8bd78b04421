package org.nd4jrust.memory;

import org.bytedeco.javacpp.BytePointer;

/** A block, in the form in which ND4J's memory manager and workspaces pass memory around. */
final class BlockPointer extends BytePointer {
  private Block block;

  BlockPointer(long bytes, boolean zeroed) {
    this(allocate(bytes, zeroed), bytes);
  }

  BlockPointer(Block block, long bytes) {
    this.block = block;
    address = block.address;
    capacity = bytes;
    limit = bytes;
  }

  private static Block allocate(long bytes, boolean zeroed) {
    if (bytes < 0) {
      throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
    }
    return Allocator.get().allocate(bytes, zeroed);
  }

  Block block() {
    return block;
  }

  /** Offers the block for reuse, and becomes a null pointer. */
  synchronized void recycle() {
    if (block != null) {
      Allocator.get().recycle(block);
    }
    block = null;
    setNull();
  }
}
