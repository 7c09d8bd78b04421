/** What the script of {@code make gpu-bundle} needs to know about the machine that it runs on. */
package org.nd4jrust.bundle;
