/** Reductions, distances and the positions of extremes. */
package org.nd4jrust.contract.reduce;
