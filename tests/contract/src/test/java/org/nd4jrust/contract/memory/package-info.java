/** How long memory lives: {@code close()} and workspaces. */
package org.nd4jrust.contract.memory;
