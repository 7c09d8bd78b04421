package org.nd4jrust.array;

import com.google.flatbuffers.FlatBufferBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.nd4j.graph.FlatArray;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.buffer.TextBuffer;

/** Elements of UTF8 arrays. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class TextArray extends StoredArray {
  private static final long serialVersionUID = 1;

  TextArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  private TextBuffer text(String operation) {
    DataBuffer buffer = plainData();
    if (!(buffer instanceof TextBuffer)) {
      throw new UnsupportedOperationException(
          operation + ": the array is " + (isS() ? "empty" : dataType() + ", not UTF8"));
    }
    return (TextBuffer) buffer;
  }

  /** Counts in the array's own order, as {@code getDouble} does. */
  @Override
  public String getString(long index) {
    Layout layout = layout();
    TextBuffer text = text("getString");
    if (index < 0 || index >= layout.length) {
      throw new IllegalArgumentException("getString: index " + index + " is outside " + layout);
    }
    return text.getString(layout.offsetOf(index, layout.order));
  }

  /** Every string, in row-major order. */
  final List<String> strings() {
    Layout layout = layout();
    List<String> strings = new ArrayList<>();
    for (long i = 0; i < layout.length; i++) {
      strings.add(text("getString").getString(layout.offsetOf(i, 'c')));
    }
    return strings;
  }

  /** Copies as many strings in row-major order, or repeats a single one. */
  final INDArray assignText(INDArray source) {
    Layout layout = layout();
    TextArray from = RustArray.of(source, "assign", "the source");
    if (from.dataType() != DataType.UTF8 || from.length() != layout.length && from.length() != 1) {
      throw new IllegalArgumentException(
          String.format(
              "assign: a UTF8 array of shape %s cannot take a %s array of shape %s",
              layout, from.dataType(), from.layout()));
    }
    if (layout.length > 0) {
      long[] slots = LongStream.range(0, layout.length).map(i -> layout.offsetOf(i, 'c')).toArray();
      text("assign")
          .put(
              slots,
              from.length() == 1
                  ? Collections.nCopies(slots.length, from.getString(0))
                  : from.strings());
    }
    return this;
  }

  /** ND4J says that no UTF8 array is a view, and so would store the whole buffer for part of it. */
  @Override
  public boolean isView() {
    DataBuffer buffer = data;
    return buffer instanceof TextBuffer
        ? buffer.originalDataBuffer() != null || length() < ((TextBuffer) buffer).count()
        : super.isView();
  }

  @Override
  protected int stringBuffer(FlatBufferBuilder builder, DataBuffer buffer) {
    return FlatArray.createBufferVector(builder, buffer.asBytes());
  }
}
