package org.nd4jrust.ops.custom;

import org.bytedeco.javacpp.Pointer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.ops.BaseOpContext;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.ops.Unsupported;
import org.nd4jrust.ops.random.RustRandom;

/** Arrays and arguments kept apart from their op. It holds no native memory. */
@SuppressWarnings("try") // OpContext inherits a close() that may throw anything.
public final class RustOpContext extends BaseOpContext {
  boolean inPlace;

  /** Null until states are set, and named ops then use the thread's generator. */
  private RustRandom random;

  /** The generator for a named op, whose context may be null. */
  public static Random randomOf(OpContext context) {
    Random own = context instanceof RustOpContext ? ((RustOpContext) context).random : null;
    return own == null ? Nd4j.getRandom() : own;
  }

  @Override
  public void setRngStates(long root, long node) {
    random = new RustRandom(root);
    random.setStates(root, node);
  }

  @Override
  public Pair<Long, Long> getRngStates() {
    return random == null
        ? Pair.makePair(0L, 0L)
        : Pair.makePair(random.rootState(), random.nodeState());
  }

  @Override
  public Pointer contextPointer() {
    throw Unsupported.operation("OpContext.contextPointer");
  }

  @Override
  public void markInplace(boolean reallyInplace) {
    inPlace = reallyInplace;
  }

  /** Each op has one implementation, so there is nothing to choose. */
  @Override
  public void allowHelpers(boolean reallyAllow) {}

  /** Outputs are checked whatever this says. */
  @Override
  public void shapeFunctionOverride(boolean reallyOverride) {}

  @Override
  public void close() {}
}
