package org.nd4jrust.benchmarks;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.CompilerHints;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Sets VectorMath against plain loops and the Vector API. The arguments are lengths, and a pattern
 * for the routines.
 *
 * <p>Our routines and the loops share one JVM for each length, and take many short turns, so that a
 * slow spell of the host hits both. The Vector API needs a JVM of its own, and takes one long turn.
 * Each keeps its best iteration.
 */
public final class VectorMathReport {
  private static final List<String> LENGTHS =
      List.of("1", "4", "16", "64", "256", "1024", "4096", "65536");

  /** The Vector API's target holds from this length. */
  private static final int LONG = 1024;

  private static final int TURNS = 12;

  private VectorMathReport() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> lengths = new ArrayList<>();
    String routines = ".*";
    for (String argument : arguments) {
      if (argument.matches("\\d+")) {
        lengths.add(argument);
      } else {
        routines = argument;
      }
    }
    RatioTable table = new RatioTable("loops", "vector1", "vector4");
    for (String length : lengths.isEmpty() ? LENGTHS : lengths) {
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      // Compiling early and in the foreground lets a short warm-up suffice.
      command.addAll(
          List.of(
              "-Xbatch", "-XX:CompileThresholdScaling=0.2", "--add-modules=jdk.incubator.vector"));
      CompilerHints.addCompilerHints(command);
      command.addAll(
          List.of(
              "-cp",
              System.getProperty("java.class.path"),
              OneLength.class.getName(),
              length,
              routines));
      Contender.run(
          "length " + length,
          new ProcessBuilder(command),
          line -> {
            // JMH also passes on the warnings of the JVMs that it starts.
            String[] columns = line.split(" ");
            if (columns.length == 3) {
              table.add(length + "/" + columns[0], columns[1], Double.parseDouble(columns[2]));
            }
          });
    }
    table.print();
  }

  /** Prints the routine, the contender and its best iteration, for each benchmark at one length. */
  static final class OneLength {
    public static void main(String[] arguments) throws RunnerException {
      for (String routine :
          Stream.of(OnVectorMath.class.getDeclaredMethods())
              .map(Method::getName)
              .sorted()
              .toArray(String[]::new)) {
        if (routine.matches(arguments[1])) {
          for (int turn = 0; turn < TURNS; turn++) {
            measure(routine, arguments[0], turn > 0);
          }
        }
      }
    }

    private static void measure(String routine, String length, boolean isWarm)
        throws RunnerException {
      String peers = isWarm || Integer.parseInt(length) < LONG ? "" : "|VectorApi";
      OptionsBuilder options = new OptionsBuilder();
      options.include("On(VectorMath|PlainLoops" + peers + ")\\." + routine + "$");
      options.param("n", length).shouldFailOnError(true).verbosity(VerboseMode.SILENT);
      if (isWarm) {
        options.warmupIterations(0);
      }
      for (RunResult result : new Runner(options.build()).run()) {
        String name = result.getParams().getBenchmark();
        String who =
            name.contains("OnVectorApi")
                ? "vector" + result.getParams().getParam("accumulators")
                : name.contains("OnPlainLoops") ? "loops" : RatioTable.OURS;
        double best = result.getPrimaryResult().getStatistics().getMin();
        System.out.println(routine + " " + who + " " + best);
      }
    }
  }
}
