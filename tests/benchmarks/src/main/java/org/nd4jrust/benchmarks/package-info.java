/**
 * Timings through ND4J's public API. No class here names a backend: each is run once per backend,
 * in a JVM whose class path holds that one alone.
 */
package org.nd4jrust.benchmarks;
