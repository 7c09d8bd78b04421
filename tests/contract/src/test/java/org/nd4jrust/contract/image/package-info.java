/** Resizing and colour spaces. */
package org.nd4jrust.contract.image;
