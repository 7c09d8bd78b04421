package org.nd4jrust.jni;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.jar.JarEntry;
import java.util.zip.CRC32;

/** This platform's library, as it lies in the jar. */
final class PackedLibrary {
  /** Its path below this package. */
  final String name;

  private final URL resource;

  private PackedLibrary(String name, URL resource) {
    this.name = name;
    this.resource = resource;
  }

  /**
   * Looks for the library of the platform that this JVM runs on.
   *
   * @throws UnsatisfiedLinkError if the jar has none
   */
  static PackedLibrary find() {
    String platform = platform();
    String name = platform + "/" + System.mapLibraryName("nd4j_rust");
    URL resource = PackedLibrary.class.getResource(name);
    if (resource == null) {
      throw new UnsatisfiedLinkError(
          "this nd4j-rust-native jar has no library for "
              + platform
              + ". The released jar without a classifier serves Linux (glibc and musl) and macOS"
              + " on x86_64 and aarch64, and Windows on x86_64. A jar from `make install` or"
              + " `make dist` serves only the platform that built it.");
    }
    return new PackedLibrary(name, resource);
  }

  /** Such as {@code linux}, {@code mac} and {@code windows}. */
  static String system() {
    return System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
  }

  /** The build packs each library under the same name. */
  private static String platform() {
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    return system() + (system().equals("linux") && runsOnMusl() ? "-musl-" : "-") + processor;
  }

  /** Asks what this process has loaded, because a machine may have both C libraries. */
  private static boolean runsOnMusl() {
    try (InputStream maps = new FileInputStream("/proc/self/maps")) {
      String files = new String(maps.readAllBytes(), StandardCharsets.ISO_8859_1);
      return files.contains("/ld-musl-") || files.contains("musl/libc.so");
    } catch (IOException unreadable) {
      return false;
    }
  }

  InputStream open() throws IOException {
    return connect().getInputStream();
  }

  /** The JVM's own cache would hold the jar open for good, and outlast a redeployment. */
  private URLConnection connect() throws IOException {
    URLConnection connection = resource.openConnection();
    connection.setUseCaches(false);
    return connection;
  }

  /** Tells this build from others, and from a damaged copy. A jar's index has it ready. */
  String fingerprint() throws IOException {
    URLConnection connection = connect();
    try (InputStream bytes = connection.getInputStream()) {
      if (connection instanceof JarURLConnection) {
        JarEntry entry = ((JarURLConnection) connection).getJarEntry();
        if (entry != null && entry.getSize() >= 0 && entry.getCrc() >= 0) {
          return fingerprint(entry.getSize(), entry.getCrc());
        }
      }
      return fingerprint(bytes);
    }
  }

  static String fingerprint(InputStream bytes) throws IOException {
    CRC32 checksum = new CRC32();
    byte[] buffer = new byte[1 << 16];
    long size = 0;
    for (int count; (count = bytes.read(buffer)) >= 0; size += count) {
      checksum.update(buffer, 0, count);
    }
    return fingerprint(size, checksum.getValue());
  }

  private static String fingerprint(long size, long checksum) {
    return size + "-" + Long.toHexString(checksum);
  }
}
