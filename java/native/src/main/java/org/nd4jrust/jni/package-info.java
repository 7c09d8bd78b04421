/**
 * The native library: its loader and its entry points. Internal to nd4j-rust.
 *
 * <p>Every entry checks shapes, strides, offsets and lengths against the capacity it is given, and
 * throws before it writes anything. It trusts one thing: that an address and a capacity, in
 * elements, describe memory that stays mapped until the call returns.
 *
 * <p>A type is the number that ND4J's {@code DataType.toInt()} gives it. A layout is the address of
 * 64-bit words that never change: the rank, the shape, and the strides.
 */
package org.nd4jrust.jni;
