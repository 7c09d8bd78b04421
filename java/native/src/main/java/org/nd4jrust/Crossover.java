package org.nd4jrust;

/**
 * The lengths from which a routine runs natively. A call, with the pins of its arrays, costs some
 * tens of nanoseconds, and each length is about where that is repaid on JDK 17.
 */
final class Crossover {
  /**
   * Element-wise loops with one index for all arrays, which the JIT compiler vectorises. Only
   * threads beat it.
   */
  static final int IN_STEP = 1 << 16;

  /** Element-wise loops with an offset for each array, which it does not. */
  static final int AT_OFFSETS = 256;

  static final int SDCA = 128;
  static final int SUM = 160;
  static final int PAIRED_SUM = 208;
  static final int MAXIMUM = 192;

  /** These two count indices. */
  static final int SPARSE_SDCA = 512;

  static final int ZEROED_ITEMS = 256;

  /** A product runs natively if its matrix has both so many items and so many columns. */
  static final int MATRIX = 480;

  static final int TRANSPOSED_MATRIX = 320;
  static final int MATRIX_COLUMNS = 12;

  private Crossover() {}
}
