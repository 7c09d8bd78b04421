/** Files: what NumPy and nd4j-native wrote opens here, and what is written here opens there. */
package org.nd4jrust.contract.io;
