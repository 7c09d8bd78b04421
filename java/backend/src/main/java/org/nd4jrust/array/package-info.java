/**
 * ND4J's {@code INDArray} and its factory. Internal to nd4j-rust.
 *
 * <p>An array is a buffer and an immutable {@link org.nd4jrust.array.Layout}. Views are computed
 * here by arithmetic alone. Native code checks each layout against its buffer again on every call,
 * so replacing either cannot lead outside the buffer.
 *
 * <p>The array is one class in layers, each with one family of methods. From the base up they are
 * {@code StridedArray}, {@code MendedArray}, {@code StoredArray}, {@code TextArray}, {@code
 * ArithmeticArray}, {@code ReducingArray}, {@code ProductArray}, {@code ComparingArray} and {@code
 * RustArray}. The factory's are {@code CreationFactory}, {@code MovementFactory}, {@code
 * FileFactory} and {@code RustArrayFactory}.
 */
package org.nd4jrust.array;
