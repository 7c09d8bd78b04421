package org.nd4jrust.ops.custom;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.Layout;
import org.nd4jrust.array.Operand;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.jni.NativeCustom;
import org.nd4jrust.jni.NativeMemory;
import org.nd4jrust.memory.Span;
import org.nd4jrust.ops.random.RustRandom;

/**
 * One call of a named op, written straight into native memory that each thread reuses.
 *
 * <pre>{@code
 * try (Call call = NamedOp.of("stack").call()) {
 *   return call.input(a).input(b).integer(0).runAllocating()[0];
 * }
 * }</pre>
 */
public final class Call implements AutoCloseable {
  private static final int USUAL_WORDS = 512;
  private static final ThreadLocal<Call> REUSED = ThreadLocal.withInitial(Call::new);

  /** Null while this is not in use. */
  private NamedOp op;

  private Span frame;
  private ByteBuffer words;
  private int length;

  /** Keeps the memory and layouts of the arrays reachable until the call is closed. */
  private Object[] held = new Object[16];

  private int heldCount;
  private boolean hasShapelessInput;
  private boolean hasShapedEmptyInput;

  /** The generator that has lent a position, until the op has run. */
  private RustRandom lender;

  private long position;

  private Call() {
    grow(USUAL_WORDS);
  }

  static Call open(NamedOp op) {
    Call call = REUSED.get();
    // Reading an argument can run another op, as when it is compressed.
    if (call.op != null) {
      call = new Call();
    }
    call.op = op;
    return call;
  }

  /** Adds an input. */
  public Call input(INDArray array) {
    Layout layout = array(NativeCustom.INPUT, array, "an input");
    if (layout.length == 0) {
      hasShapelessInput |= layout.rank() == 0;
      hasShapedEmptyInput |= layout.rank() > 0;
    }
    return this;
  }

  /** Adds a vector of indices as an input, outside any workspace. */
  public Call input(int[] indices) {
    Span span = Span.allocate(DataType.INT32, indices.length, false, null);
    span.copyFromArray(indices);
    array(NativeCustom.INPUT, span, Layout.dense(span.type, new long[] {span.length}, 'c'));
    return this;
  }

  /** Adds an output. */
  public Call output(INDArray array) {
    array(NativeCustom.OUTPUT, array, "an output");
    return this;
  }

  /** Adds an integer argument. */
  public Call integer(long value) {
    return item(NativeCustom.INTEGER, value);
  }

  /** Adds integer arguments. */
  public Call integers(int[] values) {
    for (int value : values) {
      integer(value);
    }
    return this;
  }

  /** Adds a real argument. */
  public Call real(double value) {
    return item(NativeCustom.REAL, Double.doubleToRawLongBits(value));
  }

  /** Adds a boolean argument. */
  public Call flag(boolean value) {
    return item(NativeCustom.FLAG, value ? 1 : 0);
  }

  /** Adds a type argument. */
  public Call type(DataType value) {
    return item(NativeCustom.TYPE, value.toInt());
  }

  /** Gives a random op the stream's next position, which goes back if the op does not run. */
  public Call random(RustRandom stream) {
    lender = stream;
    position = stream.takePosition();
    return item(NativeCustom.RANDOM, stream.rootState()).item(NativeCustom.RANDOM, position);
  }

  /** Computes into the outputs that were added. */
  public void run() {
    NativeCustom.run(op.number, Nd4j.defaultFloatingPointType().toInt(), frame.address, length);
    lender = null;
  }

  /** Computes into new arrays, and returns them. */
  public INDArray[] runAllocating() {
    INDArray[] outputs = allocate();
    run();
    return outputs;
  }

  /** Adds new arrays of unspecified values as the outputs, and returns them. */
  public INDArray[] allocate() {
    List<Layout> layouts = shapes();
    INDArray[] outputs = new INDArray[layouts.size()];
    for (int i = 0; i < outputs.length; i++) {
      Layout layout = layouts.get(i);
      outputs[i] = isShapeless(layout) ? Nd4j.empty(layout.type) : RustArray.uninitialized(layout);
      output(outputs[i]);
    }
    return outputs;
  }

  /** The dense layouts of the op's outputs. */
  List<Layout> shapes() {
    int defaultFloat = Nd4j.defaultFloatingPointType().toInt();
    int room;
    int needed = 0;
    do {
      reserve(needed);
      room = (int) frame.length - length;
      needed = NativeCustom.shapes(op.number, defaultFloat, frame.address, length, room);
    } while (needed > room);

    List<Layout> layouts = new ArrayList<>(2);
    for (int at = length; at < length + needed; ) {
      DataType type = DataType.fromInt((int) word(at++));
      char order = word(at++) == 0 ? 'c' : 'f';
      long[] shape = new long[(int) word(at++)];
      for (int axis = 0; axis < shape.length; axis++) {
        shape[axis] = word(at++);
      }
      try {
        layouts.add(Layout.dense(type, shape, order));
      } catch (IllegalArgumentException tooLarge) {
        throw new IllegalArgumentException(op.name + ": " + tooLarge.getMessage(), tooLarge);
      }
    }
    return layouts;
  }

  /** Native code sees {@code Nd4j.empty} as shape [0], so that shape may stand for it in turn. */
  boolean isShapeless(Layout output) {
    return hasShapelessInput && !hasShapedEmptyInput && output.length == 0 && output.rank() == 1;
  }

  @Override
  public void close() {
    if (lender != null) {
      lender.giveBack(position);
      lender = null;
    }
    Arrays.fill(held, 0, heldCount, null);
    heldCount = 0;
    length = 0;
    hasShapelessInput = false;
    hasShapedEmptyInput = false;
    op = null;
    if (frame.length > USUAL_WORDS) {
      REUSED.remove();
    }
  }

  private Layout array(int tag, INDArray array, String argument) {
    Operand operand = new Operand(array, op.name, argument);
    array(tag, operand.span, operand.layout);
    return operand.layout;
  }

  private void array(int tag, Span span, Layout layout) {
    if (heldCount == held.length) {
      held = Arrays.copyOf(held, 2 * heldCount);
    }
    held[heldCount++] = span;
    held[heldCount++] = layout;
    reserve(5);
    put(tag);
    put(span.address);
    put(span.length);
    put(span.code);
    put(layout.address);
  }

  private Call item(int tag, long value) {
    reserve(2);
    put(tag);
    put(value);
    return this;
  }

  private long word(int index) {
    return words.getLong(index * Long.BYTES);
  }

  private void put(long word) {
    words.putLong(length++ * Long.BYTES, word);
  }

  private void reserve(long count) {
    if (length + count > frame.length) {
      grow(2 * (length + count));
    }
  }

  private void grow(long capacity) {
    if (capacity > Integer.MAX_VALUE / Long.BYTES) {
      throw new IllegalArgumentException(op.name + ": there are too many arrays for one call");
    }
    Span larger = Span.allocate(DataType.INT64, capacity, false, null);
    ByteBuffer window = NativeMemory.window(larger.address, (int) larger.bytes());
    if (frame != null) {
      window.put(words);
    }
    words = window.clear().order(ByteOrder.nativeOrder());
    frame = larger;
  }
}
