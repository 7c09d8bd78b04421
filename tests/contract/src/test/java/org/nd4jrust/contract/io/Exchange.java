package org.nd4jrust.contract.io;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Carries every sample in every format from one backend to another: {@code write ARCHIVE} on one,
 * and {@code read ARCHIVE} on the other. Both print what they cannot do.
 */
final class Exchange {
  private Exchange() {}

  public static void main(String[] arguments) throws IOException {
    Path archive = Path.of(arguments[1]);
    if (arguments[0].equals("write")) {
      write(archive);
    } else {
      unzip(Files.newInputStream(archive)).forEach(Exchange::check);
    }
  }

  private static void write(Path archive) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive))) {
      for (Format format : Format.values()) {
        for (String sample : Samples.ALL.keySet()) {
          try {
            byte[] bytes = format.write(Samples.ALL.get(sample).get());
            out.putNextEntry(new ZipEntry(format + "/" + sample));
            out.write(bytes);
          } catch (IOException | RuntimeException failure) {
            System.out.println(format + "/" + sample + " cannot be written: " + failure);
          }
        }
      }
    }
  }

  private static void check(String name, byte[] bytes) {
    String[] parts = name.split("/");
    try {
      String found = Samples.describe(Format.valueOf(parts[0]).read(bytes));
      if (!found.equals(Samples.describe(Samples.ALL.get(parts[1]).get()))) {
        System.out.println(name + " reads as " + found);
      }
    } catch (IOException | RuntimeException failure) {
      System.out.println(name + " cannot be read: " + failure);
    }
  }

  static Map<String, byte[]> unzip(InputStream archive) throws IOException {
    Map<String, byte[]> members = new LinkedHashMap<>();
    try (ZipInputStream in = new ZipInputStream(archive)) {
      for (ZipEntry member; (member = in.getNextEntry()) != null; ) {
        members.put(member.getName(), in.readAllBytes());
      }
    }
    return members;
  }
}
