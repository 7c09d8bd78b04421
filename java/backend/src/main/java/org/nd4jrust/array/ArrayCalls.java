package org.nd4jrust.array;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.jni.NativeArrays;
import org.nd4jrust.memory.Scalars;

/** Passes whole arrays to native code, and keeps them mapped meanwhile. */
public final class ArrayCalls {
  private ArrayCalls() {}

  /** Converts one array into another: in row-major order if equally long, else by broadcasting. */
  public static void assign(INDArray source, INDArray target) {
    Operand x = new Operand(source, "assign", "the source");
    Operand z = new Operand(target, "assign", "the target");
    NativeArrays.assign(
        x.span.address,
        x.span.length,
        x.span.code,
        x.layout.address,
        z.span.address,
        z.span.length,
        z.span.code,
        z.layout.address);
    x.release();
    z.release();
  }

  /** Sets every element. */
  public static void fill(Number value, INDArray target) {
    Operand z = new Operand(target, "assign", "the target");
    NativeArrays.fill(
        Scalars.bits(value),
        Scalars.isInteger(value),
        z.span.address,
        z.span.length,
        z.span.code,
        z.layout.address);
    z.release();
  }

  /** Sets element i to {@code start + i * step}. */
  public static void range(Number start, Number step, INDArray target) {
    Operand z = new Operand(target, "range", "the target");
    boolean integers = Scalars.isInteger(start) && Scalars.isInteger(step);
    long first = Scalars.bits(integers ? start : (Number) start.doubleValue());
    long gap = Scalars.bits(integers ? step : (Number) step.doubleValue());
    NativeArrays.range(
        first, gap, integers, z.span.address, z.span.length, z.span.code, z.layout.address);
    z.release();
  }

  /** Fills an array with evenly spaced values, both ends included. */
  public static void linspace(double from, double to, INDArray target) {
    Operand z = new Operand(target, "linspace", "the target");
    NativeArrays.linspace(from, to, z.span.address, z.span.length, z.span.code, z.layout.address);
    z.release();
  }

  static boolean equal(INDArray left, INDArray right, double tolerance) {
    Operand x = new Operand(left, "equals", "the array");
    Operand y = new Operand(right, "equals", "the other array");
    boolean equal =
        NativeArrays.equal(
            x.span.address,
            x.span.length,
            x.span.code,
            x.layout.address,
            y.span.address,
            y.span.length,
            y.span.code,
            y.layout.address,
            tolerance);
    x.release();
    y.release();
    return equal;
  }

  static long hash(INDArray array) {
    Operand x = new Operand(array, "hashCode", "the array");
    long hash = NativeArrays.hash(x.span.address, x.span.length, x.span.code, x.layout.address);
    x.release();
    return hash;
  }
}
