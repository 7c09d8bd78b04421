package org.nd4jrust.memory;

import org.bytedeco.javacpp.Pointer;

/** Settings that are numbers of bytes, such as {@code 512m}. */
final class Sizes {
  private Sizes() {}

  /** The first of these system properties that is set. */
  static long ofProperty(long fallback, String... properties) {
    for (String property : properties) {
      String value = System.getProperty(property);
      if (value != null) {
        try {
          return Pointer.parseBytes(value, Runtime.getRuntime().maxMemory());
        } catch (NumberFormatException cause) {
          throw new IllegalArgumentException(property + " is not a size: " + value, cause);
        }
      }
    }
    return fallback;
  }
}
