/** {@code Nd4jVectorMath}. */
package org.nd4jrust.contract.vectors;
