/**
 * ND4J's {@code DataBuffer} for every numeric type, BOOL and UTF8. Internal to nd4j-rust.
 *
 * <p>Single elements are converted here and bulk data in Rust, by the same rules, and neither goes
 * through {@code double} unless it must. Every access is bounds-checked.
 */
package org.nd4jrust.buffer;
