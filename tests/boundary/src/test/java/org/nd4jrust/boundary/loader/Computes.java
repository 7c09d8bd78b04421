package org.nd4jrust.boundary.loader;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.nd4jrust.VectorMath;

/** Needs the native jar alone. On Linux it prints the inode and path of each library mapped. */
public final class Computes {
  /** Long enough for the library's threads, and short enough for an exact sum. */
  private static final int LENGTH = 1 << 21;

  private Computes() {}

  public static void main(String[] unused) throws IOException {
    float[] twos = new float[LENGTH];
    Arrays.fill(twos, 2);
    if (VectorMath.sum(twos) != 2f * LENGTH) {
      throw new AssertionError("the sum is wrong");
    }
    printMappings();
  }

  static void printMappings() throws IOException {
    Path maps = Path.of("/proc/self/maps");
    if (Files.exists(maps)) {
      for (String line : Files.readAllLines(maps)) {
        if (line.contains("nd4j_rust") && line.contains(" r-xp ")) {
          String[] columns = line.split(" +", 6);
          System.out.println(String.join(" ", "mapped", columns[4], columns[5]));
        }
      }
    }
  }
}
