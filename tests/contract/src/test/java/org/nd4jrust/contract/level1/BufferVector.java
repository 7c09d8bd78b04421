package org.nd4jrust.contract.level1;

import java.util.Random;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4jrust.contract.support.Inputs;

/** A vector as BLAS addresses it, with a Java copy of its whole buffer. */
final class BufferVector {
  final DataBuffer buffer;
  final int offset;
  final int increment;
  final double[] memory;
  private final int n;

  BufferVector(DataBuffer buffer, int n, int offset, int increment) {
    this.buffer = buffer;
    this.n = n;
    this.offset = offset;
    this.increment = increment;
    memory = buffer.asDouble();
  }

  static BufferVector random(Random random, DataType type, int n, int increment) {
    int offset = random.nextInt(5);
    int length = offset + 1 + Math.max(0, n - 1) * Math.abs(increment) + random.nextInt(3);
    DataBuffer buffer = Inputs.vector(type, Inputs.values(random, type, length)).data();
    return new BufferVector(buffer, n, offset, increment);
  }

  int slot(int i) {
    return offset + (increment < 0 ? n - 1 - i : i) * Math.abs(increment);
  }

  double[] values() {
    return IntStream.range(0, n).mapToDouble(i -> memory[slot(i)]).toArray();
  }
}
