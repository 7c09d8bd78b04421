/** Whole tasks written on plain ND4J, which run unchanged on any backend. */
package org.nd4jrust.benchmarks.workloads;
