/**
 * What is particular to the CUDA device: where data lives, what is counted, and its faults. These
 * tests run with its default settings, on a GPU or on the stand-in for the driver. The values of
 * its kernels are checked by the CPU's own tests, which the build runs again on the device.
 */
package org.nd4jrust.gpu;
