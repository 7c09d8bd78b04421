/**
 * ND4J's op executioner. Internal to nd4j-rust.
 *
 * <p>An op that we lack throws an {@link UnsupportedOperationException} that names it. It is never
 * a silent no-op.
 */
package org.nd4jrust.ops;
