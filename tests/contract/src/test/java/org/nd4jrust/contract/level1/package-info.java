/** The Level 1 BLAS contract. Most inputs are small integers, so that results are exact. */
package org.nd4jrust.contract.level1;
