package org.nd4jrust.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.nd4jrust.benchmarks.workloads.Workloads;

/**
 * Runs {@link SingleCalls} and {@link Workloads} on this backend with its defaults, and on stock at
 * the better of two thread settings. NumPy joins in if {@code NUMPY_PYTHON} names a Python that has
 * it.
 */
public final class SpeedUp {
  private SpeedUp() {}

  /** The arguments are prefixes of the cases to run; with none, all run. */
  public static void main(String[] prefixes) throws IOException, InterruptedException {
    RatioTable table = new RatioTable("stock", "NumPy");
    for (Contender contender : Contender.values()) {
      System.out.println("timing " + contender);
      String who = contender == Contender.OURS ? RatioTable.OURS : "stock";
      contender.run(SingleCalls.class, List.of(prefixes), into(table, who));
      contender.run(Workloads.class, List.of(prefixes), into(table, who));
    }
    String python = System.getenv("NUMPY_PYTHON");
    if (python == null) {
      System.out.println("NumPy is left out: NUMPY_PYTHON is not set");
    } else {
      List<String> command = new ArrayList<>(List.of(python, System.getProperty("numpy.script")));
      command.addAll(List.of(prefixes));
      Contender.run("NumPy", new ProcessBuilder(command), into(table, "NumPy"));
    }
    table.print();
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
