package org.nd4jrust.cuda;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Where ops ran, and what was copied for them. It prints as a table, with the dearest op first. */
public final class Traffic {
  /** What is counted for each op. */
  public enum Counter {
    /** Tasks that ran on the GPU. One op may be several. */
    ON_GPU,
    /** Calls that ran on the CPU although they were large, or their data was on the GPU. */
    FALLBACKS,
    /** Copies to the GPU. */
    UPLOADS,
    /** Their bytes. */
    UPLOADED_BYTES,
    /** Copies from the GPU, each of which waits for it. */
    DOWNLOADS,
    /** Their bytes. */
    DOWNLOADED_BYTES
  }

  private static final int COUNTERS = Counter.values().length;
  private static final long[] NONE = new long[COUNTERS];

  private final Map<String, long[]> byOp = new TreeMap<>();

  private Traffic() {}

  static Traffic parse(String lines) {
    Traffic traffic = new Traffic();
    lines
        .lines()
        .map(line -> line.split(" ", COUNTERS + 1))
        .forEach(
            words ->
                traffic.byOp.put(
                    words[COUNTERS],
                    Arrays.stream(words, 0, COUNTERS).mapToLong(Long::parseLong).toArray()));
    return traffic;
  }

  /** What has happened since an earlier reading. */
  public Traffic since(Traffic earlier) {
    Traffic difference = new Traffic();
    byOp.forEach(
        (op, counts) -> {
          long[] before = earlier.byOp.getOrDefault(op, NONE);
          long[] added = new long[COUNTERS];
          Arrays.setAll(added, k -> counts[k] - before[k]);
          if (!Arrays.equals(added, NONE)) {
            difference.byOp.put(op, added);
          }
        });
    return difference;
  }

  /** The ops that have a count above zero. */
  public Set<String> ops() {
    return Collections.unmodifiableSet(byOp.keySet());
  }

  /** The count of one op. */
  public long of(String op, Counter counter) {
    return byOp.getOrDefault(op, NONE)[counter.ordinal()];
  }

  /** The count of all ops together. */
  public long total(Counter counter) {
    return byOp.values().stream().mapToLong(counts -> counts[counter.ordinal()]).sum();
  }

  @Override
  public String toString() {
    String row = "%-28s%12s%12s%12s%16s%12s%16s%n";
    StringBuilder table = new StringBuilder();
    table.append(
        String.format(row, "op", "on GPU", "fallbacks", "uploads", "bytes", "downloads", "bytes"));
    Comparator<String> byBytes =
        Comparator.comparingLong(
            op -> of(op, Counter.UPLOADED_BYTES) + of(op, Counter.DOWNLOADED_BYTES));
    for (String op : byOp.keySet().stream().sorted(byBytes.reversed()).toArray(String[]::new)) {
      long[] n = byOp.get(op);
      table.append(String.format(Locale.ROOT, row, op, n[0], n[1], n[2], n[3], n[4], n[5]));
    }
    return table.toString();
  }
}
