/** Special functions, bits and counts. */
package org.nd4jrust.contract.math;
