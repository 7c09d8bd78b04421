package org.nd4jrust.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/**
 * Stops our collections from shrinking the Java heap. HotSpot would give back nearly all of it each
 * time, and then spend far longer than the collection took on growing it again.
 */
final class HeapSize {
  private static final String MOST_FREE_PERCENT = "MaxHeapFreeRatio";

  /** False once the JVM has turned out not to have the option, or not to let us set it. */
  private static boolean adjustable = true;

  private HeapSize() {}

  /** Runs a collection with the option raised, and then restores it. */
  static void keptDuring(Runnable collection) {
    String usual = swap("100");
    try {
      collection.run();
    } finally {
      swap(usual);
    }
  }

  private static String swap(String value) {
    try {
      if (adjustable) {
        HotSpotDiagnosticMXBean options =
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        String before = options.getVMOption(MOST_FREE_PERCENT).getValue();
        options.setVMOption(MOST_FREE_PERCENT, value);
        return before;
      }
    } catch (RuntimeException | LinkageError unavailable) {
      adjustable = false;
    }
    return null;
  }
}
