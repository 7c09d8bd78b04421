package org.nd4jrust.memory;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Weighs new pages against a collection. Both are measured, because touching a new megabyte takes
 * 0.05 ms on one machine and 3 ms on another. Guarded by the allocator, except for {@link #touch}.
 */
final class Prices {
  /** New pages may always take one part in so many of the time, so that growth soon ends. */
  private static final int GROWTH_SHARE = 8;

  /** A collection that takes one part in so many of the time is as good as free. */
  private static final int NEGLIGIBLE_SHARE = 200;

  private static final long LEAST_ROUTINE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** No full collection gets through the heap faster. */
  private static final int HEAP_BYTES_PER_NANO = 10;

  /** Spent on new pages since the last collection. */
  private final AtomicLong touchingNanos = new AtomicLong();

  private long collectionNanos = TimeUnit.MILLISECONDS.toNanos(10);

  /** Times the first touch of a new block, which stays zero. One huge page stands for many. */
  void touch(Block block) {
    boolean sampled = block.bytes >= 2 * Arena.HUGE_PAGE;
    long skipped = sampled ? -block.address & Arena.HUGE_PAGE - 1 : 0;
    long bytes = sampled ? Arena.HUGE_PAGE : block.bytes;
    Span pages = Span.bytesOf(block, block.address + skipped, bytes);
    long start = System.nanoTime();
    for (long at = 0; at < bytes; at += Arena.PAGE) {
      pages.putBits(at, 0);
    }
    pages.putBits(bytes - 1, 0);
    touched((System.nanoTime() - start) * (block.bytes / bytes));
  }

  void touched(long nanos) {
    touchingNanos.addAndGet(nanos);
  }

  /** Starts the next round. One slow collection may only mean that the machine was busy. */
  void collected(long nanos) {
    collectionNanos = Math.min(nanos, 2 * collectionNanos);
    touchingNanos.set(0);
  }

  /**
   * Whether to collect rather than grow: when growing has cost as much as that would, or when the
   * last collection is long past. Blocks that die in the old generation are found in no other way.
   *
   * @param elapsed nanoseconds since the last collection
   */
  boolean favourCollection(long elapsed) {
    long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    long price = Math.max(collectionNanos, heap / HEAP_BYTES_PER_NANO);
    return touchingNanos.get() > Math.max(price, elapsed / GROWTH_SHARE)
        || elapsed > Math.max(LEAST_ROUTINE_NANOS, NEGLIGIBLE_SHARE * price);
  }
}
