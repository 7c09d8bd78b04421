/** The allocator's promises: bounded memory, a limit that holds, and no two owners for a byte. */
package org.nd4jrust.boundary.memory;
