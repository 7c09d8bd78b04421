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
 */
package org.nd4jrust.memory;
