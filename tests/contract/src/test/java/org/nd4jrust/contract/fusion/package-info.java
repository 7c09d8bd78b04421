/** Fused expressions. */
package org.nd4jrust.contract.fusion;
