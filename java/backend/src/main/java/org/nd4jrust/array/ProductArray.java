package org.nd4jrust.array;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.util.LinAlgExceptions;
import org.nd4jrust.jni.NativeLinalg;
import org.nd4jrust.jni.NativeLinalg.Routine;
import org.nd4jrust.linalg.LinalgCalls;

/** Matrix products, straight into their results. Refusals have ND4J's exception classes. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class ProductArray extends ReducingArray {
  private static final long serialVersionUID = 1;

  ProductArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  @Override
  public INDArray mmul(INDArray other) {
    Layout right = RustArray.of(other, "mmul", "the right factor").layout();
    return mmul(
        other, layout().order == 'f' && right.order == 'f' && right.rank() != 1 ? 'f' : 'c');
  }

  @Override
  public INDArray mmul(INDArray other, char order) {
    Layout left = layout();
    Layout right = RustArray.of(other, "mmul", "the right factor").layout();
    if (order != 'c' && order != 'f') {
      throw new IllegalArgumentException("mmul: the order must be 'c' or 'f', not '" + order + "'");
    }
    // ND4J takes a left factor of rank one as a row, but only in a dot product.
    if (left.rank() == 1 && columnsOf(right) == 1) {
      return reshape(1, left.length).mmul(other, order);
    }
    checkFactors(left, other, right);
    INDArray result = RustArray.uninitialized(resultLayout(left, right, order));
    multiply(other, right, result);
    return result;
  }

  @Override
  public INDArray mmuli(INDArray other) {
    return mmuli(other, this);
  }

  @Override
  public INDArray mmuli(INDArray other, INDArray result) {
    Layout left = layout();
    Layout right = RustArray.of(other, "mmul", "the right factor").layout();
    Layout target = RustArray.of(result, "mmul", "the result").layout();
    checkFactors(left, other, right);
    boolean fits =
        right.rank() == 1
            ? target.length == left.size(0)
            : target.rank() == 2
                && target.size(0) == left.size(0)
                && target.size(1) == right.size(1);
    if (!fits) {
      throw new IllegalStateException(
          "mmul: " + left + " times " + right + " does not give shape " + target);
    }
    multiply(other, right, result);
    return right.rank() == 1 && target.rank() != 1 ? result.reshape(target.length) : result;
  }

  private void multiply(INDArray other, Layout right, INDArray result) {
    int options = right.rank() == 1 ? NativeLinalg.VECTORS : 0;
    LinalgCalls.multiply(Routine.MMUL, options, 1, this, other, 0, result);
  }

  private void checkFactors(Layout left, INDArray other, Layout right) {
    if (left.type != right.type) {
      throw new IllegalStateException(
          "mmul: " + left.type + " and " + right.type + " must be one type");
    }
    validateNumericalArray("mmul", false);
    if (left.rank() != 2 || columnsOf(right) < 0 || left.size(1) != right.size(0)) {
      LinAlgExceptions.assertMultiplies(this, other);
    }
  }

  /** Negative for what is neither a matrix nor a vector. */
  private static long columnsOf(Layout right) {
    return right.rank() == 2 ? right.size(1) : right.rank() == 1 ? 1 : -1;
  }

  private static Layout resultLayout(Layout left, Layout right, char order) {
    long rows = left.size(0);
    long columns = columnsOf(right);
    if (rows == 1 && columns == 1) {
      return Layout.dense(left.type, new long[] {1, 1}, 'c');
    }
    // A square factor gives the result the other's shape, whose layout is at hand.
    if (rows == left.size(1)) {
      return right.dense(left.type, order);
    }
    long[] shape = right.rank() == 1 ? new long[] {rows} : new long[] {rows, columns};
    return Layout.dense(left.type, shape, order);
  }
}
