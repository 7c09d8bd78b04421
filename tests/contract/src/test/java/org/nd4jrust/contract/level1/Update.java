package org.nd4jrust.contract.level1;

import static org.nd4jrust.contract.level1.Blas.BLAS;

import java.util.Locale;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.contract.support.Inputs;

/** The routines that write: each is (x, y) ← H·(x, y) for some matrix H, in two forms of call. */
enum Update {
  SWAP(0, 1, 1, 0, (n, x, y) -> BLAS.swap(x, y), BLAS::swap),
  COPY(1, 0, 1, 0, (n, x, y) -> BLAS.copy(x, y), BLAS::copy),
  AXPY(
      1,
      0,
      -2,
      1,
      (n, x, y) -> BLAS.axpy(n, -2, x, y),
      (n, x, xAt, xStep, y, yAt, yStep) -> BLAS.axpy(n, -2, x, xAt, xStep, y, yAt, yStep)),
  AXPBY(
      1,
      0,
      3,
      -0.5,
      (n, x, y) -> BLAS.axpby(n, 3, x, -0.5, y),
      (n, x, xAt, xStep, y, yAt, yStep) -> BLAS.axpby(n, 3, x, xAt, xStep, -0.5, y, yAt, yStep)),
  SCAL(
      -3,
      0,
      0,
      1,
      (n, x, y) -> BLAS.scal(n, -3, x),
      (n, x, xAt, xStep, y, yAt, yStep) -> BLAS.scal(n, -3, x, xAt, xStep)),
  ROT(
      0.5,
      2,
      -2,
      0.5,
      (n, x, y) -> BLAS.rot(n, x, y, 0.5, 2),
      (n, x, xAt, xStep, y, yAt, yStep) -> BLAS.rot(n, x, xAt, xStep, y, yAt, yStep, 0.5, 2)),
  ROTM(
      2,
      -1,
      3,
      0.5,
      (n, x, y) -> BLAS.rotm(n, x, y, modified(x.dataType())),
      (n, x, xAt, xStep, y, yAt, yStep) ->
          BLAS.rotm(n, x, xAt, xStep, y, yAt, yStep, modified(x.dataType())));

  interface OnArrays {
    void call(long n, INDArray x, INDArray y);
  }

  interface OnBuffers {
    void call(long n, DataBuffer x, int xAt, int xStep, DataBuffer y, int yAt, int yStep);
  }

  final OnArrays onArrays;
  final OnBuffers onBuffers;
  private final double[][] matrix;

  Update(double h11, double h12, double h21, double h22, OnArrays arrays, OnBuffers buffers) {
    matrix = new double[][] {{h11, h12}, {h21, h22}};
    onArrays = arrays;
    onBuffers = buffers;
  }

  /** The P that describes the matrix of {@link #ROTM}. */
  static INDArray modified(DataType type) {
    return Inputs.vector(type, -1, 2, 3, -1, 0.5);
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the array form takes a length, or works on all of x. */
  boolean takesLength() {
    return this != SWAP && this != COPY;
  }

  /** One step of the plain loop. */
  void apply(double[] x, int i, double[] y, int j) {
    double first = x[i];
    double second = y[j];
    x[i] = matrix[0][0] * first + matrix[0][1] * second;
    y[j] = matrix[1][0] * first + matrix[1][1] * second;
  }

  /** The plain loop, on the vectors' Java copies. */
  void apply(int n, BufferVector x, BufferVector y) {
    for (int i = 0; i < n; i++) {
      apply(x.memory, x.slot(i), y.memory, y.slot(i));
    }
  }

  void call(int n, BufferVector x, BufferVector y) {
    onBuffers.call(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment);
  }
}
