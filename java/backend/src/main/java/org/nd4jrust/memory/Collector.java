package org.nd4jrust.memory;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Makes the JVM find unreachable blocks. Not thread-safe. */
final class Collector {
  private static final long QUIET_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long PATIENCE_MILLIS = 500;

  /** Less than half of G1's smallest region, from which size it would skip the young generation. */
  private static final int BALLAST_BYTES = 256 << 10;

  /** Written so that the compiler cannot leave the allocation out. */
  private static volatile byte[] ballast;

  final ReferenceQueue<Block> unreachable = new ReferenceQueue<>();

  private final Consumer<Chunk> onUnreachable;

  Collector(Consumer<Chunk> onUnreachable) {
    this.onUnreachable = onUnreachable;
  }

  /** Reports what the JVM has found so far. */
  void drain() {
    for (Reference<?> next; (next = unreachable.poll()) != null; ) {
      report(next);
    }
  }

  /** A full collection, or a young one if the JVM ignores requests. */
  void collect() {
    Bait bait = new Bait();
    HeapSize.keptDuring(System::gc);
    if (!bait.wasTaken()) {
      fillYoung(bait);
    }
    if (bait.wasTaken()) {
      awaitReferences(bait);
    }
  }

  /** Java has no call for a young collection, but one follows when enough has been allocated. */
  private static void fillYoung(Bait bait) {
    long rounds = Runtime.getRuntime().totalMemory() / BALLAST_BYTES;
    while (!bait.wasTaken() && rounds-- > 0) {
      ballast = new byte[BALLAST_BYTES];
    }
    ballast = null;
  }

  /** The JVM enqueues references after the pause, in one burst that has the bait's somewhere. */
  private void awaitReferences(Bait bait) {
    boolean interrupted = Thread.interrupted();
    try {
      for (Reference<?> next;
          (next = unreachable.remove(PATIENCE_MILLIS)) != null && next != bait.marker; ) {
        report(next);
      }
    } catch (InterruptedException stopped) {
      interrupted = true;
    }
    for (long last = System.nanoTime(); System.nanoTime() - last < QUIET_NANOS; ) {
      Reference<?> next = unreachable.poll();
      if (next == null) {
        Thread.yield();
      } else {
        report(next);
        last = System.nanoTime();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void report(Reference<?> reference) {
    if (reference instanceof Chunk.Watch) {
      onUnreachable.accept(((Chunk.Watch) reference).chunk);
    }
  }

  /** An object that is unreachable from the start, to tell when a collection has run. */
  private final class Bait {
    final Reference<Block> marker;
    private final Reference<Block> weak;

    Bait() {
      Block block = new Block(new Mapping(0, 0, null));
      marker = new PhantomReference<>(block, unreachable);
      weak = new WeakReference<>(block);
    }

    boolean wasTaken() {
      return weak.get() == null;
    }
  }
}
