package org.nd4jrust.boundary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Memory stays mapped while a call uses it, and is given back afterwards. */
class LifetimeTest {
  private static final Executor DAEMONS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
          });

  private static Level1 blas() {
    return Nd4j.getBlasWrapper().level1();
  }

  /** Only compiled code drops a reference before its method returns, hence the small first runs. */
  static final class Temporaries {
    private static final int LARGE = 1 << 20;

    public static void main(String[] unused) {
      for (int round = 0; round < 20_000; round++) {
        reduce(4);
      }
      CompletableFuture<Void> collector = CompletableFuture.runAsync(Temporaries::churn, DAEMONS);
      for (int round = 0; round < 40; round++) {
        reduce(LARGE);
      }
      collector.getNow(null);
    }

    private static void reduce(int n) {
      assertEquals(n, blas().dot(n, 1, Nd4j.ones(FLOAT, n), Nd4j.ones(FLOAT, n)));
      assertEquals(n, blas().asum(Nd4j.ones(FLOAT, 2, n / 2).transpose()));
      assertEquals(n, blas().asum(n, Nd4j.ones(FLOAT, n).data(), 0, -1));
    }

    /** Memory that was given back too early would be taken and spoilt here. */
    private static void churn() {
      while (true) {
        System.gc();
        for (int taken = 0; taken < 3; taken++) {
          Nd4j.createUninitialized(FLOAT, LARGE).assign(Float.NaN);
        }
      }
    }
  }

  @Test
  void temporariesSurviveCollectionsDuringACall() throws Exception {
    ChildJvm.succeeds(Temporaries.class, "-Xbatch", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  }

  /** The loser of the race may see any values, but must end in an exception, never in a crash. */
  static final class CloseRace {
    public static void main(String[] unused) throws InterruptedException {
      List<Consumer<INDArray>> uses =
          List.of(
              array -> blas().scal(array.length(), -1, array),
              array -> blas().nrm2(array.transpose()),
              array -> array.assign(array.transpose()),
              array -> array.putScalar(7, array.getDouble(array.length() - 1)));
      for (int round = 0; round < 40; round++) {
        INDArray array = Nd4j.ones(FLOAT, 1000 + 10 * round, 1000 + 10 * round);
        Consumer<INDArray> use = uses.get(round % uses.size());
        CountDownLatch started = new CountDownLatch(1);
        Runnable forever =
            () -> {
              started.countDown();
              while (true) {
                use.accept(array);
              }
            };
        CompletableFuture<Void> user = CompletableFuture.runAsync(forever, DAEMONS);
        started.await();
        Thread.sleep(round % 3);
        array.close();
        System.gc();
        Throwable ending = user.handle((never, failure) -> failure.getCause()).join();
        assertEquals(IllegalStateException.class, ending.getClass(), ending::toString);
      }
    }
  }

  @Test
  void closingAnArrayThatAnotherThreadUsesCannotCrash() throws Exception {
    ChildJvm.succeeds(CloseRace.class, "-Dnd4jrust.gcThreshold=1m", "-XX:+UseSerialGC");
  }

  /** Runs under a limit of 64 MB. */
  static final class Limited {
    private static final int MEGABYTE = 1 << 18;

    public static void main(String[] unused) {
      List<INDArray> kept = new ArrayList<>();
      String message =
          assertThrows(
                  OutOfMemoryError.class,
                  () -> {
                    while (kept.size() < 100) {
                      kept.add(Nd4j.ones(FLOAT, MEGABYTE));
                    }
                  })
              .getMessage();
      assertTrue(message.contains("maxbytes"), message);
      assertTrue(kept.size() > 48 && kept.size() <= 64, () -> kept.size() + " arrays fitted");
      kept.forEach(array -> assertEquals(MEGABYTE, blas().asum(array)));

      kept.clear();
      for (int round = 0; round < 50; round++) {
        assertEquals(8 * MEGABYTE, blas().asum(Nd4j.ones(FLOAT, 8 * MEGABYTE)));
      }
    }
  }

  @Test
  void theOffHeapLimitGivesAnErrorAndGarbageDoesNotCountAgainstIt() throws Exception {
    ChildJvm.succeeds(Limited.class, "-Dorg.bytedeco.javacpp.maxbytes=64m");
  }
}
