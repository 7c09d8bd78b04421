/**
 * ND4J's {@code Aggregate} ops, which are BLAS calls held as lists of arguments. Internal to
 * nd4j-rust.
 */
package org.nd4jrust.ops.aggregate;
