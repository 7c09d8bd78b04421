package org.nd4jrust.memory;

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
import org.nd4j.linalg.api.memory.pointers.PagedPointer;

/**
 * JavaCPP's pointers and indexers over a span. They are made only on request, because the first one
 * loads JavaCPP's native library.
 */
public final class Pointers {
  private Pointers() {}

  /** A pointer of the span's type, which keeps its memory mapped. */
  public static Pointer pointer(Span span) {
    Pointer raw = new PagedPointer(span.address).capacity(span.length);
    switch (span.type) {
      case DOUBLE:
        return new DoublePointer(raw) {
          final Span held = span;
        };
      case FLOAT:
        return new FloatPointer(raw) {
          final Span held = span;
        };
      case LONG:
      case UINT64:
        return new LongPointer(raw) {
          final Span held = span;
        };
      case INT:
      case UINT32:
        return new IntPointer(raw) {
          final Span held = span;
        };
      case SHORT:
      case UINT16:
      case HALF:
      case BFLOAT16:
        return new ShortPointer(raw) {
          final Span held = span;
        };
      case BOOL:
        return new BooleanPointer(raw) {
          final Span held = span;
        };
      default:
        return new BytePointer(raw) {
          final Span held = span;
        };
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
        return ByteIndexer.create((BytePointer) pointer);
      case UBYTE:
        return UByteIndexer.create((BytePointer) pointer);
      default:
        return BooleanIndexer.create((BooleanPointer) pointer);
    }
  }
}
