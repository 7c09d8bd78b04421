/**
 * Runs the same seeded programs on this backend and, in a second JVM, on {@code nd4j-native}.
 *
 * <p>Both must give the same types, shapes, orders and values, and leave the same in the buffers of
 * their inputs. Programs use ND4J's public API alone, and stay clear of the cases that the manual
 * lists as differences: those belong to the contract tests. A program that throws, on either side,
 * fails.
 */
package org.nd4jrust.differential;
