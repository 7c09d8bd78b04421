package org.nd4jrust.buffer;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4jrust.memory.Span;

/** Moves elements to and from streams, bit for bit, in a given byte order. */
public final class Wire {
  private static final int STRETCH_BYTES = 64 << 10;

  /** A stream's word is taken for this many elements. */
  private static final long TRUSTED_LENGTH = 1 << 17;

  /** Beyond that, it must first deliver one part in this many. */
  private static final int PROOF_RATIO = 8;

  /** ND4J's methods that make a buffer of the length that a stream claims, and then read it. */
  private static final Set<String> READERS =
      Set.of(
          "org.nd4j.linalg.factory.Nd4j.read",
          "org.nd4j.linalg.api.ndarray.BaseNDArrayProxy.read",
          "org.nd4j.compression.impl.Gzip.decompress",
          "org.nd4j.compression.impl.NoOp.decompress");

  /** The most frames that lie between one of those and the buffer factory. */
  private static final int READER_DEPTH = 8;

  private final InputStream in;
  private final ByteOrder order;
  private final long claimedBytes;

  private Wire(InputStream in, ByteOrder order, long claimedBytes) {
    this.in = in;
    this.order = order;
    this.claimedBytes = claimedBytes;
  }

  /**
   * Whether a buffer of this length is being made on a stream's word alone. ND4J's readers are
   * static and do not say so, which leaves the stack as the only witness.
   */
  static boolean isOnlyClaimed(long length) {
    return length > TRUSTED_LENGTH
        && StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .limit(READER_DEPTH)
                        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                        .anyMatch(READERS::contains));
  }

  /**
   * Reads elements into new memory, which grows only as they arrive.
   *
   * @param presentBytes how many bytes the stream is known to have
   * @throws EOFException if it has fewer than {@code length} elements
   */
  public static Span read(
      InputStream in,
      ByteOrder order,
      DataType type,
      long length,
      long presentBytes,
      MemoryWorkspace workspace)
      throws IOException {
    Wire wire = new Wire(in, order, Span.bytesFor(type, length));
    return wire.readFirst(type, length, presentBytes / Span.bytesFor(type, 1), workspace);
  }

  /** Fills a span. */
  static void read(InputStream in, ByteOrder order, Span target) throws IOException {
    new Wire(in, order, target.bytes()).fill(target, 0);
  }

  private Span readFirst(DataType type, long length, long present, MemoryWorkspace workspace)
      throws IOException {
    Span proof =
        length <= Math.max(TRUSTED_LENGTH, present)
            ? null
            : readFirst(type, length / PROOF_RATIO, present, null);
    Span whole = Span.allocate(type, length, false, workspace);
    if (proof != null) {
      whole.asBytes().copy(proof.asBytes());
      proof.close();
    }
    fill(whole, proof == null ? 0 : proof.bytes());
    return whole;
  }

  private void fill(Span target, long fromByte) throws IOException {
    // Stored as BOOL, every byte but 0 becomes 1.
    Span bytes = target.type == DataType.BOOL ? target : target.asBytes();
    byte[] stretch = new byte[0];
    for (long done = fromByte; done < bytes.length; done += stretch.length) {
      stretch = resized(stretch, bytes.length - done);
      int got = in.readNBytes(stretch, 0, stretch.length);
      if (got < stretch.length) {
        throw new EOFException(
            "the data is cut short: it has " + (done + got) + " of " + claimedBytes + " bytes");
      }
      bytes.slice(done, got).copyFromArray(reorder(stretch, target.width, order));
    }
  }

  static void write(OutputStream out, ByteOrder order, Span source) throws IOException {
    Span bytes = source.asBytes();
    byte[] stretch = new byte[0];
    for (long done = 0; done < bytes.length; done += stretch.length) {
      stretch = resized(stretch, bytes.length - done);
      out.write(reorder(bytes.copyToArray(stretch, done, 1), source.width, order));
    }
  }

  /** All of a span's bytes. */
  public static byte[] bytes(Span source, ByteOrder order) {
    byte[] bytes = new byte[RustBuffer.arrayLength(source.bytes())];
    return reorder(source.asBytes().copyToArray(bytes, 0, 1), source.width, order);
  }

  private static byte[] resized(byte[] stretch, long remaining) {
    int size = (int) Math.min(STRETCH_BYTES, remaining);
    return size == stretch.length ? stretch : new byte[size];
  }

  /** Turns native order into {@code order}, or back, in place. */
  private static byte[] reorder(byte[] bytes, int width, ByteOrder order) {
    if (width == 1 || order == ByteOrder.nativeOrder()) {
      return bytes;
    }
    ByteBuffer from = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    ByteBuffer to = ByteBuffer.wrap(bytes).order(order);
    if (width == Short.BYTES) {
      to.asShortBuffer().put(from.asShortBuffer());
    } else if (width == Integer.BYTES) {
      to.asIntBuffer().put(from.asIntBuffer());
    } else {
      to.asLongBuffer().put(from.asLongBuffer());
    }
    return bytes;
  }
}
