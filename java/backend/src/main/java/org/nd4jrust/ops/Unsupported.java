package org.nd4jrust.ops;

/** Refusals that name what is missing. */
public final class Unsupported {
  private Unsupported() {}

  /** The exception for one operation. */
  public static UnsupportedOperationException operation(String name) {
    return new UnsupportedOperationException("nd4j-rust does not implement " + name);
  }
}
