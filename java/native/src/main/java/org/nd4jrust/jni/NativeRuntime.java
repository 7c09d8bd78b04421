package org.nd4jrust.jni;

/** The loaded library: its version, instruction set and threads. */
public final class NativeRuntime {
  /**
   * The version in Cargo.toml. The compiler copies it into each class that names it, which thereby
   * knows the version that it was built with.
   */
  public static final String VERSION = "0.1.0";

  static {
    NativeLibrary.load();
    requireVersion("nd4j-rust-native", VERSION);
    String forced = System.getProperty("nd4jrust.isa");
    if (forced != null) {
      forceInstructionSet(forced);
    }
    setThreads(defaultThreads());
  }

  private NativeRuntime() {}

  /** Initialises this class, which loads the library. */
  static void load() {}

  /**
   * Refuses a jar from another release than the library, whose entries it might call wrongly.
   *
   * @throws UnsatisfiedLinkError naming both versions
   */
  public static void requireVersion(String jar, String builtWith) {
    if (!builtWith.equals(version())) {
      throw new UnsatisfiedLinkError(
          String.format(
              "%s %s cannot use the native library of version %s. Every nd4j-rust jar, and any"
                  + " -Dnd4jrust.library, must come from one release.",
              jar, builtWith, version()));
    }
  }

  /** As OpenMP does, takes the first number of a list and passes over what is not a count. */
  private static int defaultThreads() {
    String first = System.getenv().getOrDefault("OMP_NUM_THREADS", "").split(",", 2)[0].strip();
    return !first.isEmpty() && first.matches("[1-9]\\d{0,3}")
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
