package org.nd4jrust.memory;

import java.io.File;
import org.nd4jrust.jni.NativeMemory;

/** Blocks over files. They count against no limit, since the system can always page them out. */
final class MappedFile {
  private MappedFile() {}

  /** The start of a file, which stays mapped for as long as the block is reachable. */
  static Block map(File file, long bytes) {
    long handle = NativeMemory.map(file.getAbsolutePath(), bytes);
    Block block = new Block(NativeMemory.address(handle), bytes, file);
    Holds.after(block, () -> NativeMemory.free(handle));
    return block;
  }
}
