package org.nd4jrust.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs {@link GpuCalls} beside the driver's copy, cuBLAS and PyTorch, and {@link GpuTraining}
 * beside our CPU path. The peers need {@code python3}, or the Python that {@code TORCH_PYTHON}
 * names. The contenders take turns on the first GPU, each in a process of its own.
 */
public final class Gpu {
  private static final String CUBLAS = "cuBLAS";
  private static final String PYTORCH = "PyTorch";
  private static final double LEAST_SHARE = 0.85;
  private static final List<String> ON_GPU = List.of("-Dnd4jrust.device=cuda");

  private Gpu() {}

  /**
   * The arguments may replace {@code power=28}, which gives the vectors 2^28 floats, {@code
   * batch=256}, and {@code seconds=0.5}, for which each single call is timed.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, String> options =
        new HashMap<>(Map.of("power", "28", "batch", "256", "seconds", "0.5"));
    for (String argument : arguments) {
      String[] sides = argument.split("=");
      if (sides.length != 2 || options.put(sides[0], sides[1]) == null) {
        throw new IllegalArgumentException(argument + " is not power=N, batch=N or seconds=X");
      }
    }
    String seconds = options.get("seconds");

    RatioTable calls = new RatioTable(GpuCalls.COPY, CUBLAS, PYTORCH);
    List<String> vectors = List.of(options.get("power"), seconds);
    Contender.OURS.run(ON_GPU, GpuCalls.class, vectors, into(calls));
    runPeers(vectors, into(calls));
    calls.print();
    String[] groups = {"level1", "elementwise", "reductions"};
    judge(calls, GpuCalls.COPY, LEAST_SHARE, groups);
    judge(calls, CUBLAS, 1, groups);
    judge(calls, PYTORCH, 1, groups);

    RatioTable networks = new RatioTable(GpuTraining.CPU);
    List<String> training = List.of(options.get("batch"), seconds);
    Contender.OURS.run(ON_GPU, GpuTraining.class, training, into(networks));
    Contender.OURS.run(GpuTraining.class, training, into(networks));
    networks.print();
    judge(networks, GpuTraining.CPU, 1, "networks");
  }

  private static void runPeers(List<String> arguments, Consumer<String> lines)
      throws InterruptedException {
    String python = System.getenv().getOrDefault("TORCH_PYTHON", "python3");
    Path script = Path.of(System.getProperty("scripts"), "gpu_peers.py");
    List<String> command = new ArrayList<>(List.of(python, script.toString()));
    command.addAll(arguments);
    try {
      Contender.run(python, new ProcessBuilder(command), lines);
    } catch (IOException failure) {
      System.out.println("cuBLAS and PyTorch are left out: " + failure.getMessage());
    }
  }

  /** How another process hands over a time. */
  static void report(String who, String name, double nanos) {
    System.out.printf(Locale.ROOT, "%s\t%s\t%.1f%n", who, name, nanos);
  }

  private static Consumer<String> into(RatioTable table) {
    return line -> {
      String[] fields = line.split("\t");
      if (fields.length == 3) {
        table.add(fields[1], fields[0], Double.parseDouble(fields[2]));
      } else {
        System.out.println(line);
      }
    };
  }

  /** Names the cases whose ratio to a peer is below the target. */
  private static void judge(RatioTable table, String peer, double target, String... groups) {
    List<String> misses = new ArrayList<>();
    boolean ran = false;
    for (String group : groups) {
      Map<String, double[]> times = table.times(group, peer);
      ran |= !times.isEmpty();
      times.values().removeIf(pair -> pair[1] / pair[0] >= target);
      misses.addAll(times.keySet());
    }
    String verdict = misses.isEmpty() ? "met" : "missed by " + String.join(", ", misses);
    System.out.printf(
        Locale.ROOT, "target %.2fx against %s: %s%n", target, peer, ran ? verdict : "not measured");
  }
}
