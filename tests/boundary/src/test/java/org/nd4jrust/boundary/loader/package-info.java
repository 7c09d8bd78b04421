/** The loader, in JVMs whose temporary and home directories belong to the test. */
package org.nd4jrust.boundary.loader;
