/**
 * Off-heap memory and workspaces. Internal to nd4j-rust.
 *
 * <p>One rule keeps the JVM alive without an atomic operation per call: memory is unmapped only
 * after its {@link org.nd4jrust.memory.Mapping} is unreachable. A {@link org.nd4jrust.memory.Span}
 * holds its {@link org.nd4jrust.memory.Block}, and that its mapping, so whoever passes a span's
 * address to native code must keep that span reachable until the call returns.
 *
 * <p>Closing a buffer or leaving a workspace ends a {@link org.nd4jrust.memory.Lease}, and lets the
 * memory be used again. A thread that races with that may see or damage recycled data, but cannot
 * fault.
 *
 * <p>With a GPU, the values at an address may be stale. Java then reaches elements only through a
 * span's methods or an op, and {@link org.nd4jrust.memory.Residence} hears of every other way.
 */
package org.nd4jrust.memory;
