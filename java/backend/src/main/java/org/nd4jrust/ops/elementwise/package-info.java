/**
 * Runs ND4J's scalar, transform, pairwise and broadcast op objects. Internal to nd4j-rust. It only
 * finds each op's formula, operands and constants; shapes and types are settled in native code.
 */
package org.nd4jrust.ops.elementwise;
