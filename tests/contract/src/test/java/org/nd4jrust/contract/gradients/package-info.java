/** The backward ops, alone and in graphs. */
package org.nd4jrust.contract.gradients;
