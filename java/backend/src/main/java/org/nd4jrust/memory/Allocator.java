package org.nd4jrust.memory;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Hands out blocks, takes them back when they are closed or unreachable, and asks for a collection
 * when off-heap garbage piles up, which the JVM itself cannot see.
 */
public final class Allocator {
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long LARGEST = 1L << 48;

  /** How long after a collection its references may still be on their way. */
  private static final long SETTLING_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** The allowance, if the user has fixed it. */
  private static final long FIXED_ALLOWANCE = Sizes.ofProperty(0, "nd4jrust.gcThreshold");

  private static final long USUAL_ALLOWANCE = 384L << 20;
  private static final long LEAST_ALLOWANCE = 64L << 20;

  /** If slabs of this many bytes survive a collection, few spans may be pinning them. */
  private static final long MOST_PINNED = 64L << 20;

  private static final Allocator INSTANCE = new Allocator();

  private final Collector collector = new Collector(this::reclaim);
  private final Arena arena = new Arena();
  private final Prices prices = new Prices();
  private long inUse;
  private long inSlabs;
  private boolean slabsArePinned;

  /** This much may be allocated between two collections. */
  private long allowance = allowanceFor(0);

  private long threshold = allowance;
  private long collectedAt = System.nanoTime();

  /** The time, to within the janitor's period. Reading the clock for each chunk would cost more. */
  private long now = collectedAt;

  private long issuedAt = now;

  private long limit =
      Sizes.ofProperty(0, "org.bytedeco.javacpp.maxBytes", "org.bytedeco.javacpp.maxbytes");

  static {
    Thread janitor = new Thread(null, INSTANCE::tidyForever, "nd4j-rust-janitor", 0, false);
    janitor.setDaemon(true);
    janitor.start();
  }

  private Allocator() {}

  /** The process's allocator. */
  public static Allocator get() {
    return INSTANCE;
  }

  /** Bytes held by buffers and workspaces, including garbage that is not yet collected. */
  public synchronized long bytesInUse() {
    collector.drain();
    return inUse;
  }

  /** The hard cap on off-heap bytes, or 0 if there is none. */
  public synchronized long limit() {
    return limit;
  }

  /** Sets the hard cap; 0 or less removes it. */
  public synchronized void setLimit(long bytes) {
    limit = Math.max(0, bytes);
  }

  /**
   * Whether slabs should be small, because memory matters more than speed just now. Read without
   * the lock: a late answer costs one slab.
   */
  boolean isFrugal() {
    return slabsArePinned || limit > 0 && limit / 4 < USUAL_ALLOWANCE;
  }

  /** A block of at least this size. */
  Block allocate(long bytes, boolean zeroed) {
    return allocate(bytes, zeroed, false);
  }

  /** The same, for a {@link Slab} to share out. */
  Block allocateSlab(long bytes, boolean zeroed) {
    return allocate(bytes, zeroed, true);
  }

  private Block allocate(long bytes, boolean zeroed, boolean slab) {
    if (bytes > LARGEST) {
      throw new OutOfMemoryError("cannot allocate " + bytes + " bytes off-heap");
    }
    // Operands at equal offsets in their pages do not disturb one another's loads and stores.
    long grain = bytes < 4 * Arena.PAGE ? Slab.CACHE_LINE : Arena.PAGE;
    long size = Math.max(grain, bytes + grain - 1 & -grain);
    Block block;
    Chunk warm;
    boolean priced;
    synchronized (this) {
      makeRoom(size);
      warm = recycled(size);
      priced = warm == null && mayCollectEarly();
      block = issue(warm != null ? warm : fresh(size), slab);
    }
    if (priced) {
      prices.touch(block);
    } else if (warm != null && zeroed) {
      Span.bytesOf(block, block.address, bytes).fill(0L);
    }
    return block;
  }

  /** A warm chunk, if there is one, or if a collection is worth its price and frees one. */
  private Chunk recycled(long size) {
    Chunk chunk = arena.takeWarm(size);
    if (chunk == null
        && mayCollectEarly()
        && prices.favourCollection(System.nanoTime() - collectedAt)) {
      collect();
      threshold = thresholdFor(inUse + size);
      chunk = arena.takeWarm(size);
    }
    return chunk;
  }

  /**
   * Whether the least allowance is spent. One that the user has fixed is always granted in full.
   */
  private boolean mayCollectEarly() {
    long live = threshold - allowance;
    return FIXED_ALLOWANCE == 0 && inUse - live >= Math.max(LEAST_ALLOWANCE, live);
  }

  /** Takes back a block whose lease has ended. Stale views still keep its mapping. */
  synchronized void recycle(Block block) {
    Chunk chunk = block.chunk;
    if (chunk != null) {
      block.chunk = null;
      chunk.watch.clear();
      giveBack(chunk);
    }
  }

  /** Takes back every block that is unreachable, because a GPU has no room for another copy. */
  synchronized void collectNow() {
    collect();
    // The GPU tries only once more, and references can be late on a busy machine.
    collect();
  }

  private void makeRoom(long size) {
    collector.drain();
    if (inUse + size <= capped(threshold)) {
      return;
    }
    // What is in use now is all that a collection could win back.
    if (inUse > threshold / 4 || exceedsLimit(size)) {
      collect();
    }
    if (exceedsLimit(size)) {
      // References can be late on a busy machine, and an error is too grave to risk that.
      collect();
    }
    if (exceedsLimit(size)) {
      throw new OutOfMemoryError(
          String.format(
              "cannot allocate %d bytes off-heap: %d are in use, and the limit"
                  + " (org.bytedeco.javacpp.maxbytes) is %d",
              size, inUse, limit));
    }
    threshold = thresholdFor(inUse + size);
  }

  /**
   * A collection takes time in proportion to the live heap, so a larger one has them less often.
   */
  private static long allowanceFor(long liveHeap) {
    long most = Math.max(LEAST_ALLOWANCE, Runtime.getRuntime().maxMemory() / 2);
    return FIXED_ALLOWANCE > 0
        ? FIXED_ALLOWANCE
        : Math.min(most, Math.max(USUAL_ALLOWANCE, 4 * liveHeap));
  }

  private long thresholdFor(long live) {
    return live + Math.max(allowance, live);
  }

  private void collect() {
    long start = System.nanoTime();
    collector.collect();
    allowance =
        allowanceFor(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    slabsArePinned = inSlabs > MOST_PINNED;
    collectedAt = System.nanoTime();
    now = collectedAt;
    prices.collected(collectedAt - start);
  }

  private boolean exceedsLimit(long size) {
    return limit > 0 && inUse + size > limit;
  }

  private long capped(long bytes) {
    return limit > 0 ? Math.min(limit, bytes) : bytes;
  }

  private Chunk fresh(long size) {
    // Mixed sizes always leave gaps. Without room for those, every round would move to new pages.
    arena.trimHugePages(capped(threshold + threshold / 8) - inUse - size, now);
    arena.trim(capped(threshold + threshold / 4) - inUse - size, now);
    Chunk chunk = arena.takeCold(size);
    if (chunk == null) {
      collect();
      arena.trim(0, now);
      // This one finds the mappings that the trimming let go.
      collect();
      chunk = arena.takeCold(size);
    }
    if (chunk == null) {
      threshold = thresholdFor(inUse);
      throw new OutOfMemoryError("the system cannot provide " + size + " bytes off-heap");
    }
    return chunk;
  }

  private Block issue(Chunk chunk, boolean slab) {
    Block block = new Block(chunk);
    chunk.watch = new Chunk.Watch(block, chunk, collector.unreachable);
    chunk.slab = slab;
    issuedAt = now;
    Residence.adopt(chunk.address, chunk.bytes);
    inUse += chunk.bytes;
    inSlabs += slab ? chunk.bytes : 0;
    return block;
  }

  private void giveBack(Chunk chunk) {
    chunk.watch = null;
    Residence.release(chunk.address);
    inUse -= chunk.bytes;
    inSlabs -= chunk.slab ? chunk.bytes : 0;
    arena.giveBack(chunk, now);
  }

  private void reclaim(Chunk chunk) {
    giveBack(chunk);
    slabsArePinned &= inSlabs > MOST_PINNED;
    if (threshold > thresholdFor(inUse) && System.nanoTime() - collectedAt < SETTLING_NANOS) {
      threshold = thresholdFor(inUse);
    }
  }

  /** Returns memory that the program has stopped using to the system. */
  private void tidyForever() {
    while (true) {
      LockSupport.parkNanos(IDLE_NANOS / 10);
      // An interrupt that stayed set would turn this into a busy loop.
      Thread.interrupted();
      synchronized (this) {
        now = System.nanoTime();
        collector.drain();
        arena.trimHugePages(0, now - IDLE_NANOS);
        if (now - issuedAt >= IDLE_NANOS) {
          arena.trim(0, now - IDLE_NANOS);
        }
        threshold = Math.min(threshold, thresholdFor(inUse + arena.warmBytes()));
      }
    }
  }
}
