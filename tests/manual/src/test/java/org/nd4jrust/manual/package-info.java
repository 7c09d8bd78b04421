/** The manual's code samples and links. */
package org.nd4jrust.manual;
