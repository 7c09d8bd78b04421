package org.nd4jrust.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.BooleanPointer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.ShortPointer;
import org.bytedeco.javacpp.indexer.Bfloat16Indexer;
import org.bytedeco.javacpp.indexer.BooleanIndexer;
import org.bytedeco.javacpp.indexer.ByteIndexer;
import org.bytedeco.javacpp.indexer.DoubleIndexer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.bytedeco.javacpp.indexer.HalfIndexer;
import org.bytedeco.javacpp.indexer.Indexer;
import org.bytedeco.javacpp.indexer.IntIndexer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.bytedeco.javacpp.indexer.ShortIndexer;
import org.bytedeco.javacpp.indexer.UByteIndexer;
import org.bytedeco.javacpp.indexer.UIntIndexer;
import org.bytedeco.javacpp.indexer.UShortIndexer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;
import org.nd4jrust.jni.NativeMemory;

/**
 * JavaCPP's pointers and indexers over a span. They are made only on request, because the first one
 * loads JavaCPP's native library.
 */
public final class Pointers {
  /** What a pointer that has no limit is taken to reach. */
  private static final long UNKNOWN_BYTES = 1L << 48;

  private Pointers() {}

  /**
   * The bytes from a caller's pointer on, up to its limit if it has one.
   *
   * @param argument names the pointer in messages
   */
  public static Span bytesAt(Pointer pointer, String argument) {
    if (pointer == null || pointer.isNull()) {
      throw new IllegalArgumentException(argument + " is a null pointer");
    }
    // A workspace's pointer counts elements of a type that it does not know.
    boolean typed = !(pointer instanceof PagedPointer);
    long width = typed ? pointer.sizeof() : 1;
    long bytes =
        typed && pointer.limit() > 0
            ? Math.max(0, pointer.limit() - pointer.position()) * width
            : UNKNOWN_BYTES;
    long address = pointer.address() + pointer.position() * width;
    return Span.foreign(address, DataType.UINT8, bytes, pointer);
  }

  /** A pointer of the span's type. It keeps the memory mapped, as do its casts and byte buffers. */
  public static Pointer pointer(Span span) {
    Pointer raw = new Holder(span);
    switch (span.type) {
      case DOUBLE:
        return new DoublePointer(raw) {
          @Override
          public ByteBuffer asByteBuffer() {
            return bufferAt(this, span);
          }
        };
      case FLOAT:
        return new FloatPointer(raw) {
          @Override
          public ByteBuffer asByteBuffer() {
            return bufferAt(this, span);
          }
        };
      case LONG:
      case UINT64:
        return new LongPointer(raw) {
          @Override
          public ByteBuffer asByteBuffer() {
            return bufferAt(this, span);
          }
        };
      case INT:
      case UINT32:
        return new IntPointer(raw) {
          @Override
          public ByteBuffer asByteBuffer() {
            return bufferAt(this, span);
          }
        };
      case SHORT:
      case UINT16:
      case HALF:
      case BFLOAT16:
        return new ShortPointer(raw) {
          @Override
          public ByteBuffer asByteBuffer() {
            return bufferAt(this, span);
          }
        };
      case BOOL:
        return new BooleanPointer(raw) {
          @Override
          public ByteBuffer asByteBuffer() {
            return bufferAt(this, span);
          }
        };
      default:
        return new BytePointer(raw) {
          @Override
          public ByteBuffer asByteBuffer() {
            return bufferAt(this, span);
          }
        };
    }
  }

  private static ByteBuffer bufferAt(Pointer pointer, Span span) {
    if (pointer.isNull()) {
      return null;
    }
    // JavaCPP takes a limit of 0 for one element, which an empty span does not have.
    long limit =
        pointer.limit() > 0 ? pointer.limit() : Math.min(span.length, pointer.position() + 1);
    if (limit * span.width > Integer.MAX_VALUE) {
      throw new IllegalStateException("a ByteBuffer cannot hold " + limit * span.width + " bytes");
    }
    if (limit == 0) {
      return ByteBuffer.allocateDirect(0).order(ByteOrder.nativeOrder());
    }
    ByteBuffer whole = NativeMemory.window(pointer.address(), (int) limit * span.width);
    whole.position(Math.toIntExact(pointer.position() * span.width));
    return Holds.holding(whole, span).order(ByteOrder.nativeOrder());
  }

  /** JavaCPP's casts keep their source reachable only if it has an owner, such as a buffer. */
  private static final class Holder extends Pointer {
    private static final ByteBuffer OWNER = ByteBuffer.allocateDirect(1);

    final Span held;

    Holder(Span span) {
      super(OWNER);
      held = span;
      address = span.address;
      capacity = span.length;
      limit = span.length;
      Residence.exposeTo(this, span);
    }
  }

  /** The indexer that ND4J's users expect for the span's type. */
  public static Indexer indexer(Span span) {
    Pointer pointer = pointer(span);
    switch (span.type) {
      case DOUBLE:
        return DoubleIndexer.create((DoublePointer) pointer);
      case FLOAT:
        return FloatIndexer.create((FloatPointer) pointer);
      case HALF:
        return HalfIndexer.create((ShortPointer) pointer);
      case BFLOAT16:
        return Bfloat16Indexer.create((ShortPointer) pointer);
      case LONG:
      case UINT64:
        return LongIndexer.create((LongPointer) pointer);
      case INT:
        return IntIndexer.create((IntPointer) pointer);
      case UINT32:
        return UIntIndexer.create((IntPointer) pointer);
      case SHORT:
        return ShortIndexer.create((ShortPointer) pointer);
      case UINT16:
        return UShortIndexer.create((ShortPointer) pointer);
      case BYTE:
      case UTF8:
        return ByteIndexer.create((BytePointer) pointer);
      case UBYTE:
        return UByteIndexer.create((BytePointer) pointer);
      default:
        return BooleanIndexer.create((BooleanPointer) pointer);
    }
  }
}
