package org.nd4jrust.jni;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the native library from the jar. */
final class NativeLibrary {
  private NativeLibrary() {}

  /**
   * Loads a private copy, so that JVMs and class loaders cannot disturb one another.
   *
   * @throws UnsatisfiedLinkError with the cause, and what to do about it
   */
  static void load() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
    String platform = system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
    String name = System.mapLibraryName("nd4j_rust");
    String parent = System.getProperty("nd4jrust.tmpdir", System.getProperty("java.io.tmpdir"));
    InputStream packed = NativeLibrary.class.getResourceAsStream(platform + "/" + name);
    if (packed == null) {
      throw new UnsatisfiedLinkError("this nd4j-rust-native jar has no library for " + platform);
    }
    try (packed) {
      Path directory = Files.createTempDirectory(Path.of(parent), "nd4j-rust-").toAbsolutePath();
      Path copy = directory.resolve(name);
      try {
        Files.copy(packed, copy);
        System.load(copy.toString());
      } finally {
        // A loaded library outlives its file, except on Windows, which refuses to delete it.
        copy.toFile().delete();
        directory.toFile().delete();
      }
    } catch (IOException | UnsatisfiedLinkError cause) {
      UnsatisfiedLinkError error =
          new UnsatisfiedLinkError(
              String.format(
                  "nd4j-rust cannot load its library from %s (%s). Set -Dnd4jrust.tmpdir to a"
                      + " directory that allows writing and execution.",
                  parent, cause));
      error.initCause(cause);
      throw error;
    }
  }
}
