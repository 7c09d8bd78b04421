/**
 * What lies between Java and Rust: start-up, collections, races and limits. A scenario that could
 * kill a JVM, or that needs its own options, runs in a child.
 */
package org.nd4jrust.boundary;
