package org.nd4jrust.differential;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.differential.Program.Outcome;

/** The second JVM, which runs every program on {@code nd4j-native}. */
final class Stock {
  private static final String BACKEND = "org.nd4j.linalg.cpu.nativecpu.CpuBackend";

  /** Only a hang comes near this. */
  private static final long PATIENCE_MINUTES = 10;

  private Stock() {}

  /** The outcomes by program name. Throws, with the JVM's output, unless it ran them all. */
  static Map<String, Outcome[]> run(Path directory)
      throws IOException, InterruptedException, ClassNotFoundException {
    Path results = directory.resolve("outcomes");
    Path log = directory.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-D" + Program.SEED_PROPERTY + "=" + Program.SEED,
            "-cp",
            Objects.requireNonNull(System.getProperty("stock.path"), "stock.path is not set"),
            Stock.class.getName(),
            results.toString());
    // Stock's sums depend on its thread count.
    builder.environment().put("OMP_NUM_THREADS", "1");
    builder.directory(directory.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    Process process = builder.start();
    try {
      if (!process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
        throw new IOException("stock's JVM failed:\n" + new String(Files.readAllBytes(log)));
      }
    } finally {
      process.destroyForcibly();
    }

    Map<String, Outcome[]> outcomes = new HashMap<>();
    try (var in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(results)))) {
      for (Program program : Catalogue.programs()) {
        outcomes.put(program.name, (Outcome[]) in.readObject());
      }
    }
    return outcomes;
  }

  public static void main(String[] arguments) throws IOException {
    String backend = Nd4j.getBackend().getClass().getName();
    if (!backend.equals(BACKEND)) {
      throw new IllegalStateException("the backend is " + backend);
    }
    Path results = Path.of(arguments[0]);
    try (var out =
        new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(results)))) {
      for (Program program : Catalogue.programs()) {
        // The log then names the program in which stock crashed.
        System.out.println(program);
        out.writeObject(program.run());
        out.reset();
      }
    }
  }
}
