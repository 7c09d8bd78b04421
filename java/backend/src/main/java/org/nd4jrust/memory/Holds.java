package org.nd4jrust.memory;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/** Ties one object's life to another's. */
final class Holds {
  private static final Cleaner CLEANER = Cleaner.create();

  private Holds() {}

  /** Runs an action once an object is unreachable. */
  static void after(Object watched, Runnable action) {
    CLEANER.register(watched, action);
  }

  /** Keeps a span mapped, and on the host, for as long as {@code user} is reachable. */
  static <T> T holding(T user, Span span) {
    Residence.exposeTo(user, span);
    after(user, () -> Reference.reachabilityFence(span));
    return user;
  }
}
