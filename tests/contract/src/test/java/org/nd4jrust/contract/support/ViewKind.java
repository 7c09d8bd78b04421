package org.nd4jrust.contract.support;

/** The ways in which an array's elements can lie in a buffer. */
public enum ViewKind {
  /** Dense, the last axis innermost. */
  ROW_MAJOR,
  /** Dense, the first axis innermost. */
  COLUMN_MAJOR,
  /** Dense, in the middle of a longer buffer, like a row of a matrix. */
  OFFSET,
  /** Evenly spaced with gaps, like a column of a matrix. */
  STEPPED,
  /** Part of a larger array along every axis. */
  BLOCK,
  /** Dense, the axes in a random order. */
  PERMUTED,
  /** Offset, stepped, a block and permuted, all at once. */
  SCATTERED
}
