package org.nd4jrust.differential.named;

import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4j.linalg.api.buffer.DataType.INT8;
import static org.nd4j.linalg.api.buffer.DataType.UINT16;
import static org.nd4j.linalg.api.buffer.DataType.UINT8;

import java.util.List;

/** Special functions, bits, counts and random numbers. */
final class MathCases extends Cases {
  @Override
  void declare() {
    functions();
    bits();
    counts();
    queries();
    random();
  }

  private void functions() {
    for (String name : List.of("rint", "square", "log1p", "lgamma", "digamma")) {
      op(name, within(0.1, 9, 3, 4));
    }
    op("polygamma", whole(0, 3, 3, 4), within(1, 9, 3, 4));
    op("zeta", within(1.5, 6, 3, 4), positive(3, 4));
    for (String name : List.of("igamma", "igammac")) {
      op(name, within(0.5, 5, 3, 4), within(0.1, 6, 4)).tolerance(1e-4);
    }
    op("betainc", positive(3, 4), within(0.5, 9, 3, 4), within(0, 1, 3, 4));
    op("divide_no_nan", any(3, 4), values(2, 0, -0.5, 0));
    op("barnes_gains", positive(3, 4), any(3, 4), any(3, 4));
    op("barnes_gains", values(1, 1, 1, 1, 0), values(2, -2, 0, 0, 1), values(-1, -1, 1, 0, 1))
        .expecting("zero is a sign, and there is a floor", values(1.2, 0.8, 1.2, 0.8, 0.01));

    Input levels = values(-9, -1.3, -0.1, 0.2, 0.9, 9).shaped(2, 3);
    op("fake_quant_with_min_max_vars", levels).reals(-1.4, 2.1).integers(3);
    op("fake_quant_with_min_max_vars", levels, scalar(0.5), scalar(2)).integers(2).flags(true);
    op("fake_quant_with_min_max_vars_per_channel", levels, values(-1, -3, -2), values(6, 4, 1.5))
        .integers(3);
    op("compare_and_bitpack", any(3, 16), scalar(0.25));
    for (String type :
        List.of("double", "float16", "float32", "int32", "int64", "uint32", "uint64")) {
      op("to_" + type, whole(0, 99, 2, 3)).reference("whole numbers stay", in -> in[0].values);
    }
  }

  private void bits() {
    for (String name : List.of("bitwise_and", "bitwise_or", "bitwise_xor")) {
      op(name, whole(0, 127, 3, 4), whole(0, 127, 4)).types(INT8, UINT16, INT32, INT64);
    }
    for (String name : List.of("shift_bits", "rshift_bits")) {
      op(name, whole(-999, 999, 3, 4), whole(0, 12, 3, 4)).types(INT16, INT32, INT64);
    }
    for (String name : List.of("cyclic_shift_bits", "cyclic_rshift_bits")) {
      op(name, whole(0, 255, 3, 4), whole(1, 7, 3, 4)).types(UINT8, INT32, INT64);
    }
    op("toggle_bits", whole(0, 99, 2, 3), whole(0, 99, 4)).types(INT32, INT64);
    op("bits_hamming_distance", whole(0, 99, 2, 3), whole(0, 99, 2, 3)).types(INT32, INT64);

    op("bitcast", any(2, 3)).integers(INT32.toInt()).types(FLOAT);
    op("bitcast", whole(-999, 999, 2, 3)).integers(UINT8.toInt()).types(INT16, INT64);
    op("bitcast", whole(0, 255, 2, 3, 4)).integers(INT32.toInt()).types(UINT8);
  }

  private void counts() {
    op("confusion_matrix", indices(3, 9), indices(4, 9));
    op("confusion_matrix", indices(3, 9), indices(3, 9), any(9)).integers(5).typeArguments(TESTED);
    op("bincount", indices(5, 2, 6));
    op("bincount", indices(5, 12)).integers(7);
    op("bincount", indices(9, 12), any(12)).integers(0, 4);
    op("bincount", ints(1, 1, 4), intScalar(2), intScalar(3))
        .expecting("what is past the greatest length is dropped", values(0, 2, 0));
    op("histogram", any(4, 5)).integers(6);
    op("histogram_fixed_width", any(4, 5), values(-1, 1)).integers(4);
    op("histogram_fixed_width", any(20), values(-1, 2), intScalar(3));
  }

  private void queries() {
    op("zero_fraction", whole(0, 2, 3, 4));
    for (String name : List.of("is_non_decreasing", "is_strictly_increasing")) {
      op(name, values(1, 2, 3, 4, 5, 6).shaped(2, 3)).alsoIntegers();
      op(name, values(1, 2, 3, 3, 5, 6).shaped(2, 3));
      op(name, values(1, 2, 4, 3, 5, 6).shaped(2, 3));
    }
    op("is_numeric_tensor", any(3)).alsoIntegers();
    op("is_numeric_tensor", mask(3));
    for (String name : List.of("eq", "neq", "lt", "lte", "gt", "gte")) {
      op(name + "_scalar", scalar(1), scalar(1));
      op(name + "_scalar", scalar(1), scalar(2));
    }
    op("knn_mindistance", values(-3, 1, 6), values(0, 0, 0), values(2, 2, 2))
        .expecting("stock does not measure to the box", scalar(5));

    op("evaluate_reduction_shape", longs(2, 3, 4), ints(0, -1)).flags(true);
    op("evaluate_reduction_shape", longs(2, 3, 4), ints(1));
    op("evaluate_reduction_shape", longs(2, 3), ints(0)).flags(false, true);
    op("evaluate_reduction_shape", longs(2, 3), ints(1)).flags(false, true);

    op("min_max_datatype").integers(INT16.toInt(), 0);
    op("min_max_datatype").integers(INT32.toInt(), 1);
    op("min_max_datatype").integers(UINT8.toInt(), 1);
    op("min_max_datatype").integers(FLOAT16.toInt(), 1).expecting("by definition", scalar(65504));
    op("min_max_datatype").integers(INT64.toInt(), 0).expecting("stock gives 1", scalar(-0x1p63));
  }

  private void random() {
    op("randomuniform", longs(3, 4)).reals(1, 2).randomValues();
    op("randomnormal", longs(3, 4)).reals(1, 2).randomValues();
    op("random_bernoulli", longs(3, 4)).reals(0.3).randomValues();
    op("random_exponential", longs(3, 4)).reals(2).randomValues();
    op("random_gamma", longs(2), positive(3, 1), positive(4)).randomValues();
    op("random_gamma", longs(2, 3), positive(4))
        .integers(7)
        .typeArguments(FLOAT)
        .randomValues()
        .notOnStock("stock crashes; NamedDistributionsTest checks the values");
    op("random_poisson", longs(2, 3), within(1, 20, 4)).randomValues();
    op("random_shuffle", any(5, 3)).alsoIntegers().randomValues();
    op("random_crop", any(4, 5, 3), ints(2, 3, 3)).randomValues();
  }
}
