/** Creating arrays and buffers, reading and writing their elements, views and copies. */
package org.nd4jrust.contract.arrays;
