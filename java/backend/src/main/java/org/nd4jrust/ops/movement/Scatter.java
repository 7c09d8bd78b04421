package org.nd4jrust.ops.movement;

import java.util.Arrays;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate.UpdateOp;
import org.nd4jrust.ops.custom.Call;
import org.nd4jrust.ops.custom.NamedOp;

/** The work of {@code Nd4j.scatterUpdate}. */
public final class Scatter {
  private static final NamedOp UPDATE = NamedOp.of("Nd4j.scatterUpdate");

  private Scatter() {}

  /**
   * Applies tensor k of {@code updates} to tensor {@code indices[k]} of {@code array}, for each k
   * in turn. Tensors span {@code axes}; with none, they are single elements.
   */
  public static void update(
      UpdateOp op, INDArray array, INDArray indices, INDArray updates, int[] axes) {
    long count = axes.length == 0 ? updates.length() : updates.tensorsAlongDimension(axes);
    if (count != indices.length()) {
      throw new IllegalStateException(
          String.format(
              "scatterUpdate: there are %d indices, but shape %s has %d tensors along %s",
              indices.length(), Arrays.toString(updates.shape()), count, Arrays.toString(axes)));
    }
    try (Call call = UPDATE.call()) {
      call.input(indices).input(updates).integer(op.ordinal()).integers(axes).output(array).run();
    }
  }
}
