package org.nd4jrust.array;

/** Whether array methods may skip ND4J's op objects, which profilers and logs need to see. */
public final class Shortcuts {
  /** Read without a barrier: a thread that sees a change late only misses some ops. */
  private static boolean allowed = true;

  private Shortcuts() {}

  /** False while ops are being watched. An array method then calls the one it overrides. */
  public static boolean allowed() {
    return allowed;
  }

  /** Called whenever a profiling, panic, debug or verbose mode changes. */
  public static void allow(boolean value) {
    allowed = value;
  }
}
