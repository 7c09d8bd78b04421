/**
 * Joining, shuffling, scattering and converting, without ND4J's op objects. Internal to nd4j-rust.
 *
 * <p>Native code checks every call. A check here exists only where programs rely on the class of
 * exception that other backends throw.
 */
package org.nd4jrust.ops.movement;
