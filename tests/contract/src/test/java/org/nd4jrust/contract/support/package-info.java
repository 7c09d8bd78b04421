/**
 * Seeded inputs and checks for the contract tests. They work out where elements lie for themselves,
 * so that a fault in the backend's views cannot hide one in its kernels.
 */
package org.nd4jrust.contract.support;
