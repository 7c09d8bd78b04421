package org.nd4jrust.differential;

import static org.nd4jrust.differential.Catalogue.REAL;

import java.util.List;
import java.util.function.BiFunction;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Random sequences of steps, in which each works on the layout and memory that the last left. */
final class ChainPrograms {
  /** Each takes a matrix to a matrix, without magnifying rounding errors much. */
  private static final List<BiFunction<Draw, INDArray, INDArray>> STEPS =
      List.of(
          (d, x) -> x.transpose(),
          (d, x) -> x.dup(d.order()),
          (d, x) -> x.reshape(x.columns(), x.rows()),
          (d, x) ->
              x.dup(d.order())
                  .get(NDArrayIndex.interval(x.rows() > 2 ? 1 : 0, x.rows()), NDArrayIndex.all()),
          (d, x) -> x.add(d.view(x.shape())),
          (d, x) -> x.subi(d.number()),
          (d, x) -> x.muliRowVector(d.view(x.columns())),
          (d, x) -> x.subRowVector(x.mean(0)),
          (d, x) -> x.sub(x.max(true, 1)),
          (d, x) -> Transforms.tanh(x, d.flag()),
          (d, x) -> Transforms.relu(x, d.flag()),
          (d, x) -> x.mmul(d.view(x.columns(), d.size())).divi(x.columns()),
          (d, x) -> Nd4j.vstack(x, d.view(2, x.columns())));

  private ChainPrograms() {}

  static void addTo(Catalogue all) {
    all.add("chain of 3", REAL, d -> chain(d, 3));
    all.add("chain of 6", REAL, d -> chain(d, 6));
    all.add("chain of 12", REAL, d -> chain(d, 12));
  }

  private static INDArray chain(Draw d, int steps) {
    INDArray x = d.matrix();
    for (int i = 0; i < steps; i++) {
      x = STEPS.get(d.below(STEPS.size())).apply(d, x);
    }
    return x;
  }
}
