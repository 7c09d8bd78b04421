package org.nd4jrust.ops.random;

import static org.nd4jrust.ops.Numbered.number;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.random.impl.Choice;
import org.nd4j.linalg.api.ops.random.impl.Linspace;
import org.nd4j.linalg.api.ops.random.impl.ProbablisticMerge;
import org.nd4j.linalg.api.rng.Random;
import org.nd4jrust.array.ArrayCalls;
import org.nd4jrust.array.Operand;
import org.nd4jrust.jni.NativeRandom;
import org.nd4jrust.ops.Numbered;

/** Runs ND4J's numbered random ops. */
public final class RandomOps {
  private RandomOps() {}

  /** Runs an op and returns its output. If there is a context, the arrays come from that. */
  public static INDArray exec(RandomOp op, OpContext context, Random random) {
    INDArray z = Numbered.z(op, context);
    if (op instanceof Linspace) {
      linspace(op.extraArgs(), z);
      return z;
    }
    INDArray x = Numbered.x(op, context);
    INDArray y = Numbered.y(op, context);
    // The distributions pass their output as x and y to say that they have no such input.
    boolean needsBoth = op instanceof ProbablisticMerge || op instanceof Choice;
    boolean hasX = needsBoth || y == null;
    RustRandom stream = RustRandom.from(random);
    long position = stream.takePosition();
    try {
      sample(op, stream.rootState(), position, hasX ? x : null, needsBoth || y != z ? y : null, z);
    } catch (RuntimeException refusal) {
      stream.giveBack(position);
      throw refusal;
    }
    return z;
  }

  private static void sample(
      RandomOp op, long key, long position, INDArray x, INDArray y, INDArray z) {
    String name = op.opName();
    Operand output = new Operand(z, name, "z");
    Operand first = x == null ? output : new Operand(x, name, "x");
    Operand second = y == null ? output : new Operand(y, name, "y");
    Object[] arguments = op.extraArgs();
    NativeRandom.sample(
        op.opNum(),
        key,
        position,
        number(arguments, 0),
        number(arguments, 1),
        number(arguments, 2),
        number(arguments, 3),
        first.span.address,
        first.span.length,
        first.span.code,
        x == null ? 0 : first.layout.address,
        second.span.address,
        second.span.length,
        second.span.code,
        y == null ? 0 : second.layout.address,
        output.span.address,
        output.span.length,
        output.span.code,
        output.layout.address);
    first.release();
    second.release();
    output.release();
  }

  /** The arguments are the first value, the last, and a step that overrides the last unless 0. */
  private static void linspace(Object[] arguments, INDArray z) {
    double step = number(arguments, 2);
    if (step == 0) {
      ArrayCalls.linspace(number(arguments, 0), number(arguments, 1), z);
    } else {
      ArrayCalls.range(number(arguments, 0), step, z);
    }
  }
}
