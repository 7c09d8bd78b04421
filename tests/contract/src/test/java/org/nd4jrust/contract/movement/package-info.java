/** Joining, slicing, gathering, scattering, sorting and reshaping. */
package org.nd4jrust.contract.movement;
