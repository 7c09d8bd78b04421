package org.nd4jrust.blas;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.buffer.Elements;
import org.nd4jrust.jni.NativeLevel1;
import org.nd4jrust.jni.NativeLevel1.Routine;
import org.nd4jrust.memory.Slab;
import org.nd4jrust.memory.Span;

/** A thread's own doubles, for scalar arguments and results that do not fit in a native call. */
public final class Extra {
  private static final ThreadLocal<Extra> OWN = ThreadLocal.withInitial(Extra::new);

  private final Span values = new Slab().carve(DataType.DOUBLE, NativeLevel1.EXTRA_LENGTH);

  private Extra() {}

  /** This thread's, which stays mapped while the thread lives. */
  public static Extra get() {
    return OWN.get();
  }

  /**
   * Checks an array that holds or will receive {@code count} scalars, and returns its type.
   *
   * @param expected the type that it must have, or null for any floating type
   */
  public static DataType require(
      Routine routine, String argument, INDArray array, DataType expected, int count) {
    RustArray ours = RustArray.of(array, routine.label, argument);
    DataType type = ours.span(routine.label, argument).type;
    Level1Calls.requireType(routine, argument, type, expected);
    if (!type.isFPType()) {
      throw new IllegalArgumentException(
          routine.label + ": " + argument + " is " + type + ", which is not a floating type");
    }
    Level1Calls.holding(routine, argument, count, ours);
    return type;
  }

  /** What native code is given. */
  public long address() {
    return values.address;
  }

  /** Sets one value. */
  public Extra set(int at, double value) {
    Elements.put(values, at, value);
    return this;
  }

  /** Takes the first elements, in row-major order, of an array that has passed {@link #require}. */
  Extra load(int at, INDArray array, int count) {
    for (int i = 0; i < count; i++) {
      set(at + i, array.getDoubleUnsafe(slot(array, i)));
    }
    return this;
  }

  /** The inverse of {@link #load}. */
  public Extra store(int at, INDArray array, int count) {
    for (int i = 0; i < count; i++) {
      array.putScalarUnsafe(slot(array, i), Elements.getDouble(values, at + i));
    }
    return this;
  }

  /** Builds a rotation from the values, in place. */
  Extra generate(Routine routine, DataType type) {
    NativeLevel1.generate(routine.ordinal(), type.toInt(), address());
    return this;
  }

  private static long slot(INDArray array, int index) {
    return ((RustArray) array).layout().offsetOf(index, 'c');
  }
}
