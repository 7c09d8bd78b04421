package org.nd4jrust.differential;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Runs a list of tasks in another JVM. A task that throws, hangs or kills that JVM has a {@code
 * String} as its answer, which quotes the call that it was making, and the rest still run.
 */
public final class SecondJvm {
  /** The processor time of one task, which a busy machine does not stretch. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** For a task that waits without computing. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  /** Makes a vast allocation fail at once, before it can starve the machine. */
  private static final String LIMIT_MEMORY = "ulimit -d 2500000; exec \"$@\"";

  private static final String ANSWERS = "answers";
  private static final String JOURNAL = "journal";

  /** In the second JVM, the file that holds the current call. */
  private static RandomAccessFile journal;

  private SecondJvm() {}

  /** The answers of a class whose {@code main} calls {@link #serve} with this many tasks. */
  public static List<Object> run(Class<?> main, String classPath, int tasks, Path directory)
      throws IOException, InterruptedException, ClassNotFoundException {
    List<Object> answers = new ArrayList<>();
    while (answers.size() < tasks) {
      Path own = Files.createTempDirectory(directory, main.getSimpleName());
      Process process = start(main, classPath, own, answers.size());
      boolean ended;
      try {
        ended = await(process, own.resolve(ANSWERS));
      } finally {
        process.destroyForcibly().waitFor();
      }
      if (!Files.exists(own.resolve(ANSWERS))) {
        throw new IOException(main + " did not start:\n" + text(own.resolve("log")));
      }
      read(own.resolve(ANSWERS), answers);
      if (answers.size() < tasks) {
        String fate = ended ? "the JVM died with status " + process.exitValue() : "the JVM hung";
        answers.add(fate + " in\n" + text(own.resolve(JOURNAL)).split("\0", -1)[0]);
      }
    }
    return answers;
  }

  private static Process start(Class<?> main, String classPath, Path directory, int first)
      throws IOException {
    List<String> command = new ArrayList<>();
    // AddressSanitizer maps terabytes.
    if (System.getProperty("os.name").equals("Linux") && System.getenv("ASAN_OPTIONS") == null) {
      command.addAll(List.of("sh", "-c", LIMIT_MEMORY, "sh"));
    }
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx400m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.add("-XX:+SuppressFatalErrorMessage");
    System.getProperties().stringPropertyNames().stream()
        .filter(key -> key.startsWith("nd4jrust."))
        .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
    command.addAll(List.of("-cp", classPath, main.getName(), directory.toString(), "" + first));
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    // Stock's sums depend on its thread count.
    builder.environment().put("OMP_NUM_THREADS", "1");
    return builder
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("log").toFile())
        .start();
  }

  /** False if the process stops giving answers. */
  private static boolean await(Process process, Path answers) throws InterruptedException {
    long size = -1;
    long since = 0;
    Duration usedBefore = Duration.ZERO;
    while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
      Duration used = process.info().totalCpuDuration().orElse(usedBefore);
      if (size != answers.toFile().length()) {
        size = answers.toFile().length();
        since = System.nanoTime();
        usedBefore = used;
      } else if (used.minus(usedBefore).compareTo(PATIENCE) > 0
          || System.nanoTime() - since > LONGEST_WAIT.toNanos()) {
        return false;
      }
    }
    return true;
  }

  private static void read(Path file, List<Object> answers)
      throws IOException, ClassNotFoundException {
    try (var in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      while (true) {
        answers.add(in.readObject());
      }
    } catch (EOFException end) {
      // The file ends after the last task that was finished.
    }
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }

  /** In the second JVM, runs the tasks that have no answer yet. */
  public static <T> void serve(String[] arguments, List<T> tasks, Function<T, Serializable> body)
      throws IOException {
    Path directory = Path.of(arguments[0]);
    journal = new RandomAccessFile(directory.resolve(JOURNAL).toFile(), "rw");
    var answers = new BufferedOutputStream(Files.newOutputStream(directory.resolve(ANSWERS)));
    try (var out = new ObjectOutputStream(answers)) {
      for (T task : tasks.subList(Integer.parseInt(arguments[1]), tasks.size())) {
        announce(task);
        Serializable answer;
        try {
          answer = body.apply(task);
        } catch (AssertionError e) {
          answer = e.getMessage();
        } catch (RuntimeException e) {
          answer = e + (e.getCause() == null ? "" : ", from " + e.getCause());
        }
        out.writeObject(answer);
        // The stream would keep every answer reachable.
        out.reset();
        out.flush();
      }
    }
  }

  /** In the second JVM, records what is about to be done. */
  public static void announce(Object call) {
    try {
      journal.seek(0);
      journal.write((call + "\0").getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
