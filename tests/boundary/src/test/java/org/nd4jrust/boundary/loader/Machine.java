package org.nd4jrust.boundary.loader;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A temporary and a home directory, both empty at first, and the JVMs that start with them. */
final class Machine {
  /** Only a hang comes near this. */
  private static final long PATIENCE_MINUTES = 10;

  final Path root;
  final Path temporary;
  final Path home;

  /** A command that each JVM is started through. */
  List<String> wrapper = List.of();

  String classPath = System.getProperty("java.class.path");

  Machine(Path root) throws IOException {
    this.root = root.toRealPath();
    temporary = directory("temporary");
    home = directory("home");
  }

  Path directory(String name) throws IOException {
    Path directory = Files.createDirectory(root.resolve(name));
    if (File.separatorChar == '/') {
      permit(directory, "rwx------");
    }
    return directory;
  }

  static void permit(Path path, String permissions) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
  }

  static List<Path> filesIn(Path directory) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(Files::isRegularFile).collect(Collectors.toList());
    }
  }

  static Path onlyFileIn(Path directory) throws IOException {
    List<Path> files = filesIn(directory);
    assertEquals(1, files.size(), files.toString());
    return files.get(0);
  }

  static void assertMentions(String output, String... phrases) {
    for (String phrase : phrases) {
      assertTrue(output.contains(phrase), () -> "no '" + phrase + "' in:\n" + output);
    }
  }

  Jvm start(Class<?> main, String... options) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-ea", "-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-XX:-UsePerfData", "-cp", classPath));
    command.addAll(List.of("-Djava.io.tmpdir=" + temporary, "-Duser.home=" + home));
    command.addAll(List.of(options));
    command.add(main.getName());

    Path log = Files.createTempFile(root, "jvm", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeAll(List.of("XDG_CACHE_HOME", "JAVA_TOOL_OPTIONS"));
    return new Jvm(builder.redirectOutput(log.toFile()).start(), log);
  }

  /** Runs {@link Computes}, and returns what it printed. */
  String computes(String... options) throws IOException, InterruptedException {
    return start(Computes.class, options).succeeds();
  }

  /** A JVM that has been started. Both ways of waiting for it return what it printed. */
  static final class Jvm {
    final Process process;
    private final Path log;

    private Jvm(Process process, Path log) {
      this.process = process;
      this.log = log;
    }

    String succeeds() throws IOException, InterruptedException {
      String output = output();
      assertEquals(0, process.exitValue(), output);
      return output;
    }

    String fails() throws IOException, InterruptedException {
      String output = output();
      assertNotEquals(0, process.exitValue(), output);
      return output;
    }

    private String output() throws IOException, InterruptedException {
      try {
        assertTrue(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES), "the JVM hangs");
        return Files.readString(log);
      } finally {
        process.destroyForcibly();
      }
    }
  }
}
