/**
 * Carries BLAS arguments to native code. Internal to nd4j-rust.
 *
 * <p>Nothing here may allocate on the Java heap unless it is about to throw.
 */
package org.nd4jrust.blas;
