package org.nd4jrust.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Sets the default thread count against one thread, at every size, for one caller and for eight.
 * The two settings take turns in one JVM, so that a drifting machine slows both alike. The turn
 * with the median ratio is reported.
 */
public final class Threads {
  private static final String ONE = "one thread";
  private static final long ROUND_NANOS = 20_000_000;
  private static final int TURNS = 25;

  private Threads() {}

  /** The arguments are prefixes of the cases to run; with none, all run. */
  public static void main(String[] prefixes) throws InterruptedException, ExecutionException {
    Map<String, BiConsumer<INDArray, INDArray>> calls = new LinkedHashMap<>();
    calls.put("addi", INDArray::addi);
    calls.put("tanh", (x, y) -> Transforms.tanh(x).close());
    calls.put("sum-0", (x, y) -> x.sum(0).close());
    calls.put("mmul", (x, y) -> x.mmul(y).close());

    RatioTable table = new RatioTable(ONE);
    ExecutorService pool = Executors.newCachedThreadPool();
    for (int callers : new int[] {1, 8}) {
      for (String call : calls.keySet()) {
        for (int n : new int[] {32, 64, 128, 192, 256, 384, 512, 1024}) {
          String name = "callers-" + callers + "/" + call + "." + n + "x" + n;
          if (prefixes.length == 0 || Arrays.stream(prefixes).anyMatch(name::startsWith)) {
            List<Runnable> work = new ArrayList<>();
            while (work.size() < callers) {
              INDArray x = Nd4j.createFromArray(Operands.values(1, n * n)).reshape(n, n);
              INDArray y = x.dup();
              work.add(() -> calls.get(call).accept(x, y));
            }
            compare(pool, work, name, table);
          }
        }
      }
    }
    pool.shutdown();
    table.print();
  }

  private static void compare(
      ExecutorService pool, List<Runnable> work, String name, RatioTable table)
      throws InterruptedException, ExecutionException {
    int usual = Nd4j.getEnvironment().maxThreads();
    double[][] turns = new double[TURNS][2];
    nanosPerCall(pool, work);
    for (double[] turn : turns) {
      for (int side = 0; side < 2; side++) {
        Nd4j.getEnvironment().setMaxThreads(side == 0 ? 1 : usual);
        turn[side] = nanosPerCall(pool, work);
      }
    }
    Arrays.sort(turns, Comparator.comparingDouble(turn -> turn[0] / turn[1]));
    table.add(name, ONE, turns[TURNS / 2][0]);
    table.add(name, RatioTable.OURS, turns[TURNS / 2][1]);
  }

  /** The wall time of a round, over the calls that all callers finish in it. */
  private static double nanosPerCall(ExecutorService pool, List<Runnable> work)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    List<Callable<Long>> callers = new ArrayList<>();
    for (Runnable call : work) {
      callers.add(
          () -> {
            long calls = 0;
            do {
              call.run();
              calls++;
            } while (System.nanoTime() - start < ROUND_NANOS);
            return calls;
          });
    }
    long calls = 0;
    for (Future<Long> caller : pool.invokeAll(callers)) {
      calls += caller.get();
    }
    return (double) (System.nanoTime() - start) / calls;
  }
}
