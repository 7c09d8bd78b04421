package org.nd4jrust.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4jrust.memory.Span;

/**
 * Strings, stored as ND4J stores them: for n strings, n + 1 offsets of 64 bits, and then the UTF-8
 * bytes that those count into. As on other backends, a root's {@code length()} is its size in
 * bytes. A view's offset and length count strings, and it always reads its root's present storage.
 */
public final class TextBuffer extends RustBuffer {
  private static final long serialVersionUID = 1;

  /** The number of strings. */
  private long count;

  private TextBuffer(Span storage, long count) {
    super(storage);
    this.count = count;
  }

  /** A new buffer of these strings. It is in no workspace, because its size can change. */
  public static TextBuffer of(Collection<String> strings) {
    return new TextBuffer(store(strings), strings.size());
  }

  /** A new buffer of empty strings. */
  static TextBuffer blank(long count) {
    long words = Span.bytesFor(DataType.UTF8, count) + 1;
    return new TextBuffer(
        Span.allocate(DataType.INT64, words, true, null).as(DataType.UTF8), count);
  }

  /** A copy of the storage of {@code count} strings that starts at the position of some bytes. */
  static TextBuffer parse(ByteBuffer bytes, long count) {
    ByteBuffer source = bytes.slice().order(ByteOrder.nativeOrder());
    if (count < 0 || count >= source.remaining() / Long.BYTES) {
      throw malformed(source.remaining());
    }
    long text = source.getLong((int) count * Long.BYTES);
    if (text < 0 || text > source.remaining() - headerBytes(count)) {
      throw malformed(source.remaining());
    }
    Span storage = Span.allocate(DataType.UTF8, headerBytes(count) + text, false, null);
    storage.asByteBuffer().put(source.limit((int) storage.length));
    if (countIn(storage) != count) {
      throw malformed(storage.length);
    }
    return new TextBuffer(storage, count);
  }

  private static long headerBytes(long count) {
    return (count + 1) * Long.BYTES;
  }

  private static Span store(Collection<String> strings) {
    List<byte[]> encoded = new ArrayList<>(strings.size());
    long[] offsets = new long[strings.size() + 1];
    for (String string : strings) {
      if (string == null) {
        throw new IllegalArgumentException("create: string " + encoded.size() + " is null");
      }
      byte[] bytes = string.getBytes(UTF_8);
      offsets[encoded.size() + 1] = offsets[encoded.size()] + bytes.length;
      encoded.add(bytes);
    }
    long header = headerBytes(encoded.size());
    Span storage = Span.allocate(DataType.UTF8, header + offsets[encoded.size()], false, null);
    storage.as(DataType.INT64).copyFromArray(offsets);
    Span bytes = storage.asBytes();
    for (int i = 0; i < encoded.size(); i++) {
      bytes.slice(header + offsets[i], encoded.get(i).length).copyFromArray(encoded.get(i));
    }
    return storage;
  }

  /** Checks the offsets. Only one count makes them and the text add up to the whole. */
  private static long countIn(Span storage) {
    Span offsets = storage.as(DataType.INT64);
    long previous = 0;
    for (long i = 0; i < offsets.length; i++) {
      long offset = offsets.getBits(i);
      if (offset < previous || i == 0 && offset != 0) {
        break;
      } else if (offset == storage.length - headerBytes(i)) {
        return i;
      }
      previous = offset;
    }
    throw malformed(storage.length);
  }

  private static IllegalArgumentException malformed(long bytes) {
    return new IllegalArgumentException(
        "the offsets in " + bytes + " bytes of UTF8 data do not describe its strings");
  }

  /** The number of strings. */
  public long count() {
    return count;
  }

  /** One of the strings. */
  public String getString(long index) {
    if (index < 0 || index >= count) {
      throw new IllegalArgumentException("getString: index " + index + " among " + count);
    }
    TextBuffer root = (TextBuffer) root();
    Span storage = root.usable("getString");
    Span offsets = storage.as(DataType.INT64);
    long start = offsets.getBits(offset + index);
    long size = offsets.getBits(offset + index + 1) - start;
    Span text = storage.slice(headerBytes(root.count) + start, size);
    return new String(Wire.bytes(text, ByteOrder.nativeOrder()), UTF_8);
  }

  /** Replaces the strings at these indices. It rebuilds the root's storage, so do many at once. */
  public void put(long[] indices, List<String> replacements) {
    TextBuffer root = (TextBuffer) root();
    List<String> all = root.strings();
    for (int i = 0; i < indices.length; i++) {
      int index = Objects.checkIndex(arrayLength(indices[i]), arrayLength(count));
      all.set((int) offset + index, replacements.get(i));
    }
    root.adopt(store(all));
  }

  private List<String> strings() {
    List<String> strings = new ArrayList<>(arrayLength(count));
    for (long i = 0; i < count; i++) {
      strings.add(getString(i));
    }
    return strings;
  }

  @Override
  public RustBuffer view(long start, long viewed) {
    TextBuffer root = (TextBuffer) root();
    if (start < 0 || viewed < 0 || viewed > root.count - start) {
      throw new IllegalArgumentException(
          String.format("%d strings at offset %d leave a buffer of %d", viewed, start, root.count));
    }
    return new TextBuffer(root.usable("view").slice(0, viewed), viewed).within(root, start);
  }

  @Override
  public DataBuffer dup() {
    return of(strings());
  }

  @Override
  public DataBuffer reallocate(long newLength) {
    throw new UnsupportedOperationException(
        "reallocate: a UTF8 buffer has the size of its strings");
  }

  @Override
  public byte[] asBytes() {
    return root() == this ? super.asBytes() : dup().asBytes();
  }

  @Override
  public void write(DataOutputStream out) throws IOException {
    if (root() == this) {
      super.write(out);
    } else {
      dup().write(out);
    }
  }

  @Override
  public void read(DataInputStream in, AllocationMode mode, long bytes, DataType stored) {
    requireKind(stored);
    Span storage = receive(in, bytes, stored);
    count = countIn(storage);
    replace(storage);
  }

  @Override
  public boolean wasClosed() {
    return root().uncheckedSpan().wasClosed();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TextBuffer && strings().equals(((TextBuffer) other).strings());
  }

  @Override
  public int hashCode() {
    return strings().hashCode();
  }

  @Override
  public String toString() {
    return strings().toString();
  }
}
