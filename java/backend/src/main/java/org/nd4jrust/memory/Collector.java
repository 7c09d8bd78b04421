package org.nd4jrust.memory;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Makes the JVM find unreachable blocks, in the cheapest way that it has. Not thread-safe. */
final class Collector {
  /** A full collection that takes less costs about as much as filling the young generation. */
  private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  private static final long QUIET_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long PATIENCE_MILLIS = 500;

  /** Less than half of G1's smallest region, from which size it would skip the young generation. */
  private static final int BALLAST_BYTES = 256 << 10;

  /** Written so that the compiler cannot leave the allocation out. */
  private static volatile byte[] ballast;

  final ReferenceQueue<Block> unreachable = new ReferenceQueue<>();

  private final Consumer<Chunk> onUnreachable;

  /** The shorter of the last two full collections, as one may be slow by chance. */
  private long fullNanos;

  private long lastFullNanos;

  Collector(Consumer<Chunk> onUnreachable) {
    this.onUnreachable = onUnreachable;
  }

  /** Reports what the JVM has found so far. */
  void drain() {
    for (Reference<?> next; (next = unreachable.poll()) != null; ) {
      report(next);
    }
  }

  /**
   * If full collections are slow, tries for a young one, for no longer than a full one would take.
   * Says whether there was one.
   */
  boolean collectYoung() {
    return fullNanos > SLOW_NANOS && fillYoung(fullNanos);
  }

  /** A full collection, or a young one if the JVM ignores requests. */
  void collectAll() {
    Bait bait = new Bait();
    HeapSize.keptDuring(this::timeFullCollection);
    if (bait.wasTaken()) {
      awaitReferences(bait);
    } else {
      fillYoung(Long.MAX_VALUE);
    }
  }

  private void timeFullCollection() {
    long start = System.nanoTime();
    System.gc();
    long taken = System.nanoTime() - start;
    fullNanos = Math.min(taken, lastFullNanos);
    lastFullNanos = taken;
  }

  /** Java has no call for a young collection, but one follows when enough has been allocated. */
  private boolean fillYoung(long nanos) {
    Bait bait = new Bait();
    long start = System.nanoTime();
    long rounds = Runtime.getRuntime().totalMemory() / BALLAST_BYTES;
    while (!bait.wasTaken() && rounds-- > 0 && System.nanoTime() - start < nanos) {
      ballast = new byte[BALLAST_BYTES];
    }
    ballast = null;
    if (!bait.wasTaken()) {
      return false;
    }
    awaitReferences(bait);
    return true;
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
