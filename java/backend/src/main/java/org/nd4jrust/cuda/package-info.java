/**
 * What a program can ask about the GPU that {@code -Dnd4jrust.device=cuda} selects. Nothing here is
 * needed to use it.
 */
package org.nd4jrust.cuda;
