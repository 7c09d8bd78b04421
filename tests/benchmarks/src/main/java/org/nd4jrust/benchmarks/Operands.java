package org.nd4jrust.benchmarks;

import java.util.Random;

/** The same values for every contender, so none comes from a backend's own generator. */
final class Operands {
  private Operands() {}

  /** Values from -0.5 to 0.5. */
  static float[] values(long seed, int count) {
    Random random = new Random(seed);
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = random.nextFloat() - 0.5f;
    }
    return values;
  }
}
