package org.nd4jrust.differential;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

/** An array, a number or a truth value, in a form that needs no backend to read. */
final class Snapshot implements Serializable {
  private static final long serialVersionUID = 1;

  /** What must match exactly: the type, shape and order. */
  private final String form;

  private final double[] values;

  /** The error allowed, relative to the value or to 1, whichever is greater. */
  private final double tolerance;

  private Snapshot(String form, double[] values, double tolerance) {
    this.form = form;
    this.values = values;
    this.tolerance = tolerance;
  }

  /** Records the result of a program whose inputs have the given type. */
  static Snapshot of(Object result, DataType inputs) {
    if (result instanceof INDArray) {
      INDArray array = (INDArray) result;
      return new Snapshot(form(array), values(array), tolerance(array.dataType()));
    }
    if (result instanceof Number) {
      double[] value = {((Number) result).doubleValue()};
      return new Snapshot(
          "a number", value, tolerance(inputs.isFPType() ? inputs : DataType.FLOAT));
    }
    return new Snapshot(((Boolean) result).toString(), new double[0], 0);
  }

  /** The order of an array with one long axis at most makes no difference to its layout. */
  private static String form(INDArray array) {
    boolean ordered = Arrays.stream(array.shape()).filter(size -> size > 1).count() > 1;
    return array.dataType() + Arrays.toString(array.shape()) + (ordered ? array.ordering() : "");
  }

  /** Reads element by element, so that no op of either backend takes part. */
  private static double[] values(INDArray array) {
    long[] shape = array.shape();
    long[] index = new long[shape.length];
    double[] values = new double[(int) array.length()];
    for (int i = 0; i < values.length; i++) {
      values[i] = shape.length == 0 ? array.getDouble(0) : array.getDouble(index);
      for (int axis = shape.length - 1; axis >= 0 && ++index[axis] == shape[axis]; axis--) {
        index[axis] = 0;
      }
    }
    return values;
  }

  /** Stock rounds after every step, which in the short types costs several last places. */
  private static double tolerance(DataType type) {
    switch (type) {
      case DOUBLE:
        return 1e-11;
      case FLOAT:
        return 3e-5;
      case HALF:
        return 4e-3;
      case BFLOAT16:
        return 3e-2;
      default:
        return 0;
    }
  }

  /** The first way in which this differs from what stock gave. */
  Optional<String> differenceFrom(Snapshot stock) {
    if (!form.equals(stock.form)) {
      return Optional.of("is " + form + ", but on stock " + stock.form);
    }
    for (int i = 0; i < values.length; i++) {
      double ours = values[i];
      double theirs = stock.values[i];
      // An infinity on either side must not widen the bound.
      double scale = Math.max(1, Math.min(Math.abs(ours), Math.abs(theirs)));
      if (Double.compare(ours, theirs) != 0 && !(Math.abs(ours - theirs) <= tolerance * scale)) {
        return Optional.of(form + " has " + ours + " at " + i + ", but on stock " + theirs);
      }
    }
    return Optional.empty();
  }
}
