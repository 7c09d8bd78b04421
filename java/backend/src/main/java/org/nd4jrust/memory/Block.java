package org.nd4jrust.memory;

/** Part of a mapping that is not reused for as long as this object is reachable and not closed. */
final class Block {
  final Mapping mapping;
  final long address;
  final long bytes;

  /** The allocator's record of it, if it is the allocator's and has not been given back. */
  Chunk chunk;

  /** All of a mapping that is not the allocator's. */
  Block(Mapping mapping) {
    this.mapping = mapping;
    address = mapping.address;
    bytes = mapping.bytes;
  }

  Block(Chunk chunk) {
    mapping = chunk.mapping;
    address = chunk.address;
    bytes = chunk.bytes;
    this.chunk = chunk;
  }
}
