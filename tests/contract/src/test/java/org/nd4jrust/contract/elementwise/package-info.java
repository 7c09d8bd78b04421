/** Array arithmetic and the element-wise ops. */
package org.nd4jrust.contract.elementwise;
