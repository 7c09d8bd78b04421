package org.nd4jrust.benchmarks;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A backend and its thread setting. The build passes each backend's jars as a property. */
enum Contender {
  OURS("ours.path", Map.of()),
  STOCK("stock.path", Map.of()),
  /** Often faster than stock's default. */
  STOCK_ON_ONE_THREAD("stock.path", Map.of("OMP_NUM_THREADS", "1", "OPENBLAS_NUM_THREADS", "1"));

  private final String property;
  private final Map<String, String> environment;

  Contender(String property, Map<String, String> environment) {
    this.property = property;
    this.environment = environment;
  }

  /** Runs a class in a new JVM, and hands on each line that it prints. */
  void run(Class<?> main, List<String> arguments, Consumer<String> lines)
      throws IOException, InterruptedException {
    run(List.of(), main, arguments, lines);
  }

  /** The same, with options for the JVM. */
  void run(List<String> options, Class<?> main, List<String> arguments, Consumer<String> lines)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath =
        System.getProperty("java.class.path") + File.pathSeparator + System.getProperty(property);
    List<String> command = new ArrayList<>(List.of(java, "-cp", classPath));
    command.addAll(options);
    command.add(main.getName());
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    run(name(), builder, lines);
  }

  /** Runs any program, which must succeed. */
  static void run(String name, ProcessBuilder builder, Consumer<String> lines)
      throws IOException, InterruptedException {
    Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (BufferedReader output =
        new BufferedReader(
            new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
      output.lines().forEach(lines);
    }
    if (process.waitFor() != 0) {
      throw new IOException(name + " ended with status " + process.exitValue());
    }
  }
}
