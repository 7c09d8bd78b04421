package org.nd4jrust.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.nd4jrust.benchmarks.workloads.Workloads;

/**
 * Runs {@link SingleCalls} and {@link Workloads} on this backend with its defaults, and on stock at
 * the better of two thread settings. NumPy and PyTorch join in if {@code NUMPY_PYTHON} and {@code
 * TORCH_PYTHON} name Pythons that have them. The property {@code chart} names a file for the {@link
 * Chart}. With {@code runs}, all of them run so many times in turn, and each keeps its best.
 */
public final class SpeedUp {
  private SpeedUp() {}

  /** The arguments are prefixes of the cases to run; with none, all run. */
  public static void main(String[] prefixes) throws IOException, InterruptedException {
    RatioTable table = new RatioTable("stock", "NumPy", "PyTorch");
    for (int run = Integer.getInteger("runs", 1); run > 0; run--) {
      timeAll(table, prefixes);
    }
    table.print();
    String chart = System.getProperty("chart");
    if (chart != null) {
      Files.writeString(Path.of(chart), Chart.of(table, "stock"));
      System.out.println("drew " + chart);
    }
  }

  private static void timeAll(RatioTable table, String[] prefixes)
      throws IOException, InterruptedException {
    for (Contender contender : Contender.values()) {
      System.out.println("timing " + contender);
      String who = contender == Contender.OURS ? RatioTable.OURS : "stock";
      contender.run(SingleCalls.class, List.of(prefixes), into(table, who));
      contender.run(Workloads.class, List.of(prefixes), into(table, who));
    }
    runPython(table, "NumPy", "NUMPY_PYTHON", "single_calls.py", prefixes);
    runPython(table, "PyTorch", "TORCH_PYTHON", "networks.py", prefixes);
  }

  private static void runPython(
      RatioTable table, String peer, String variable, String script, String[] prefixes)
      throws IOException, InterruptedException {
    String python = System.getenv(variable);
    if (python == null) {
      System.out.println(peer + " is left out: " + variable + " is not set");
      return;
    }
    Path path = Path.of(System.getProperty("scripts"), script);
    List<String> command = new ArrayList<>(List.of(python, path.toString()));
    command.addAll(List.of(prefixes));
    Contender.run(peer, new ProcessBuilder(command), into(table, peer));
  }

  private static Consumer<String> into(RatioTable table, String who) {
    return line -> {
      String[] fields = line.split("\t");
      if (fields.length >= 2) {
        table.add(fields[0], who, Double.parseDouble(fields[1]));
      }
      if (fields.length == 3) {
        System.out.println("  " + fields[0] + " has quality " + fields[2]);
      }
    };
  }
}
