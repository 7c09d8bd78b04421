/** Arrays of strings. */
package org.nd4jrust.contract.text;
