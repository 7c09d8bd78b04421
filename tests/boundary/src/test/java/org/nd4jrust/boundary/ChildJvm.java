package org.nd4jrust.boundary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A finished run of a class's {@code main} in a JVM of its own. */
public final class ChildJvm {
  /** Only a hang comes near this. */
  private static final long PATIENCE_MINUTES = 10 + Long.getLong("nd4jrust.soakSeconds", 0) / 60;

  /** The exit status. */
  public final int status;

  /** Both streams together. */
  public final String output;

  /** Runs the class with these variables added to the environment. */
  public ChildJvm(Class<?> main, Map<String, String> environment, String... options)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(options));
    command.add(main.getName());

    Path log = Files.createTempFile("nd4j-rust-child", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeAll(List.of("OMP_NUM_THREADS", "JAVA_TOOL_OPTIONS"));
    builder.environment().putAll(environment);
    Process process = builder.redirectOutput(log.toFile()).start();
    try {
      assertTrue(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES), main + " hangs");
      status = process.exitValue();
      output = Files.readString(log);
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }

  /** Runs the class, which must end normally, and returns what it printed. */
  public static String succeeds(Class<?> main, String... options)
      throws IOException, InterruptedException {
    ChildJvm child = new ChildJvm(main, Map.of(), options);
    assertEquals(0, child.status, child.output);
    return child.output;
  }
}
