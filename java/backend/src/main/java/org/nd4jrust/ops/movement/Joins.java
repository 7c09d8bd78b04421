package org.nd4jrust.ops.movement;

import java.util.Collection;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.custom.Flatten;
import org.nd4j.linalg.api.ops.impl.shape.Concat;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.Layout;
import org.nd4jrust.array.Operand;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.array.Shortcuts;
import org.nd4jrust.jni.NativeMovement;
import org.nd4jrust.ops.custom.Call;
import org.nd4jrust.ops.custom.NamedOp;

/** Joins arrays into a new one. */
public final class Joins {
  private static final NamedOp CONCAT = NamedOp.of("concat");
  private static final NamedOp FLATTEN = NamedOp.of("flatten");

  /** Loops join the same shapes again and again. Final fields make racy reads of this safe. */
  private static Pairing last = new Pairing(0, null, null, null);

  private static final class Pairing {
    final int axis;
    final Layout first;
    final Layout second;
    final Layout result;

    Pairing(int axis, Layout first, Layout second, Layout result) {
      this.axis = axis;
      this.first = first;
      this.second = second;
      this.result = result;
    }
  }

  private Joins() {}

  /** Along an axis, in the order of the first array. As in ND4J, a lone array is not copied. */
  public static INDArray concat(int axis, INDArray[] arrays) {
    if (arrays == null || arrays.length == 0) {
      throw new ND4JIllegalStateException("concat: there are no arrays");
    }
    if (arrays.length == 1) {
      return arrays[0];
    }
    try {
      return Shortcuts.allowed() ? join(axis, arrays) : Nd4j.exec(new Concat(axis, arrays))[0];
    } catch (IllegalArgumentException refusal) {
      throw new ND4JIllegalStateException(refusal.getMessage(), refusal);
    }
  }

  /** One vector of all the elements, with each array read in the given order. */
  public static INDArray flatten(char order, Collection<INDArray> arrays) {
    if (!Shortcuts.allowed()) {
      return Nd4j.exec(new Flatten(order, arrays.toArray(new INDArray[0])))[0];
    }
    try (Call call = FLATTEN.call()) {
      arrays.forEach(call::input);
      return call.integer(order).runAllocating()[0];
    }
  }

  private static INDArray join(int axis, INDArray[] arrays) {
    Layout joined = arrays.length == 2 ? pairResult(axis, arrays) : plainResult(axis, arrays);
    if (joined != null && arrays.length == 2) {
      return pair(axis, arrays[0], arrays[1], RustArray.uninitialized(joined));
    }
    try (Call call = CONCAT.call()) {
      for (INDArray array : arrays) {
        call.input(array);
      }
      call.integer(axis);
      if (joined == null) {
        return call.runAllocating()[0];
      }
      INDArray result = RustArray.uninitialized(joined);
      call.output(result).run();
      return result;
    }
  }

  private static Layout pairResult(int axis, INDArray[] arrays) {
    Layout first = layoutOf(arrays[0]);
    Layout second = layoutOf(arrays[1]);
    Pairing known = last;
    if (known.axis != axis || known.first != first || known.second != second) {
      known = new Pairing(axis, first, second, plainResult(axis, arrays));
      last = known;
    }
    return known.result;
  }

  private static Layout layoutOf(INDArray array) {
    return RustArray.of(array, "concat", "an input").layout();
  }

  /** The result's layout, or null if the arrays need the op's own rules or its refusal. */
  private static Layout plainResult(int axis, INDArray[] arrays) {
    Layout first = layoutOf(arrays[0]);
    long[] shape = first.shape();
    if (axis < 0 || axis >= shape.length) {
      return null;
    }
    for (int i = 1; i < arrays.length; i++) {
      Layout next = layoutOf(arrays[i]);
      if (next.type != first.type || next.rank() != shape.length) {
        return null;
      }
      for (int other = 0; other < shape.length; other++) {
        if (other != axis && next.size(other) != shape[other]) {
          return null;
        }
      }
      shape[axis] += next.size(axis);
    }
    return Layout.dense(first.type, shape, first.order);
  }

  private static INDArray pair(int axis, INDArray first, INDArray second, INDArray result) {
    Operand x = new Operand(first, "concat", "the first array");
    Operand y = new Operand(second, "concat", "the second array");
    Operand z = new Operand(result, "concat", "the result");
    // A buffer can be replaced by one of another type, and its capacity counts its own elements.
    if (x.span.code != z.span.code || y.span.code != z.span.code) {
      throw new IllegalArgumentException("concat: an array's buffer is not of its type");
    }
    NativeMovement.concat(
        axis,
        z.span.code,
        x.span.address,
        x.span.length,
        x.layout.address,
        y.span.address,
        y.span.length,
        y.layout.address,
        z.span.address,
        z.span.length,
        z.layout.address);
    x.release();
    y.release();
    z.release();
    return result;
  }
}
