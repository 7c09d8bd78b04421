package org.nd4jrust.memory;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4jrust.jni.NativeCuda;
import org.nd4jrust.jni.NativeMemory;
import org.nd4jrust.jni.NativeTransfer;

/**
 * Adjacent elements of one type. A single read of a span gives an address, a length and a type that
 * belong together whatever other threads do. Every array has one, so it is kept to 48 bytes, and
 * one that owns its memory doubles as the lease on it.
 */
public final class Span extends Lease {
  /**
   * By ordinal, since {@code DataType}'s own methods are switches. A width of 0 means no buffers.
   */
  private static final byte[] WIDTHS = new byte[DataType.values().length];

  private static final byte[] CODES = new byte[WIDTHS.length];

  /** A bit for the ordinal of each floating type. */
  private static final long FLOATING;

  static {
    long floating = 0;
    for (DataType type : DataType.values()) {
      if (type != DataType.COMPRESSED && type != DataType.UNKNOWN) {
        WIDTHS[type.ordinal()] = (byte) (type == DataType.UTF8 ? 1 : type.width());
        CODES[type.ordinal()] = (byte) type.toInt();
        floating |= type.isFPType() ? 1L << type.ordinal() : 0;
      }
    }
    FLOATING = floating;
  }

  /** The first element. Keep this span reachable for as long as the address is in use. */
  public final long address;

  /** The number of elements. */
  public final long length;

  /** The element type. */
  public final DataType type;

  /** The type's number in the native library. */
  public final byte code;

  /** Bytes per element. */
  public final byte width;

  final Block block;
  private final boolean floating;
  private final Lease lease;

  /** Without a lease, the span is its own. */
  Span(Block block, long address, long length, DataType type, Lease lease) {
    this.block = block;
    this.address = address;
    this.length = length;
    this.type = type;
    this.code = CODES[type.ordinal()];
    this.width = WIDTHS[type.ordinal()];
    this.floating = (FLOATING >> type.ordinal() & 1) != 0;
    this.lease = lease == null ? this : lease;
  }

  /** New memory, from the workspace if there is one. */
  public static Span allocate(
      DataType type, long length, boolean zeroed, MemoryWorkspace workspace) {
    long bytes = bytesFor(type, length);
    if (workspace instanceof RustWorkspace) {
      return ((RustWorkspace) workspace).allocate(type, length, zeroed);
    }
    if (bytes <= Slab.TINY_BYTES) {
      return LocalMemory.get().tiny.carve(type, length, bytes);
    }
    Span span = LocalMemory.get().allocate(type, length, bytes, zeroed && !Residence.ON_GPU);
    Residence.renew(span.address, bytes, zeroed);
    return span;
  }

  /** Memory that {@code owner} keeps alive, and that is taken on trust. */
  public static Span foreign(long address, DataType type, long length, Object owner) {
    if (address == 0 && length > 0) {
      throw new IllegalArgumentException("a null pointer cannot hold " + length + " elements");
    }
    Block block = new Block(new Mapping(address, bytesFor(type, length), owner));
    return new Span(block, address, length, type, null);
  }

  /** The same for a buffer, whose owner may go on using the memory directly. */
  public static Span shared(long address, DataType type, long length, Object owner) {
    Span span = foreign(address, type, length, owner);
    Residence.exposeTo(span.block, span);
    return span;
  }

  static Span bytesOf(Block block, long address, long bytes) {
    return new Span(block, address, bytes, DataType.UINT8, new Lease());
  }

  /** The size of {@code length} elements. Those of UTF8 are single bytes. */
  public static long bytesFor(DataType type, long length) {
    int width = WIDTHS[type.ordinal()];
    if (width == 0) {
      throw new UnsupportedOperationException("nd4j-rust has no buffers of type " + type);
    }
    if (length < 0 || length > Long.MAX_VALUE / 16) {
      throw new IllegalArgumentException("a buffer cannot have " + length + " elements");
    }
    return length * width;
  }

  /** The address, for a program to use until the next op on these elements. */
  public long addressOnHost() {
    Residence.whileOnHost(this, () -> {});
    return address;
  }

  /** The size in bytes. */
  public long bytes() {
    return length * width;
  }

  /** Whether the type is floating, and {@code count} is from 0 to the length. */
  public boolean holdsFloats(long count) {
    return floating && count >= 0 && count <= length;
  }

  /** Part of this span, under the same lease. */
  public Span slice(long offset, long count) {
    if (offset < 0 || count < 0 || count > length - offset) {
      throw new IllegalArgumentException(
          String.format("%d elements at offset %d leave a buffer of %d", count, offset, length));
    }
    return new Span(block, address + offset * width, count, type, lease);
  }

  /** The same memory as bytes. */
  public Span asBytes() {
    return as(DataType.UINT8);
  }

  /** The same memory as another type, for which it must be aligned. */
  public Span as(DataType other) {
    return new Span(block, address, bytes() / bytesFor(other, 1), other, lease);
  }

  /**
   * This span, if it may still be used.
   *
   * @throws IllegalStateException if it was closed
   * @throws org.nd4j.linalg.exception.ND4JIllegalStateException if its workspace has ended
   */
  public Span checked(String operation, String argument) {
    if (lease.ended) {
      throw lease.refusal(operation + ": " + argument);
    }
    return this;
  }

  /** Whether {@link #close()} was called on this span or on one that shares its lease. */
  public boolean wasClosed() {
    return lease.closed;
  }

  /** Whether it is neither closed nor in a workspace that has ended. */
  public boolean isUsable() {
    return !lease.ended;
  }

  /** Ends the lease, and returns a closed span that no longer keeps the memory mapped. */
  public Span close() {
    synchronized (lease) {
      if (!wasClosed()) {
        lease.ended = true;
        lease.closed = true;
        if (lease instanceof Span) {
          LocalMemory.recycle((Span) lease);
        }
      }
    }
    Span stub = new Span(null, 0, 0, type, null);
    stub.ended = true;
    stub.closed = true;
    return stub;
  }

  /** An element's bits, sign-extended. As on other backends, it may be read after its workspace. */
  public long getBits(long index) {
    if (wasClosed()) {
      checked("get", "the buffer");
    }
    long target = addressOf(index);
    if (Residence.ON_GPU) {
      long bits = NativeCuda.get(address, bytes(), target, width);
      Reference.reachabilityFence(this);
      return bits;
    }
    ByteBuffer window = block.mapping.windowOf(target);
    int at = block.mapping.indexOf(target);
    long bits =
        width == 4
            ? window.getInt(at)
            : width == 8 ? window.getLong(at) : width == 2 ? window.getShort(at) : window.get(at);
    Reference.reachabilityFence(this);
    return bits;
  }

  /** Stores the low bits of {@code bits} as an element. */
  public void putBits(long index, long bits) {
    long target = checked("put", "the buffer").addressOf(index);
    if (Residence.ON_GPU) {
      NativeCuda.put(address, bytes(), target, width, bits);
      Reference.reachabilityFence(this);
      return;
    }
    ByteBuffer window = block.mapping.windowOf(target);
    int at = block.mapping.indexOf(target);
    if (width == 4) {
      window.putInt(at, (int) bits);
    } else if (width == 8) {
      window.putLong(at, bits);
    } else if (width == 2) {
      window.putShort(at, (short) bits);
    } else {
      window.put(at, (byte) bits);
    }
    Reference.reachabilityFence(this);
  }

  private long addressOf(long index) {
    if (index < 0 || index >= length) {
      throw new IndexOutOfBoundsException("index " + index + " in a buffer of " + length);
    }
    return address + index * width;
  }

  /** Sets every element. */
  public void fill(Number value) {
    NativeTransfer.fill(Scalars.bits(value), Scalars.isInteger(value), address, length, code);
    Reference.reachabilityFence(this);
  }

  /** Converts {@code count} evenly spaced elements of {@code source} into this span. */
  public void copy(long count, long offset, long increment, Span source, long from, long step) {
    NativeTransfer.copy(
        count,
        source.address,
        source.length,
        source.code,
        from,
        step,
        address,
        length,
        code,
        offset,
        increment);
    Reference.reachabilityFence(this);
    Reference.reachabilityFence(source);
  }

  /** Converts all of {@code source} into the start of this span. */
  public void copy(Span source) {
    if (Residence.ON_GPU && (isForeign() || source.isForeign())) {
      Residence.whileOnHost(
          this, () -> Residence.whileOnHost(source, () -> copy(source.length, 0, 1, source, 0, 1)));
    } else {
      copy(source.length, 0, 1, source, 0, 1);
    }
  }

  /** Whether it came from a pointer, which may lead into our own blocks and bypass every op. */
  private boolean isForeign() {
    return block == null || block.chunk == null;
  }

  /** Converts all of a Java primitive array into the start of this span. */
  public void copyFromArray(Object array) {
    NativeTransfer.exchange(array, false, address, length, code, 0, 1);
    Reference.reachabilityFence(this);
  }

  /** Fills a Java primitive array from evenly spaced elements, and returns it. */
  public <A> A copyToArray(A array, long offset, long increment) {
    NativeTransfer.exchange(array, true, address, length, code, offset, increment);
    Reference.reachabilityFence(this);
    return array;
  }

  /** A direct buffer in native order. It and every buffer made from it keep the memory mapped. */
  public ByteBuffer asByteBuffer() {
    if (bytes() > Integer.MAX_VALUE) {
      throw new IllegalStateException("a ByteBuffer cannot hold " + bytes() + " bytes");
    }
    ByteBuffer buffer =
        length == 0 ? ByteBuffer.allocateDirect(0) : NativeMemory.window(address, (int) bytes());
    return Holds.holding(buffer, this).order(ByteOrder.nativeOrder());
  }
}
