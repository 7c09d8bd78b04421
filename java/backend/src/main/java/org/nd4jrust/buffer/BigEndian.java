package org.nd4jrust.buffer;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.nd4jrust.memory.Span;

/** Elements in the byte order of ND4J's streams, bit for bit. */
final class BigEndian {
  private static final int STRETCH = 8192;

  private BigEndian() {}

  static byte[] bytes(Span span) {
    byte[] bytes = span.asBytes().copyToArray(new byte[RustBuffer.arrayLength(span.bytes())], 0, 1);
    return reordered(bytes, span.type.width());
  }

  static void write(Span span, DataOutput out) throws IOException {
    for (long done = 0; done < span.length; done += STRETCH) {
      out.write(bytes(stretch(span, done)));
    }
  }

  static void read(Span span, DataInput in) throws IOException {
    for (long done = 0; done < span.length; done += STRETCH) {
      Span target = stretch(span, done).asBytes();
      byte[] bytes = new byte[(int) target.length];
      in.readFully(bytes);
      target.copyFromArray(reordered(bytes, span.type.width()));
    }
  }

  private static Span stretch(Span span, long start) {
    return span.slice(start, Math.min(STRETCH, span.length - start));
  }

  /** Turns native order into big-endian, or back. */
  private static byte[] reordered(byte[] bytes, int width) {
    if (width == 1) {
      return bytes;
    }
    ByteBuffer from = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    ByteBuffer to = ByteBuffer.allocate(bytes.length);
    if (width == 2) {
      to.asShortBuffer().put(from.asShortBuffer());
    } else if (width == 4) {
      to.asIntBuffer().put(from.asIntBuffer());
    } else {
      to.asLongBuffer().put(from.asLongBuffer());
    }
    return to.array();
  }
}
