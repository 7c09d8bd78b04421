/**
 * What a program gets from {@code NativeOpsHolder}. Internal to nd4j-rust, which itself never uses
 * it.
 *
 * <p>{@link org.nd4jrust.nativeops.HostOps} has the calls that mean something without libnd4j, and
 * {@link org.nd4jrust.nativeops.CudaOps} adds those for a GPU. The others, over two hundred, throw
 * with their name and what to use instead.
 */
package org.nd4jrust.nativeops;
