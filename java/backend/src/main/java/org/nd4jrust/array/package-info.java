/**
 * ND4J's {@code INDArray} and its factory. Internal to nd4j-rust.
 *
 * <p>An array is a buffer and an immutable {@link org.nd4jrust.array.Layout}. Views are computed
 * here by arithmetic alone. Native code checks each layout against its buffer again on every call,
 * so replacing either cannot lead outside the buffer.
 */
package org.nd4jrust.array;
