package org.nd4jrust.ops.custom;

import org.bytedeco.javacpp.Pointer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.ops.BaseOpContext;
import org.nd4jrust.ops.Unsupported;

/** Arrays and arguments kept apart from their op. It holds no native memory. */
@SuppressWarnings("try") // OpContext inherits a close() that may throw anything.
public final class RustOpContext extends BaseOpContext {
  boolean inPlace;
  private long rootState;
  private long nodeState;

  @Override
  public void setRngStates(long root, long node) {
    rootState = root;
    nodeState = node;
  }

  @Override
  public Pair<Long, Long> getRngStates() {
    return Pair.makePair(rootState, nodeState);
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
