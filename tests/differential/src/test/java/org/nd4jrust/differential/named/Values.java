package org.nd4jrust.differential.named;

import static org.nd4jrust.differential.named.Invocation.each;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.differential.SecondJvm;
import org.nd4jrust.differential.Stock;

/** Checks forward results against stock's, or against a case's own reference. */
final class Values {
  /** Stock has {@code float} constants in many ops' DOUBLE code. */
  private static final double LEAST_STOCK_TOLERANCE = 1e-7;

  private Values() {}

  /** The cases that stock judges. */
  static List<Case> onStock() {
    return Catalogue.chosen().stream()
        .filter(subject -> subject.whyNotStock == null)
        .collect(Collectors.toList());
  }

  /** The second JVM: for each case, its results in each type. */
  public static void main(String[] arguments) throws IOException {
    Stock.serve(arguments, onStock(), Values::results);
  }

  private static Serializable results(Case subject) {
    ArrayList<List<Tensor>> results = new ArrayList<>();
    for (DataType type : subject.judgedTypes()) {
      Invocation call = subject.call(type);
      SecondJvm.announce(call);
      List<INDArray> inputs = call.arrays();
      // Some of stock's ops add to what their outputs hold.
      List<INDArray> zeros =
          call.isInPlace ? List.of() : each(call.shapes(inputs), shape -> Nd4j.create(shape, true));
      results.add(each(call.run(inputs, zeros), Tensor::of));
    }
    return results;
  }

  static void checkAgainstStock(Case subject, Object answer) {
    if (answer instanceof String) {
      throw new AssertionError("on stock, " + answer);
    }
    List<DataType> types = subject.judgedTypes();
    for (int t = 0; t < types.size(); t++) {
      Invocation call = subject.call(types.get(t));
      List<Tensor> ours = call.results();
      List<Tensor> theirs = new ArrayList<>();
      ((List<?>) ((List<?>) answer).get(t)).forEach(result -> theirs.add((Tensor) result));
      List<String> found = each(ours, result -> form(subject, result));
      List<String> expected = each(theirs, result -> form(subject, result));
      if (!found.equals(expected)) {
        throw call.failure("gives " + found + ", but on stock " + expected);
      }
      for (int k = 0; k < ours.size() && !subject.isRandom; k++) {
        double tolerance = Math.max(subject.tolerance, LEAST_STOCK_TOLERANCE);
        compare(call, "stock", k, ours.get(k), theirs.get(k), tolerance, subject.roundoff);
      }
    }
  }

  private static String form(Case subject, Tensor result) {
    return result.form() + (subject.hasStocksOrder ? result.order() : "");
  }

  static void checkAgainstReference(Case subject) {
    for (DataType type : subject.judgedTypes()) {
      Invocation call = subject.call(type);
      List<Tensor> ours = call.results();
      Tensor[] expected = subject.reference.apply(call.inputs.toArray(new Tensor[0]));
      for (int k = 0; k < expected.length; k++) {
        Tensor result = ours.get(k);
        long[] shape = expected[k].shape == null ? result.shape : expected[k].shape;
        Tensor wanted = new Tensor(result.type, shape, expected[k].values);
        if (!Arrays.equals(shape, result.shape)) {
          throw call.failure("gives " + result.form() + ", not " + wanted.form());
        }
        compare(call, "the reference", k, result, wanted, subject.tolerance, subject.roundoff);
      }
    }
  }

  private static void compare(
      Invocation call,
      String judge,
      int output,
      Tensor result,
      Tensor expected,
      double tolerance,
      double factor) {
    double roundoff =
        Math.max(Consistency.roundoff(call.tested), Consistency.roundoff(result.type));
    String difference =
        result.differenceFrom(expected, Math.max(tolerance, factor * roundoff)).orElse(null);
    if (difference != null) {
      throw call.failure("against " + judge + ": output " + output + " " + difference);
    }
  }
}
