/**
 * Reductions. Internal to nd4j-rust.
 *
 * <p>{@link org.nd4jrust.ops.reduce.Reductions} reads ND4J's op objects, and the array class skips
 * them. Both go through {@link org.nd4jrust.ops.reduce.Reduction} to the same kernels, and so give
 * the same bits. This package settles axes and allocates results; native code checks the rest.
 */
package org.nd4jrust.ops.reduce;
