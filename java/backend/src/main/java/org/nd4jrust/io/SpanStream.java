package org.nd4jrust.io;

import java.io.InputStream;
import java.util.Objects;
import org.nd4jrust.memory.Span;

/** Reads a span of bytes. */
final class SpanStream extends InputStream {
  private final Span bytes;
  private long position;

  SpanStream(Span bytes) {
    this.bytes = bytes;
  }

  /** What has not been read. */
  Span rest() {
    return bytes.slice(position, bytes.length - position);
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int wanted) {
    Objects.checkFromIndexSize(offset, wanted, target.length);
    int count = (int) Math.min(wanted, bytes.length - position);
    if (count == target.length) {
      bytes.copyToArray(target, position, 1);
    } else {
      System.arraycopy(bytes.copyToArray(new byte[count], position, 1), 0, target, offset, count);
    }
    position += count;
    return count == 0 && wanted > 0 ? -1 : count;
  }
}
