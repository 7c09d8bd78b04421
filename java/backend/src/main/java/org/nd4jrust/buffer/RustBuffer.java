package org.nd4jrust.buffer;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.indexer.Indexer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4jrust.memory.Pointers;
import org.nd4jrust.memory.Span;
import org.nd4jrust.memory.SpanBuffer;

/**
 * A root buffer, or a view of one. As on other backends, a view's {@code address()}, {@code
 * pointer()} and {@code asNio()} refer to the root, and all else to the view's own elements.
 */
public class RustBuffer extends SpanBuffer {
  private static final long serialVersionUID = 1;

  RustBuffer(Span span) {
    adopt(span);
  }

  /** A root buffer over a span of numbers that is in no workspace. */
  public static RustBuffer over(Span span) {
    return new RustBuffer(span);
  }

  /** A new root buffer, in the workspace if there is one. */
  public static RustBuffer allocate(
      DataType type, long length, boolean zeroed, MemoryWorkspace workspace) {
    if (type == DataType.UTF8) {
      return TextBuffer.blank(length);
    }
    RustBuffer buffer = new RustBuffer(Span.allocate(type, length, zeroed, workspace));
    if (workspace != null && workspace.getWorkspaceType() != MemoryWorkspace.Type.DUMMY) {
      buffer.attach(workspace, workspace.getGenerationId());
    }
    return buffer;
  }

  /** A new root buffer that holds a Java primitive array, converted. */
  public static RustBuffer of(DataType type, Object values, MemoryWorkspace workspace) {
    RustBuffer buffer = allocate(type, Array.getLength(values), false, workspace);
    buffer.span.copyFromArray(values);
    return buffer;
  }

  /** A view whose {@code start} counts from the root, as offsets do throughout ND4J. */
  public RustBuffer view(long start, long count) {
    RustBuffer root = root();
    return new RustBuffer(root.readable("view").slice(start, count)).within(root, start);
  }

  /** Makes this new buffer a view. */
  final RustBuffer within(RustBuffer root, long start) {
    offset = start;
    originalOffset = start;
    underlyingLength = root.length;
    wrappedDataBuffer = root;
    originalBuffer = root;
    if (root.attached) {
      attach(root.parentWorkspace, root.workspaceGenerationId);
    }
    return this;
  }

  /** The memory, without any check that it may be used. Its element access checks for itself. */
  public final Span uncheckedSpan() {
    return span;
  }

  final void adopt(Span memory) {
    span = memory;
    type = memory.type;
    length = memory.length;
    underlyingLength = memory.length;
    elementSize = memory.width;
    allocationMode = AllocationMode.MIXED_DATA_TYPES;
  }

  private void attach(MemoryWorkspace workspace, long generation) {
    attached = true;
    parentWorkspace = workspace;
    workspaceGenerationId = generation;
  }

  /** Moves to new memory. Existing views keep the old, and this buffer becomes a root. */
  final void replace(Span memory) {
    adopt(memory);
    offset = 0;
    originalOffset = 0;
    wrappedDataBuffer = null;
    originalBuffer = null;
    if (attached) {
      workspaceGenerationId = parentWorkspace.getGenerationId();
    }
  }

  final RustBuffer root() {
    return originalBuffer == null ? this : (RustBuffer) originalBuffer;
  }

  final Span usable(String operation) {
    return span.checked(operation, "the buffer");
  }

  /** Like element reads, this lets a buffer whose workspace has ended be inspected. */
  private Span readable(String operation) {
    return span.wasClosed() ? usable(operation) : span;
  }

  static int arrayLength(long length) {
    if (length >= Integer.MAX_VALUE) {
      throw new IllegalArgumentException("a Java array cannot hold " + length + " elements");
    }
    return (int) length;
  }

  @Override
  public double getDouble(long i) {
    return Elements.getDouble(span, i);
  }

  @Override
  public float getFloat(long i) {
    return (float) getDouble(i);
  }

  @Override
  public long getLong(long i) {
    return Elements.getLong(span, i);
  }

  @Override
  public int getInt(long i) {
    return Elements.getInt(span, i);
  }

  @Override
  public Number getNumber(long i) {
    if (type == DataType.DOUBLE) {
      return getDouble(i);
    } else if (type.isFPType()) {
      return getFloat(i);
    } else if (elementSize == 8 || type == DataType.UINT32) {
      return getLong(i);
    }
    return getInt(i);
  }

  @Override
  protected double getDoubleUnsynced(long i) {
    return getDouble(i);
  }

  @Override
  protected float getFloatUnsynced(long i) {
    return getFloat(i);
  }

  @Override
  protected long getLongUnsynced(long i) {
    return getLong(i);
  }

  @Override
  protected int getIntUnsynced(long i) {
    return getInt(i);
  }

  @Override
  public void put(long i, double element) {
    Elements.put(span, i, element);
  }

  @Override
  public void put(long i, float element) {
    Elements.put(span, i, element);
  }

  @Override
  public void put(long i, long element) {
    Elements.put(span, i, element);
  }

  @Override
  public void put(long i, int element) {
    Elements.put(span, i, element);
  }

  @Override
  public void put(long i, boolean element) {
    Elements.put(span, i, element ? 1 : 0);
  }

  @Override
  public void setData(double[] data) {
    usable("setData").copyFromArray(data);
  }

  @Override
  public void setData(float[] data) {
    usable("setData").copyFromArray(data);
  }

  @Override
  public void setData(long[] data) {
    usable("setData").copyFromArray(data);
  }

  @Override
  public void setData(int[] data) {
    usable("setData").copyFromArray(data);
  }

  @Override
  public void setData(short[] data) {
    usable("setData").copyFromArray(data);
  }

  @Override
  public void setData(byte[] data) {
    usable("setData").copyFromArray(data);
  }

  @Override
  public void setData(boolean[] data) {
    usable("setData").copyFromArray(data);
  }

  @Override
  public double[] asDouble() {
    return usable("asDouble").copyToArray(new double[arrayLength(length)], 0, 1);
  }

  @Override
  public float[] asFloat() {
    return usable("asFloat").copyToArray(new float[arrayLength(length)], 0, 1);
  }

  @Override
  public long[] asLong() {
    return usable("asLong").copyToArray(new long[arrayLength(length)], 0, 1);
  }

  @Override
  public int[] asInt() {
    return usable("asInt").copyToArray(new int[arrayLength(length)], 0, 1);
  }

  @Override
  public double[] getDoublesAt(long start, long increment, int count) {
    return usable("getDoublesAt")
        .copyToArray(new double[available(start, increment, count)], start, increment);
  }

  @Override
  public float[] getFloatsAt(long start, long increment, int count) {
    return usable("getFloatsAt")
        .copyToArray(new float[available(start, increment, count)], start, increment);
  }

  @Override
  public long[] getLongsAt(long start, long increment, int count) {
    return usable("getLongsAt")
        .copyToArray(new long[available(start, increment, count)], start, increment);
  }

  @Override
  public int[] getIntsAt(long start, long increment, int count) {
    return usable("getIntsAt")
        .copyToArray(new int[available(start, increment, count)], start, increment);
  }

  /** These reads stop at the end of the buffer. */
  private int available(long start, long increment, int count) {
    boolean cut = increment > 0 && start >= 0 && start < length;
    return cut ? (int) Math.min(count, (length - 1 - start) / increment + 1) : count;
  }

  @Override
  public byte[] asBytes() {
    return Wire.bytes(usable("asBytes"), ByteOrder.BIG_ENDIAN);
  }

  @Override
  public void assign(Number value, long start) {
    usable("assign").slice(start, length - start).fill(value);
  }

  /** The inherited loop never ends if the increment is zero. */
  @Override
  public void assign(long[] indices, double[] values, boolean contiguous, long increment) {
    if (increment < 1) {
      throw new IllegalArgumentException("assign: the increment is " + increment);
    }
    super.assign(indices, values, contiguous, Math.min(increment, indices.length));
  }

  @Override
  public void assign(DataBuffer source) {
    Span values = spanOf(source, "assign", "the source");
    if (values.length != length) {
      throw new IllegalArgumentException(
          "assign: the source has " + values.length + " elements, not " + length);
    }
    usable("assign").copy(values);
  }

  @Override
  public void assign(long[] offsets, long[] strides, long n, DataBuffer... sources) {
    if (offsets.length != sources.length || strides.length != sources.length) {
      throw new IllegalArgumentException("assign: each source needs one offset and one stride");
    }
    long[] starts = new long[sources.length + 1];
    for (int i = 0; i < sources.length; i++) {
      long rest = spanOf(sources[i], "assign", "a source").length - offsets[i];
      if (offsets[i] < 0 || strides[i] < 1) {
        throw new IllegalArgumentException("assign: source " + i + " has a bad offset or stride");
      }
      starts[i + 1] = starts[i] + (rest <= 0 ? 0 : (rest - 1) / strides[i] + 1);
    }
    if (starts[sources.length] != n || n > length) {
      throw new IllegalArgumentException(
          String.format(
              "assign: the sources give %d elements, n is %d, and the buffer has %d",
              starts[sources.length], n, length));
    }
    for (int i = 0; i < sources.length; i++) {
      copyAtStride(sources[i], starts[i + 1] - starts[i], 1, strides[i], starts[i], offsets[i]);
    }
  }

  @Override
  public void copyAtStride(
      DataBuffer source, long n, long stride, long sourceStride, long start, long sourceStart) {
    Span values = spanOf(source, "copyAtStride", "the source");
    usable("copyAtStride").copy(n, start, stride, values, sourceStart, sourceStride);
  }

  @Override
  public DataBuffer dup() {
    Span values = usable("dup");
    RustBuffer copy = allocate(type, values.length, false, null);
    copy.span.copy(values);
    return copy;
  }

  @Override
  public DataBuffer reallocate(long newLength) {
    Span old = usable("reallocate");
    Span resized = Span.allocate(type, newLength, true, parentWorkspace);
    resized.copy(old.slice(0, Math.min(old.length, newLength)));
    replace(resized);
    return this;
  }

  @Override
  protected DataBuffer create(long newLength) {
    return allocate(type, newLength, true, null);
  }

  @Override
  public DataBuffer create(double[] data) {
    return of(type, data, null);
  }

  @Override
  public DataBuffer create(float[] data) {
    return of(type, data, null);
  }

  @Override
  public DataBuffer create(int[] data) {
    return of(type, data, null);
  }

  @Override
  public void write(DataOutputStream out) throws IOException {
    Span values = usable("write");
    out.writeUTF(allocationMode.name());
    out.writeLong(values.length);
    out.writeUTF(values.type.name());
    Wire.write(out, ByteOrder.BIG_ENDIAN, values);
  }

  @Override
  public void read(DataInputStream in, AllocationMode mode, long count, DataType stored) {
    requireKind(stored);
    if (span == null || span.type != stored || span.length != count) {
      replace(receive(in, count, stored));
      return;
    }
    try {
      Wire.read(in, ByteOrder.BIG_ENDIAN, usable("read"));
    } catch (IOException cause) {
      throw unreadable(count, stored, cause);
    }
  }

  /** New memory that holds the stream's next elements. */
  final Span receive(DataInputStream in, long count, DataType stored) {
    try {
      MemoryWorkspace workspace = attached ? parentWorkspace : null;
      return Wire.read(in, ByteOrder.BIG_ENDIAN, stored, count, in.available(), workspace);
    } catch (IOException cause) {
      throw unreadable(count, stored, cause);
    }
  }

  private static UncheckedIOException unreadable(long count, DataType stored, IOException cause) {
    return new UncheckedIOException(
        "cannot read " + count + " elements of " + stored + ": " + cause.getMessage(), cause);
  }

  /** Strings and numbers have buffers of different classes. */
  final void requireKind(DataType other) {
    if ((other == DataType.UTF8) != this instanceof TextBuffer) {
      throw new IllegalArgumentException("a " + type + " buffer cannot become one of " + other);
    }
  }

  @Override
  protected void remake(DataType newType, long newLength) {
    requireKind(newType);
    replace(Span.allocate(newType, newLength, false, parentWorkspace));
  }

  @Override
  public long address() {
    return root().readable("address").addressOnHost();
  }

  @Override
  public Pointer pointer() {
    return Pointers.pointer(root().readable("pointer"));
  }

  @Override
  public Pointer addressPointer() {
    return Pointers.pointer(readable("addressPointer"));
  }

  @Override
  public Indexer indexer() {
    return Pointers.indexer(readable("indexer"));
  }

  @Override
  protected ByteBuffer wrappedBuffer() {
    return root().readable("asNio").asByteBuffer();
  }

  @Override
  public long capacity() {
    return root().length;
  }

  @Override
  public boolean sameUnderlyingData(DataBuffer other) {
    return other instanceof RustBuffer && ((RustBuffer) other).root() == root();
  }

  @Override
  public boolean isInScope() {
    return !attached || span.isUsable();
  }

  @Override
  public boolean wasClosed() {
    return span.wasClosed();
  }

  @Override
  protected void release() {
    span = span.close();
    super.release();
  }

  /** The type is that of the span. */
  @Override
  protected void initTypeAndSize() {}

  /** Pointers and indexers are made on request. */
  @Override
  public void pointerIndexerByCurrentType(DataType current) {}

  /** Values move to the host when it asks for them. */
  @Override
  public void syncToPrimary() {}

  /** Values move to a GPU when a kernel needs them. */
  @Override
  public void syncToSpecial() {}
}
