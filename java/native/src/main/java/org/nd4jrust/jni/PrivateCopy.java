package org.nd4jrust.jni;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A place for one load's own copy of the library, which is removed on closing.
 *
 * <p>Beside the copy lies an empty claim, which is locked before the copy is made. The system drops
 * the lock of a JVM that is killed, and so a later one knows what it may remove. Nobody ever waits.
 */
final class PrivateCopy implements AutoCloseable {
  private static final String PREFIX = "nd4j-rust-";
  private static final String CLAIM = ".claim";

  /** A claim that has no copy yet may be about to be locked. */
  private static final long GRACE_MILLISECONDS = 60_000;

  /** It has the owner and the permissions that the copy will have. */
  final Path claim;

  private FileChannel lock;

  PrivateCopy(Path directory) throws IOException {
    // Files.createTempFile would start SecureRandom, which is slow, and no secret is needed.
    String name = PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()) + CLAIM;
    claim = Files.createFile(directory.resolve(name), forOwnerAlone(directory));
  }

  static FileAttribute<?>[] forOwnerAlone(Path place) {
    return place.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))
        }
        : new FileAttribute<?>[0];
  }

  /** The user that this JVM acts as. {@code user.name} may be overridden, or unknown. */
  UserPrincipal owner() throws IOException {
    return Files.getOwner(claim, NOFOLLOW_LINKS);
  }

  /** Makes the copy anew, and returns its path. */
  Path unpack(PackedLibrary packed) throws IOException {
    if (lock == null) {
      lock = FileChannel.open(claim, WRITE, NOFOLLOW_LINKS);
      tryLock(lock);
    }
    Path copy = copyBeside(claim);
    Files.deleteIfExists(copy);
    Files.createFile(copy, forOwnerAlone(copy));
    // Unlike a channel, these streams also work on a thread that has been interrupted.
    try (InputStream source = packed.open();
        OutputStream target = new FileOutputStream(copy.toFile())) {
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = source.read(buffer)) >= 0; ) {
        target.write(buffer, 0, count);
      }
    }
    return copy;
  }

  /** Removes what this user's dead JVMs left in the same directory. */
  void removeAbandonedOnes() {
    String[] names = claim.getParent().toFile().list();
    for (String name : names == null ? new String[0] : names) {
      if (name.startsWith(PREFIX) && name.endsWith(CLAIM)) {
        try {
          removeIfAbandoned(claim.resolveSibling(name));
        } catch (IOException | IllegalArgumentException gone) {
          // Its JVM, or another that is tidying, was quicker.
        }
      }
    }
  }

  private void removeIfAbandoned(Path other) throws IOException {
    if (other.equals(claim)
        || !Files.isRegularFile(other, NOFOLLOW_LINKS)
        || !Files.getOwner(other, NOFOLLOW_LINKS).equals(owner())) {
      return;
    }
    long age = System.currentTimeMillis() - Files.getLastModifiedTime(other).toMillis();
    if (age > GRACE_MILLISECONDS || Files.exists(copyBeside(other))) {
      try (FileChannel channel = FileChannel.open(other, WRITE, NOFOLLOW_LINKS)) {
        if (tryLock(channel)) {
          remove(other);
        }
      }
    }
  }

  /** Where a file system has no locks, everything loads and nothing counts as abandoned. */
  private static boolean tryLock(FileChannel channel) {
    try {
      return channel.tryLock() != null;
    } catch (IOException unsupported) {
      return false;
    }
  }

  private static Path copyBeside(Path claim) {
    return claim.resolveSibling(claim.getFileName() + "." + System.mapLibraryName("nd4j_rust"));
  }

  private static void remove(Path claim) throws IOException {
    Files.deleteIfExists(copyBeside(claim));
    Files.deleteIfExists(claim);
  }

  @Override
  public void close() {
    try {
      if (lock != null) {
        lock.close();
      }
      remove(claim);
    } catch (IOException inUse) {
      // A loaded library outlives its file, except on Windows. There a later JVM removes both.
    }
  }
}
