/**
 * ND4J's {@code Level2}, {@code Level3} and {@code Lapack}. Internal to nd4j-rust.
 *
 * <p>A matrix is its logical elements, whatever its order and strides, so the {@code order} letters
 * are ignored. These classes only translate letters and pass arrays on: native code checks shapes
 * and types before it writes anything.
 */
package org.nd4jrust.linalg;
