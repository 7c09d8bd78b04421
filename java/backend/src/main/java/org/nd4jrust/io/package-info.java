/**
 * NumPy's npy and npz files. Internal to nd4j-rust.
 *
 * <p>Nothing that a file says is taken on trust. A malformed, short or unsupported one gives an
 * {@link java.lang.IllegalArgumentException} that names it and the cause, and memory is allocated
 * only for data that is there. Arrays that are read belong to no workspace.
 */
package org.nd4jrust.io;
