/**
 * ND4J's op executioner, which hands each op object to its family's package. Internal to nd4j-rust.
 *
 * <p>Ops that ND4J calls by number go to {@code elementwise}, {@code reduce} or {@code random}.
 * Those that it calls by name go to {@code custom}, and from there to native code, {@code graph} or
 * {@code bridge}.
 *
 * <p>An op that we lack throws an {@link UnsupportedOperationException} that names it. It is never
 * a silent no-op.
 */
package org.nd4jrust.ops;
