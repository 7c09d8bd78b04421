package org.nd4jrust.array;

import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4j.linalg.profiler.ProfilerConfig;

/** Whether array methods may skip ND4J's op objects, which profilers and logs need to see. */
public final class Shortcuts {
  /** Read without a barrier: a thread that sees a change late only misses some ops. */
  private static boolean logging;

  private Shortcuts() {}

  /** False while ops are being watched. An array method then calls the one it overrides. */
  public static boolean allowed() {
    // Programs also configure the profiler behind the executioner's back.
    ProfilerConfig config = OpProfiler.getInstance().getConfig();
    return !logging && (config == null || !watches(config));
  }

  /** Workspaces are not on this list, because every route checks them. */
  private static boolean watches(ProfilerConfig config) {
    return config.isCheckForNAN()
        || config.isCheckForINF()
        || config.isCheckElapsedTime()
        || config.isStackTrace()
        || config.isNativeStatistics()
        || config.isNotOptimalArguments()
        || config.isNotOptimalTAD()
        || config.isCheckLocality();
  }

  /** Called whenever the debug or verbose mode changes. */
  public static void setLogging(boolean on) {
    logging = on;
  }
}
