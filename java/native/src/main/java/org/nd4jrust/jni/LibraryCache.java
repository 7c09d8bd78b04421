package org.nd4jrust.jni;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;

/**
 * One user's unpacked libraries, kept from one start to the next.
 *
 * <p>Ownership and permissions guard against other users, and a checksum against damage. A file
 * enters whole, by a rename, and is never written again, so JVMs need not wait for one another.
 */
final class LibraryCache {
  /** Enough for the versions that one user runs side by side. */
  private static final int MOST_LIBRARIES = 4;

  private static final int STICKY = 01000;
  private static final int WRITABLE_BY_OTHERS = 00022;

  private final Path directory;
  private final UserPrincipal user;

  /**
   * Opens or creates the user's cache.
   *
   * @param parent a path without symbolic links
   * @throws IOException if another user could change or replace the cache
   * @throws UnsupportedOperationException if files have no Unix permissions to judge that by
   */
  LibraryCache(Path parent, UserPrincipal user) throws IOException {
    this.user = user;
    for (Path ancestor = parent; ancestor != null; ancestor = ancestor.getParent()) {
      int mode = (Integer) Files.getAttribute(ancestor, "unix:mode");
      boolean ownedByRoot = Files.getAttribute(ancestor, "unix:uid").equals(0);
      if (((mode & WRITABLE_BY_OTHERS) != 0 && (mode & STICKY) == 0)
          || !(ownedByRoot || Files.getOwner(ancestor).equals(user))) {
        throw new IOException("other users can replace what is in " + ancestor);
      }
    }
    directory = parent.resolve("nd4j-rust-" + user.getName().replace('/', '_'));
    createPrivate(directory);
    PosixFileAttributes attributes = attributes(directory);
    if (!attributes.isDirectory() || !isOursAlone(attributes)) {
      throw new IOException("other users can write to " + directory);
    }
  }

  /** Creates the directory for its owner alone, unless something has that name. */
  static void createPrivate(Path directory) throws IOException {
    try {
      if (!Files.exists(directory, NOFOLLOW_LINKS)) {
        Files.createDirectory(directory, PrivateCopy.forOwnerAlone(directory));
      }
    } catch (FileAlreadyExistsException raced) {
      // Another JVM was quicker.
    }
  }

  /** Returns a sound copy of the library, which is unpacked first if the cache has none. */
  Path fetch(PackedLibrary packed, PrivateCopy scratch) throws IOException {
    String fingerprint = packed.fingerprint();
    Path file = directory.resolve(System.mapLibraryName("nd4j_rust-" + fingerprint));
    if (!isSound(file, fingerprint)) {
      Files.move(scratch.unpack(packed), file, ATOMIC_MOVE);
      evictAllButTheNewest(file.toFile());
    }
    return file;
  }

  private boolean isSound(Path file, String fingerprint) {
    try {
      PosixFileAttributes attributes = attributes(file);
      if (!attributes.isRegularFile() || !isOursAlone(attributes)) {
        return false;
      }
      try (InputStream bytes = new FileInputStream(file.toFile())) {
        return PackedLibrary.fingerprint(bytes).equals(fingerprint);
      }
    } catch (IOException absent) {
      return false;
    }
  }

  private static PosixFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
  }

  private boolean isOursAlone(PosixFileAttributes attributes) {
    return attributes.owner().equals(user)
        && !attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)
        && !attributes.permissions().contains(PosixFilePermission.OTHERS_WRITE);
  }

  /** JVMs that have loaded an evicted library keep running on it. */
  private void evictAllButTheNewest(File needed) {
    File[] libraries = directory.toFile().listFiles();
    if (libraries == null) {
      return;
    }
    for (File library : libraries) {
      int newer = 0;
      for (File other : libraries) {
        newer += other.equals(needed) || other.lastModified() > library.lastModified() ? 1 : 0;
      }
      if (newer >= MOST_LIBRARIES && !library.equals(needed)) {
        library.delete();
      }
    }
  }
}
