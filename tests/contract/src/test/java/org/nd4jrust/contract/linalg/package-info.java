/** Matrix products, Levels 2 and 3, and factorisations. */
package org.nd4jrust.contract.linalg;
