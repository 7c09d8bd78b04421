package org.nd4jrust.boundary.memory;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.nd4jrust.boundary.ChildJvm;

/**
 * Eight threads mix ops, views, {@code close()}, workspaces and collections, and check every
 * result. They do one round, and more until {@code nd4jrust.soakSeconds} have passed.
 */
class SoakTest {
  private static final String SECONDS = "nd4jrust.soakSeconds";
  private static final String SEED = "nd4jrust.seed";
  private static final int THREADS = 8;
  private static final int STEPS_IN_A_ROUND = 400;
  private static final long SETTLING_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** On a busy machine, a minute may not see this many. */
  private static final int SETTLING_ROUNDS = 10;

  static final class Program {
    /** Each round has new threads, so whatever a dead one keeps would show as growth. */
    private static final Executor NEW_THREADS = work -> new Thread(work).start();

    public static void main(String[] arguments) throws IOException {
      long total = TimeUnit.SECONDS.toNanos(Long.getLong(SECONDS));
      long start = System.nanoTime();
      AtomicReferenceArray<Mixer.Matrix> shelf = new AtomicReferenceArray<>(64);
      long rounds = 0;
      long settled = 0;
      do {
        boolean settling = rounds < SETTLING_ROUNDS || System.nanoTime() - start < SETTLING_NANOS;
        CompletableFuture<?>[] threads = new CompletableFuture<?>[THREADS];
        for (int i = 0; i < THREADS; i++) {
          Mixer mixer = new Mixer((Long.getLong(SEED) << 32) + rounds * THREADS + i, shelf);
          threads[i] = CompletableFuture.runAsync(() -> work(mixer), NEW_THREADS);
        }
        CompletableFuture.allOf(threads).join();
        rounds++;
        settled = settling ? Resident.peak() : settled;
      } while (System.nanoTime() - start < total);

      long peak = Resident.peak();
      System.out.printf(
          "%d steps: at most %d MB resident at first, and %d MB in all%n",
          rounds * THREADS * STEPS_IN_A_ROUND, settled >> 20, peak >> 20);
      assertTrue(peak <= 1.1 * settled, "resident memory grew");
    }

    private static void work(Mixer mixer) {
      for (int step = 0; step < STEPS_IN_A_ROUND; step++) {
        mixer.step();
      }
    }
  }

  /**
   * The heap is resident from the start, and the allowance is soon spent. So neither hides a leak,
   * nor passes for one.
   */
  @Test
  @EnabledOnOs(OS.LINUX)
  void resultsStayRightAndMemoryStaysFlat() throws Exception {
    System.out.print(
        ChildJvm.succeeds(
            Program.class,
            "-Xms256m",
            "-XX:+AlwaysPreTouch",
            "-Dnd4jrust.gcThreshold=64m",
            "-D" + SECONDS + "=" + Long.getLong(SECONDS, 0),
            "-D" + SEED + "=" + Long.getLong(SEED, 0)));
  }
}
