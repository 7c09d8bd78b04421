/**
 * A standalone backend for ND4J 1.0.0-M2.1, on Rust kernels.
 *
 * <p>ND4J finds it on the class path, so programs need not name anything here. {@link
 * org.nd4jrust.Nd4jRustBlas} and {@link org.nd4jrust.Nd4jRustComplexBlas} offer the Level 1
 * routines that ND4J's interface lacks, and {@link org.nd4jrust.Nd4jVectorMath} vector routines on
 * its arrays. The packages {@code fusion} and {@code cuda} are public too. The others below this
 * one are internal.
 */
package org.nd4jrust;
