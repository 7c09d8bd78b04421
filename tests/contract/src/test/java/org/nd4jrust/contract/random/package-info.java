/**
 * Random numbers. Every test is seeded, and its statistical bounds are ones that a sound generator
 * breaks for about one seed in a million.
 */
package org.nd4jrust.contract.random;
