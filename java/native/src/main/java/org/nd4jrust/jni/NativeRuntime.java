package org.nd4jrust.jni;

/** The loaded library: its version, instruction set and threads. */
public final class NativeRuntime {
  static {
    NativeLibrary.load();
    String forced = System.getProperty("nd4jrust.isa");
    if (forced != null) {
      forceInstructionSet(forced);
    }
    setThreads(defaultThreads());
  }

  private NativeRuntime() {}

  /** Initialises this class, which loads the library. */
  static void load() {}

  /** As OpenMP does, takes the first number of a list and passes over what is not a count. */
  private static int defaultThreads() {
    String first = System.getenv().getOrDefault("OMP_NUM_THREADS", "").split(",", 2)[0].strip();
    return first.matches("[1-9]\\d{0,3}")
        ? Integer.parseInt(first)
        : Runtime.getRuntime().availableProcessors();
  }

  /** The version of nd4j-rust. */
  public static native String version();

  /** One of {@code sse2}, {@code avx2}, {@code avx512} and {@code neon}. */
  public static native String instructionSet();

  /** The most threads that one call uses, the caller included. */
  public static native int threads();

  /** Changes {@link #threads()}. Results do not depend on it. */
  public static native void setThreads(int count);

  /** Keeps calls that touch fewer bytes on their caller. */
  public static native void setThreshold(long bytes);

  private static native void forceInstructionSet(String name);

  /** Panics on the calling thread or on a worker, for the boundary tests. */
  static native void provokePanic(boolean onWorker);
}
