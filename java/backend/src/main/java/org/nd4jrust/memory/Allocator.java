package org.nd4jrust.memory;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.bytedeco.javacpp.Pointer;
import org.nd4jrust.jni.NativeMemory;

/**
 * Hands out blocks, takes them back when they are closed or unreachable, and asks for a collection
 * when off-heap garbage piles up, which the JVM itself cannot see.
 */
public final class Allocator {
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long LARGEST = 1L << 48;

  /** Off-heap use below this never prompts a collection. */
  private static final long LEAST_THRESHOLD = bytesIn(256L << 20, "nd4jrust.gcThreshold");

  private static final Allocator INSTANCE = new Allocator();

  private final ReferenceQueue<Block> unreachable = new ReferenceQueue<>();
  private final Set<Chunk> chunks = new HashSet<>();
  private final Pool pool = new Pool();
  private long inUse;
  private long threshold = LEAST_THRESHOLD;
  private long limit = bytesIn(0, "org.bytedeco.javacpp.maxBytes", "org.bytedeco.javacpp.maxbytes");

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

  private static long bytesIn(long fallback, String... properties) {
    for (String property : properties) {
      String value = System.getProperty(property);
      if (value != null) {
        try {
          return Pointer.parseBytes(value, Runtime.getRuntime().maxMemory());
        } catch (NumberFormatException cause) {
          throw new IllegalArgumentException(property + " is not a size: " + value, cause);
        }
      }
    }
    return fallback;
  }

  /** Bytes held by buffers and workspaces, including garbage that is not yet collected. */
  public synchronized long bytesInUse() {
    reclaim();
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

  /** A block of at least this size. */
  Block allocate(long bytes, boolean zeroed) {
    if (bytes > LARGEST) {
      throw new OutOfMemoryError("cannot allocate " + bytes + " bytes off-heap");
    }
    long size = Pool.sizeFor(bytes);
    Block block;
    synchronized (this) {
      makeRoom(size);
      Chunk chunk = pool.take(size);
      if (chunk == null) {
        return issue(fresh(size));
      }
      block = issue(chunk);
    }
    if (zeroed) {
      Span.bytesOf(block, block.address, bytes).fill(0L);
    }
    return block;
  }

  /** Takes back a block whose lease has ended. To be called at most once per allocation. */
  synchronized void recycle(Block block) {
    Chunk chunk = (Chunk) block.source;
    count(chunk, false);
    chunk.parked = block;
    pool.add(chunk);
  }

  private void makeRoom(long size) {
    reclaim();
    if (inUse + size > ceiling()) {
      // What is in use now is all that a collection could win back.
      if (inUse > threshold / 4 || exceedsLimit(size)) {
        collect();
      }
      if (exceedsLimit(size)) {
        throw new OutOfMemoryError(
            String.format(
                "cannot allocate %d bytes off-heap: %d are in use, and the limit"
                    + " (org.bytedeco.javacpp.maxbytes) is %d",
                size, inUse, limit));
      }
      threshold = Math.max(LEAST_THRESHOLD, 2 * (inUse + size));
    }
  }

  private boolean exceedsLimit(long size) {
    return limit > 0 && inUse + size > limit;
  }

  private long ceiling() {
    return limit > 0 ? Math.min(limit, threshold) : threshold;
  }

  private Chunk fresh(long size) {
    shrinkPool(ceiling() - inUse - size, System.nanoTime());
    long handle = NativeMemory.allocate(size);
    if (handle == 0) {
      collect();
      shrinkPool(0, System.nanoTime());
      handle = NativeMemory.allocate(size);
    }
    if (handle == 0) {
      throw new OutOfMemoryError("the system cannot provide " + size + " bytes off-heap");
    }
    Chunk chunk = new Chunk(handle, size);
    chunks.add(chunk);
    return chunk;
  }

  private Block issue(Chunk chunk) {
    Block block = chunk.parked;
    chunk.parked = null;
    if (block == null) {
      block = new Block(chunk.address, chunk.bytes, chunk);
      chunk.watch = new Chunk.Watch(block, chunk, unreachable);
    }
    count(chunk, true);
    return block;
  }

  private void count(Chunk chunk, boolean counted) {
    if (chunk.counted != counted) {
      chunk.counted = counted;
      inUse += counted ? chunk.bytes : -chunk.bytes;
    }
  }

  private void reclaim() {
    for (Reference<?> next = unreachable.poll(); next != null; next = unreachable.poll()) {
      reclaim(next);
    }
  }

  private void reclaim(Reference<?> reference) {
    if (reference instanceof Chunk.Watch) {
      Chunk chunk = ((Chunk.Watch) reference).chunk;
      count(chunk, false);
      if (chunk.retired) {
        free(chunk);
      } else {
        pool.add(chunk);
      }
    }
  }

  /** Collects, and waits for the references: the JVM enqueues them after the pause has ended. */
  private void collect() {
    Block bait = new Block(0, 0, null);
    Reference<Block> cleared = new WeakReference<>(bait);
    Reference<Block> marker = new PhantomReference<>(bait, unreachable);
    bait = null;
    System.gc();
    // If explicit collections are disabled, nothing is coming.
    long patience = cleared.get() == null ? 200 : 1;
    boolean interrupted = Thread.interrupted();
    try {
      for (Reference<?> next; (next = unreachable.remove(patience)) != null; ) {
        reclaim(next);
        patience = next == marker ? 1 : patience;
      }
    } catch (InterruptedException stopped) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Gives up chunks that have been idle since before {@code deadline}, down to {@code bytes}. */
  private void shrinkPool(long bytes, long deadline) {
    for (Chunk chunk; pool.bytes() > bytes && (chunk = pool.takeOldest(deadline)) != null; ) {
      if (chunk.parked == null) {
        free(chunk);
      } else {
        count(chunk, !NativeMemory.discard(chunk.handle));
        chunk.retired = true;
        chunk.parked = null;
      }
    }
  }

  private void free(Chunk chunk) {
    chunks.remove(chunk);
    NativeMemory.free(chunk.handle);
  }

  /** Returns memory to the system when the program has stopped allocating. */
  private void tidyForever() {
    while (true) {
      LockSupport.parkNanos(IDLE_NANOS / 3);
      // An interrupt that stayed set would turn this into a busy loop.
      Thread.interrupted();
      synchronized (this) {
        reclaim();
        shrinkPool(0, System.nanoTime() - IDLE_NANOS);
        threshold = Math.max(LEAST_THRESHOLD, Math.min(threshold, 2 * (inUse + pool.bytes())));
      }
    }
  }
}
