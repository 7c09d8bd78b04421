package org.nd4jrust.benchmarks;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** Named ops that do much work in one call, at the sizes of real networks, in FLOAT. */
final class HeavyOps {
  private static final int STEPS = 50;
  private static final int BATCH = 32;
  private static final int WIDTH = 128;

  /** The losses' code for a mean over the weights that are not zero. */
  private static final int MEAN = 3;

  private final Map<String, Supplier<Runnable>> cases = new LinkedHashMap<>();

  private HeavyOps() {}

  /** By name, how to set up each call. Its outputs are allocated by the first run, and reused. */
  static Map<String, Supplier<Runnable>> cases() {
    HeavyOps all = new HeavyOps();
    all.recurrent();
    all.attention();
    all.resizing();
    all.indexed();
    all.losses();
    all.convolutions();
    return all.cases;
  }

  private void recurrent() {
    long[] sequence = {STEPS, BATCH, WIDTH};
    long[][] lstm = {sequence, {WIDTH, 4 * WIDTH}, {WIDTH, 4 * WIDTH}, {4 * WIDTH}};
    add("lstmLayer", () -> lstm(drawn(lstm)));
    add("lstmLayer_bp", () -> lstm(with(drawn(lstm), values(sequence))));
    long[][] gru = {sequence, {BATCH, WIDTH}, {WIDTH, 3 * WIDTH}, {WIDTH, 3 * WIDTH}, {3 * WIDTH}};
    add("gru", () -> new Arguments(drawn(gru)));
    add("gru_bp", () -> new Arguments(with(drawn(gru), values(sequence))));
  }

  /** Forwards in time, with a bias and the usual activations, returning every step. */
  private static Arguments lstm(INDArray[] inputs) {
    return new Arguments(inputs)
        .integers(0, 0, 2, 0, 0)
        .reals(0)
        .flags(true, false, false, false, false, true, false, false);
  }

  private void attention() {
    long[] heads = {8, 4, 32, 128};
    add("dot_product_attention", () -> new Arguments(drawn(heads, heads, heads)).integers(1, 0));
    add(
        "dot_product_attention_bp",
        () -> new Arguments(drawn(heads, heads, heads, heads)).integers(1));
    long[] x = {8, WIDTH, 128};
    long[] w = {4, 32, WIDTH};
    long[][] multi = {x, x, x, w, w, w, {WIDTH, WIDTH}};
    add("multi_head_dot_product_attention", () -> new Arguments(drawn(multi)).integers(1, 0));
    add(
        "multi_head_dot_product_attention_bp",
        () -> new Arguments(with(drawn(multi), values(x))).integers(1));
    long[][] norm = {{1024, 512}, {512}, {512}};
    add("layer_norm", () -> new Arguments(drawn(norm)).integers(1).flags(false));
    add(
        "layer_norm_bp",
        () -> new Arguments(with(drawn(norm), values(norm[0]))).integers(1).flags(false));
  }

  private void resizing() {
    for (String method : new String[] {"bilinear", "nearest_neighbor", "bicubic", "area"}) {
      add(
          "resize_" + method,
          () -> new Arguments(values(8, 256, 320, 3), Nd4j.createFromArray(224, 224)));
    }
  }

  private void indexed() {
    int rows = 8192;
    add("segment_sum", () -> new Arguments(values(rows, WIDTH), indices(rows, 512, true)));
    add(
        "unsorted_segment_sum",
        () -> new Arguments(values(rows, WIDTH), indices(rows, 512, false)).integers(512));
    for (String name : new String[] {"scatter_add", "scatter_upd", "scatter_max"}) {
      add(
          name,
          () ->
              new Arguments(
                  values(10_000, WIDTH), indices(rows, 10_000, false), values(rows, WIDTH)));
    }
  }

  private void losses() {
    for (String suffix : new String[] {"", "_grad"}) {
      add("softmax_cross_entropy_loss" + suffix, () -> loss().reals(0));
      add("sigm_cross_entropy_loss" + suffix, () -> loss().reals(0));
      add("mean_sqerr_loss" + suffix, HeavyOps::loss);
      add("huber_loss" + suffix, () -> loss().reals(1));
      add(
          "sparse_softmax_cross_entropy_loss_with_logits" + suffix,
          () -> new Arguments(indices(256, 1000, false), values(256, 1000)));
    }
  }

  private static Arguments loss() {
    INDArray labels = Nd4j.zeros(DataType.FLOAT, 256, 1000);
    for (int row = 0; row < labels.rows(); row++) {
      labels.putScalar(row, 3L * row, 1);
    }
    return new Arguments(values(256, 1000), Nd4j.scalar(1f), labels).integers(MEAN);
  }

  private void convolutions() {
    long[][] text = {{32, 64, 100}, {5, 64, 128}};
    add(
        "convolution/conv1d",
        "conv1d",
        () -> new Arguments(drawn(text)).integers(5, 1, 0, 1, 0, 0));
    convolution("stem", new long[] {4, 3, 112, 112}, 7, 2, 64);
    convolution("3x3", new long[] {16, 32, 28, 28}, 3, 1, 64);
    convolution("1x1", new long[] {8, 256, 14, 14}, 1, 1, 128);
  }

  /** Both passes, channels first, in same mode. */
  private void convolution(String name, long[] images, int kernel, int stride, long channels) {
    long[][] inputs = {images, {kernel, kernel, images[1], channels}};
    long[] result = {images[0], channels, images[2] / stride, images[3] / stride};
    long[] integers = {kernel, kernel, stride, stride, 0, 0, 1, 1, 1, 0};
    add(
        "convolution/conv2d." + name,
        "conv2d",
        () -> new Arguments(drawn(inputs)).integers(integers));
    add(
        "convolution/conv2d_bp." + name,
        "conv2d_bp",
        () -> new Arguments(with(drawn(inputs), values(result))).integers(integers));
  }

  private void add(String opName, Supplier<Arguments> setUp) {
    add("heavy-ops/" + opName, opName, setUp);
  }

  private void add(String name, String opName, Supplier<Arguments> setUp) {
    cases.put(
        name,
        () -> {
          DynamicCustomOp op = setUp.get().toOp(opName);
          return () -> Nd4j.exec(op);
        });
  }

  /** Small enough that no gate saturates. */
  private static INDArray values(long... shape) {
    int length = (int) Arrays.stream(shape).reduce(1, Math::multiplyExact);
    double[] values = new Random(length).doubles(length, -0.2, 0.2).toArray();
    return Nd4j.createFromArray(values).reshape(shape).castTo(DataType.FLOAT);
  }

  private static INDArray[] drawn(long[]... shapes) {
    return Arrays.stream(shapes).map(HeavyOps::values).toArray(INDArray[]::new);
  }

  private static INDArray[] with(INDArray[] inputs, INDArray last) {
    INDArray[] all = Arrays.copyOf(inputs, inputs.length + 1);
    all[inputs.length] = last;
    return all;
  }

  private static INDArray indices(int count, int bound, boolean sorted) {
    int[] indices = new Random(count).ints(count, 0, bound).toArray();
    if (sorted) {
      Arrays.sort(indices);
    }
    return Nd4j.createFromArray(indices);
  }

  /** All of a call but its name. */
  private static final class Arguments {
    private final INDArray[] inputs;
    private long[] integers = {};
    private double[] reals = {};
    private boolean[] flags = {};

    Arguments(INDArray... inputs) {
      this.inputs = inputs;
    }

    Arguments integers(long... values) {
      integers = values;
      return this;
    }

    Arguments reals(double... values) {
      reals = values;
      return this;
    }

    Arguments flags(boolean... values) {
      flags = values;
      return this;
    }

    DynamicCustomOp toOp(String name) {
      DynamicCustomOp op = new DynamicCustomOp(name, inputs, null);
      op.addIArgument(integers);
      op.addTArgument(reals);
      op.addBArgument(flags);
      return op;
    }
  }
}
