package org.nd4jrust.ops;

import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.shade.guava.primitives.Booleans;
import org.nd4j.shade.guava.primitives.Doubles;
import org.nd4j.shade.guava.primitives.Longs;
import org.nd4jrust.ops.custom.RustOpContext;

/** The name, inputs and arguments of one call of a named op. */
public final class Request {
  /** The name under which the op was called. */
  public final String name;

  /** The input arrays. */
  public final List<INDArray> inputs;

  /** ND4J's {@code iArgs}. */
  public final long[] integers;

  /** ND4J's {@code tArgs}. */
  public final double[] reals;

  /** ND4J's {@code bArgs}. */
  public final boolean[] flags;

  /** ND4J's {@code dArgs}. */
  public final DataType[] types;

  private final OpContext context;

  /** Reads the context if there is one, and otherwise the op. */
  public Request(CustomOp op, OpContext context) {
    this.context = context;
    name = op.opName();
    boolean fromContext = context != null && context.numInputArguments() > 0;
    inputs = fromContext ? context.getInputArrays() : op.inputArguments();
    // Some op classes compute their arguments, and then only these methods are right.
    integers = context == null ? op.iArgs() : Longs.toArray(context.getIArguments());
    reals = context == null ? op.tArgs() : Doubles.toArray(context.getTArguments());
    flags = context == null ? op.bArgs() : Booleans.toArray(context.getBArguments());
    types = context == null ? op.dArgs() : context.getDArguments().toArray(new DataType[0]);
  }

  /** An input that the op cannot do without. */
  public INDArray input(int index) {
    if (index >= inputs.size()) {
      throw refusal((index + 1) + " inputs are needed, but there are " + inputs.size());
    }
    return inputs.get(index);
  }

  /** Where a random op draws from. */
  public Random random() {
    return RustOpContext.randomOf(context);
  }

  /** Throws unless the caller gave as many outputs as the op has. */
  public void expectOutputs(int needed, List<INDArray> given) {
    if (needed != given.size()) {
      throw refusal(needed + " outputs are needed, but there are " + given.size());
    }
  }

  /** The exception for a bad argument. */
  public IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(name + ": " + reason);
  }
}
