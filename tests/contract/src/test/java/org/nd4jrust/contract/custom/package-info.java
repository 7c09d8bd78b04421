/** What all calls of named ops have in common. */
package org.nd4jrust.contract.custom;
