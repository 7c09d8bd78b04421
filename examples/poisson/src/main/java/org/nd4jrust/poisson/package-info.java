/**
 * A demonstration: Poisson's equation on the unit square, solved by conjugate gradients. It uses
 * ND4J's public Level 1 interface alone, and names no backend.
 */
package org.nd4jrust.poisson;
