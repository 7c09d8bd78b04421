package org.nd4jrust.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@link Level1Benchmark} on every library, and sets ours against the best of each. */
public final class Level1Report {
  private final RatioTable table = new RatioTable("stock", "netlib", "loops");
  private final List<String> options;

  private Level1Report(List<String> options) {
    this.options = options;
  }

  /** The arguments are JMH's, such as {@code -p n=1024} or {@code -e copy}. */
  public static void main(String[] options) throws IOException, InterruptedException {
    Level1Report report = new Level1Report(List.of(options));
    report.measure(RatioTable.OURS, Contender.OURS, OnNd4j.class);
    report.measure("stock", Contender.STOCK, OnNd4j.class);
    report.measure("stock", Contender.STOCK_ON_ONE_THREAD, OnNd4j.class);
    report.measure("netlib", Contender.OURS, OnNetlib.class);
    report.measure("loops", Contender.OURS, OnLoops.class);
    report.table.print();
  }

  private void measure(String who, Contender contender, Class<?> benchmark)
      throws IOException, InterruptedException {
    System.out.printf("timing %s: %s on %s%n", who, benchmark.getSimpleName(), contender);
    Path results = Files.createTempFile("nd4j-rust-jmh", ".txt");
    try {
      List<String> arguments = new ArrayList<>(List.of(benchmark.getName(), "-foe", "true"));
      arguments.addAll(List.of("-v", "SILENT", "-rf", "scsv", "-rff", results.toString()));
      if (benchmark == OnNetlib.class && Runtime.version().feature() >= 16) {
        arguments.add("-jvmArgsAppend=--add-modules=jdk.incubator.vector");
      }
      arguments.addAll(options);
      contender.run(org.openjdk.jmh.Main.class, arguments, System.out::println);
      Files.readAllLines(results).stream().skip(1).forEach(row -> record(who, row));
    } finally {
      Files.delete(results);
    }
  }

  /** The columns are benchmark, mode, threads, samples, score, error, unit and n. */
  private void record(String who, String row) {
    String[] columns = row.replace("\"", "").split(";");
    String routine = columns[0].substring(columns[0].lastIndexOf('.') + 1);
    // JMH writes decimals in the user's locale.
    table.add(columns[7] + "/" + routine, who, Double.parseDouble(columns[4].replace(',', '.')));
  }
}
