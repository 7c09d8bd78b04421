package org.nd4jrust.array;

import java.lang.ref.Reference;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4jrust.jni.NativeElementwise;
import org.nd4jrust.memory.Scalars;
import org.nd4jrust.memory.Span;

/** One of the native library's element-wise formulas, and the calls that apply it. */
public final class Formula {
  /** The name that errors give. */
  public final String name;

  private final int key;

  private Formula(String name, int key) {
    this.name = name;
    this.key = key;
  }

  /** The formula of this name, or null. */
  public static Formula find(String name) {
    int key = NativeElementwise.find(name);
    return key < 0 ? null : new Formula(name, key);
  }

  /** The same formula with its operands exchanged. */
  public Formula reversed() {
    return new Formula(name, key ^ NativeElementwise.REVERSED);
  }

  /** z = f(x, y), where the pairing is as in {@link NativeElementwise}. Returns z. */
  public INDArray apply(INDArray x, INDArray y, long pairing, INDArray z) {
    return apply(x, y, pairing, z, 0, 0);
  }

  /** The same with the formula's constants. */
  public INDArray apply(
      INDArray x, INDArray y, long pairing, INDArray z, double first, double second) {
    RustArray xArray = RustArray.of(x, name, "x");
    RustArray yArray = RustArray.of(y, name, "y");
    RustArray zArray = RustArray.of(z, name, "z");
    Span xs = xArray.span(name, "x");
    Span ys = yArray.span(name, "y");
    Span zs = zArray.span(name, "z");
    Layout xLayout = xArray.layout();
    Layout yLayout = yArray.layout();
    Layout zLayout = zArray.layout();
    long n = zLayout.length;
    boolean yRepeats = yLayout.length == 1 && pairing < 0;
    if (isDenseLike(xs, xLayout, zLayout)
        && n <= zs.length
        && (yRepeats ? ys.length > 0 : isDenseLike(ys, yLayout, zLayout))) {
      NativeElementwise.dense(
          key,
          n,
          xs.address,
          xs.code,
          ys.address,
          ys.code,
          yRepeats,
          zs.address,
          zs.code,
          first,
          second);
    } else {
      NativeElementwise.general(
          key,
          pairing,
          xs.address,
          xs.length,
          xs.code,
          xLayout.address,
          ys.address,
          ys.length,
          ys.code,
          yLayout.address,
          zs.address,
          zs.length,
          zs.code,
          zLayout.address,
          first,
          second);
    }
    keep(xs, xLayout);
    keep(ys, yLayout);
    keep(zs, zLayout);
    return z;
  }

  /** z = f(x, value). Returns z. */
  public INDArray apply(INDArray x, Number value, INDArray z) {
    RustArray xArray = RustArray.of(x, name, "x");
    RustArray zArray = RustArray.of(z, name, "z");
    Span xs = xArray.span(name, "x");
    Span zs = zArray.span(name, "z");
    Layout xLayout = xArray.layout();
    Layout zLayout = zArray.layout();
    long bits = Scalars.bits(value);
    boolean whole = Scalars.isInteger(value);
    if (isDenseLike(xs, xLayout, zLayout) && zLayout.length <= zs.length) {
      NativeElementwise.denseWithNumber(
          key, zLayout.length, xs.address, xs.code, bits, whole, zs.address, zs.code);
    } else {
      NativeElementwise.generalWithNumber(
          key,
          xs.address,
          xs.length,
          xs.code,
          xLayout.address,
          bits,
          whole,
          zs.address,
          zs.length,
          zs.code,
          zLayout.address);
    }
    keep(xs, xLayout);
    keep(zs, zLayout);
    return z;
  }

  private static boolean isDenseLike(Span span, Layout layout, Layout output) {
    return layout.isDenseLike(output) && layout.length <= span.length;
  }

  private static void keep(Span span, Layout layout) {
    Reference.reachabilityFence(span);
    Reference.reachabilityFence(layout);
  }
}
