package org.nd4jrust.jni;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Loads the native library, from the first directory that allows it.
 *
 * <p>The loader's classes use no lambdas or streams, whose first use costs more than all their
 * work.
 */
final class NativeLibrary {
  /** Literals are interned, so every class loader sees this one object. */
  private static final Object EVERY_CLASS_LOADER = "org.nd4jrust.jni.NativeLibrary.load";

  private NativeLibrary() {}

  /**
   * Loads the library into this class loader.
   *
   * @throws UnsatisfiedLinkError with the cause, and what to do about it
   */
  static void load() {
    String installed = System.getProperty("nd4jrust.library");
    if (installed != null) {
      loadInstalled(installed);
    } else {
      // File locks belong to the process, so they cannot keep its class loaders apart.
      synchronized (EVERY_CLASS_LOADER) {
        loadPacked(PackedLibrary.find());
      }
    }
    if (PackedLibrary.system().equals("windows")) {
      // Windows would unload the library with its class loader, under the library's own threads.
      Thread holder = new Thread("nd4j-rust holder");
      holder.setContextClassLoader(NativeLibrary.class.getClassLoader());
      try {
        Runtime.getRuntime().addShutdownHook(holder);
      } catch (IllegalStateException exiting) {
        // The JVM is about to end anyway.
      }
    }
  }

  private static void loadInstalled(String file) {
    try {
      System.load(new File(file).getAbsolutePath());
    } catch (UnsatisfiedLinkError cause) {
      throw failure("-Dnd4jrust.library=" + file + ": " + cause.getMessage(), cause);
    }
  }

  private static void loadPacked(PackedLibrary packed) {
    String chosen = System.getProperty("nd4jrust.tmpdir");
    String temporary = System.getProperty("java.io.tmpdir");
    String personal = personalCache();
    List<String> places = chosen != null ? List.of(chosen) : List.of(temporary, personal);

    StringBuilder report = new StringBuilder();
    Throwable first = null;
    for (String place : places) {
      try {
        if (chosen == null && place.equals(personal)) {
          LibraryCache.createPrivate(Path.of(place));
        }
        loadFrom(Path.of(place).toRealPath(), packed, chosen == null);
        return;
      } catch (IOException | IllegalArgumentException | UnsatisfiedLinkError cause) {
        report.append("\n  ").append(place).append(": ").append(cause);
        first = first == null ? cause : first;
      }
    }
    throw failure(
        "any of these directories:"
            + report
            + "\nSet -Dnd4jrust.tmpdir to a directory that allows writing and execution, or"
            + " -Dnd4jrust.library to an installed copy of "
            + packed.name
            + " from the nd4j-rust-native jar.",
        first);
  }

  private static String personalCache() {
    String named = System.getenv("XDG_CACHE_HOME");
    return named != null && new File(named).isAbsolute()
        ? named
        : new File(System.getProperty("user.home"), ".cache").getPath();
  }

  private static void loadFrom(Path directory, PackedLibrary packed, boolean cached)
      throws IOException {
    try (PrivateCopy copy = new PrivateCopy(directory)) {
      copy.removeAbandonedOnes();
      boolean executable = Files.isExecutable(copy.claim);
      if (cached && executable && loadCached(directory, packed, copy)) {
        return;
      }
      // Some file systems call nothing executable and yet load libraries, so only a try can tell.
      try {
        System.load(copy.unpack(packed).toString());
      } catch (UnsatisfiedLinkError cause) {
        if (executable) {
          throw cause;
        }
        throw new IOException("its file system forbids execution (noexec)", cause);
      }
    }
  }

  /** The cache only saves time, so whatever goes wrong with it, a private copy is tried next. */
  private static boolean loadCached(Path directory, PackedLibrary packed, PrivateCopy copy) {
    try {
      System.load(new LibraryCache(directory, copy.owner()).fetch(packed, copy).toString());
      return true;
    } catch (IOException | UnsupportedOperationException | UnsatisfiedLinkError unusable) {
      // Among the reasons: another class loader has this file, which the JVM lends only once.
      return false;
    }
  }

  private static UnsatisfiedLinkError failure(String source, Throwable cause) {
    UnsatisfiedLinkError error =
        new UnsatisfiedLinkError("nd4j-rust cannot load its library from " + source);
    error.initCause(cause);
    return error;
  }
}
