package org.nd4jrust.ops;

import org.nd4j.linalg.api.ops.random.impl.Linspace;
import org.nd4jrust.array.ArrayCalls;

/** The op behind {@code Nd4j.linspace} for floating types. */
final class Progressions {
  private Progressions() {}

  static void run(Linspace op) {
    Object[] fromToStep = op.extraArgs();
    double from = (double) fromToStep[0];
    double step = (double) fromToStep[2];
    if (step == 0) {
      ArrayCalls.linspace(from, (double) fromToStep[1], op.z());
    } else {
      ArrayCalls.range(from, step, op.z());
    }
  }
}
