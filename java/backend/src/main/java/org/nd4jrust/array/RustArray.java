package org.nd4jrust.array;

import java.util.Arrays;
import org.nd4j.common.util.ArrayUtil;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarSet;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.workspace.WorkspaceUtils;
import org.nd4jrust.buffer.RustBuffer;

/** The backend's array: creation, views and copies. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
public final class RustArray extends ComparingArray {
  private static final long serialVersionUID = 1;

  RustArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  /** An operation's argument, which must be one of our arrays. */
  public static RustArray of(INDArray array, String operation, String argument) {
    if (array instanceof RustArray) {
      return (RustArray) array;
    }
    String found = array == null ? "null" : "a " + array.getClass().getName();
    throw new IllegalArgumentException(operation + ": " + argument + " is " + found);
  }

  /** A new array of unspecified values, in the current workspace if there is one. */
  public static RustArray uninitialized(DataType type, long[] shape, char order) {
    return uninitialized(Layout.dense(type, shape, order));
  }

  /** The same for a dense layout. */
  public static RustArray uninitialized(Layout layout) {
    return allocate(layout, false, currentWorkspace());
  }

  static RustArray allocate(Layout layout, boolean zeroed, MemoryWorkspace workspace) {
    return new RustArray(
        RustBuffer.allocate(layout.type, layout.extent, zeroed, workspace), layout);
  }

  static MemoryWorkspace currentWorkspace() {
    return Nd4j.getMemoryManager().getCurrentWorkspace();
  }

  /** As in ND4J, a view that starts where its root does shares the root's buffer object. */
  RustArray view(long offset, Layout layout) {
    RustBuffer buffer = (RustBuffer) plainData();
    long start = buffer.offset() + (layout.length == 0 ? 0 : offset);
    return new RustArray(start == 0 ? buffer : buffer.view(start, layout.extent), layout);
  }

  @Override
  public INDArray get(INDArrayIndex... indices) {
    plainData();
    return Slicing.get(this, indices);
  }

  @Override
  public INDArray slice(long index) {
    return slice(index, 0);
  }

  @Override
  public INDArray slice(long index, int dimension) {
    plainData();
    return Slicing.slice(this, index, dimension);
  }

  @Override
  public INDArray getRow(long index) {
    return hasLine(0, index) ? line(0, index) : super.getRow(index);
  }

  @Override
  public INDArray getColumn(long index) {
    return hasLine(1, index) ? line(1, index) : super.getColumn(index);
  }

  @Override
  public INDArray getRows(int... indices) {
    return isTable() && indices.length > 0
        ? Nd4j.pullRows(this, 1, indices, Nd4j.order())
        : super.getRows(indices);
  }

  @Override
  public INDArray getColumns(int... indices) {
    return isTable() && indices.length > 0
        ? Nd4j.pullRows(this, 0, indices, Nd4j.order())
        : super.getColumns(indices);
  }

  private boolean isTable() {
    return rank() == 2 && size(0) > 1 && size(1) > 1 && !isS() && !compressed;
  }

  /** ND4J's own tiles wrongly when the ranks differ. What NumPy would refuse is left to it. */
  @Override
  public INDArray broadcast(INDArray result) {
    Layout target = of(result, "broadcast", "the result").layout();
    return target.absorbs(layout()) && !target.hasShapeOf(layout()) && !isS()
        ? result.assign(this)
        : super.broadcast(result);
  }

  /** ND4J has rules of its own for a matrix of one column. */
  private boolean hasLine(int axis, long index) {
    long[] shape = layout().shape;
    return shape.length == 2 && shape[1] > 1 && index >= 0 && index < shape[axis];
  }

  private RustArray line(int axis, long index) {
    Layout layout = layout();
    long[] shape = {layout.shape[1 - axis]};
    long[] strides = {layout.strides[1 - axis]};
    return view(index * layout.strides[axis], Layout.of(layout.type, shape, strides, layout.order));
  }

  @Override
  public INDArray ulike() {
    return isEmpty() ? like() : isS() || compressed ? super.ulike() : like(dataType());
  }

  @Override
  public long tensorsAlongDimension(int... dimensions) {
    return new Tensors(layout(), dimensions).count;
  }

  @Override
  public INDArray tensorAlongDimension(long index, int... dimensions) {
    Tensors tensors = new Tensors(layout(), dimensions);
    long offset = tensors.offsetOf(index);
    if (tensors.each.shape.length == rank()) {
      return this;
    }
    // ND4J gives the one column of a column vector as a row.
    return isColumnVector() && tensors.count == 1 ? transpose() : view(offset, tensors.each);
  }

  @Override
  public INDArray getScalar(long index) {
    Layout layout = layout();
    return scalarAt(layout.offsetOf(rowMajor(layout, index), 'c'));
  }

  private static long rowMajor(Layout layout, long index) {
    if (index < -layout.length || index >= layout.length) {
      throw new ND4JIllegalStateException("index " + index + " is outside shape " + layout);
    }
    return index < 0 ? index + layout.length : index;
  }

  @Override
  public INDArray getScalar(int[] indices) {
    return getScalar(ArrayUtil.toLongArray(indices));
  }

  @Override
  public INDArray getScalar(long... indices) {
    return scalarAt(Indexing.slot(layout(), indices));
  }

  private RustArray scalarAt(long slot) {
    RustBuffer buffer = (RustBuffer) plainData();
    return new RustArray(
        buffer.view(buffer.offset() + slot, 1), Layout.dense(buffer.dataType(), new long[0], 'c'));
  }

  @Override
  public INDArray put(int index, INDArray element) {
    return putElement(Indexing.slot(layout(), index), element);
  }

  @Override
  public INDArray put(int[] indices, INDArray element) {
    return putElement(Indexing.slot(layout(), ArrayUtil.toLongArray(indices)), element);
  }

  private INDArray putElement(long slot, INDArray element) {
    scalarAt(slot).assign(element);
    return this;
  }

  @Override
  public INDArray permute(int... axes) {
    Layout permuted = Reshaping.permuted(layout(), axes);
    return permuted == layout() ? this : view(0, permuted);
  }

  @Override
  public INDArray transpose() {
    return rank() == 2 ? permute(1, 0) : super.transpose();
  }

  @Override
  public INDArray reshape(char order, boolean enforceView, long... requested) {
    RustBuffer buffer = (RustBuffer) plainData();
    Layout layout = layout();
    long[] shape = Reshaping.resolve(layout, requested == null ? new long[0] : requested);
    if (layout.length == 0) {
      return uninitialized(layout.type, shape, order);
    }
    Layout reshaped = Reshaping.reshaped(layout, shape, order);
    if (reshaped != null) {
      // Always a view buffer, so that closing the result leaves this array open.
      return new RustArray(buffer.view(buffer.offset(), reshaped.extent), reshaped);
    }
    if (enforceView) {
      throw new ND4JIllegalStateException(
          String.format(
              "Unable to reshape array as view: shape %s and strides %s have no view of shape %s",
              layout, Arrays.toString(layout.strides), Arrays.toString(shape)));
    }
    return new RustArray(dup(order).data(), Layout.dense(layout.type, shape, order));
  }

  @Override
  public INDArray assign(INDArray source) {
    if (layout().type == DataType.UTF8) {
      return assignText(source);
    }
    if (!Shortcuts.allowed()) {
      return Nd4j.exec(new Assign(of(source, "assign", "the source"), this));
    }
    ArrayCalls.assign(source, this);
    return this;
  }

  @Override
  public INDArray assign(Number value) {
    if (isB() && value.doubleValue() != 0 && value.doubleValue() != 1) {
      throw new IllegalStateException("assign: a BOOL array takes 0 or 1, not " + value);
    }
    if (!Shortcuts.allowed() && !isEmpty()) {
      return Nd4j.exec(new ScalarSet(this, value));
    }
    ArrayCalls.fill(value, this);
    return this;
  }

  @Override
  public INDArray dup(char order) {
    if (compressed || isEmpty()) {
      return super.dup(order);
    }
    WorkspaceUtils.assertValidArray(this, "Cannot duplicate INDArray");
    return copy(dataType(), order);
  }

  @Override
  public INDArray castTo(DataType type) {
    plainData();
    if (type == dataType()) {
      return this;
    }
    return isEmpty() && rank() == 0 ? Nd4j.empty(type) : copy(type, ordering());
  }

  private INDArray copy(DataType type, char order) {
    return uninitialized(layout().dense(type, order)).assign(this);
  }

  @Override
  public INDArray unsafeDuplication() {
    return dup(ordering());
  }

  @Override
  public INDArray unsafeDuplication(boolean blocking) {
    return unsafeDuplication();
  }

  /** The inherited method copies into a buffer of the default type, whatever the array's. */
  @Override
  public INDArray leverage() {
    WorkspaceUtils.assertValidArray(this, "Cannot leverage INDArray to new workspace");
    MemoryWorkspace current = currentWorkspace();
    MemoryWorkspace outer = current == null ? null : current.getParentWorkspace();
    if (!isAttached() || data.getParentWorkspace() == outer) {
      return this;
    }
    return allocate(Layout.dense(dataType(), layout().shape, ordering()), false, outer)
        .assign(this);
  }

  /** Vectors of one rank may differ in shape, as in ND4J. Integers must be exactly equal. */
  @Override
  public boolean equalsWithEps(Object other, double eps) {
    if (other == this || !(other instanceof RustArray)) {
      return other == this;
    }
    RustArray that = (RustArray) other;
    boolean sameShape = Arrays.equals(layout().shape, that.layout().shape);
    if (length() != that.length()
        || !(sameShape || rank() == that.rank() && isVector() && that.isVector())) {
      return false;
    }
    return isEmpty()
        || plainData().dataType() == that.plainData().dataType()
            && (isS() ? strings().equals(that.strings()) : ArrayCalls.equal(this, that, eps));
  }

  @Override
  public boolean equals(Object other) {
    return equalsWithEps(other, Nd4j.EPS_THRESHOLD);
  }

  @Override
  public int hashCode() {
    return isS() ? strings().hashCode() : Long.hashCode(ArrayCalls.hash(this));
  }
}
