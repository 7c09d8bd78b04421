package org.nd4jrust.ops.reduce;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.array.Layout;

/** Sets of axes, as bits of a {@code long}, and the layouts that reducing them leaves. */
public final class Axes {
  /** Every axis, whatever the rank. */
  static final long ALL = -1;

  static final long NONE = 0;

  /** Direct-mapped, so it cannot grow. Final fields make its racy reads safe. */
  private static final Reduced[] CACHE = new Reduced[256];

  private static final class Reduced {
    final Layout from;
    final long axes;
    final boolean keepDims;
    final char order;
    final Layout to;

    Reduced(Layout from, long axes, boolean keepDims, DataType type, char order) {
      this.from = from;
      this.axes = axes;
      this.keepDims = keepDims;
      this.order = order;
      to = Layout.dense(type, shape(from, axes, keepDims), order);
    }
  }

  private Axes() {}

  /** Checks ND4J's list of dimensions. An empty one means all, and so does the greatest int. */
  static long of(String operation, Layout layout, int[] dimensions) {
    if (dimensions == null || dimensions.length == 0) {
      return ALL;
    }
    int rank = Math.max(1, layout.rank());
    long axes = NONE;
    for (int dimension : dimensions) {
      if (dimension == Integer.MAX_VALUE) {
        axes = ALL;
      } else if (dimension < -rank || dimension >= rank) {
        throw new ND4JIllegalStateException(
            operation + ": shape " + layout + " has no axis " + dimension);
      } else {
        axes |= 1L << (dimension < 0 ? dimension + rank : dimension);
      }
    }
    return axes;
  }

  /** Whether the tensors along these dimensions are empty. */
  public static boolean haveNoElements(String operation, Layout layout, int[] dimensions) {
    long[] tensor = shape(layout, ~of(operation, layout, dimensions), false);
    return layout.rank() == 0
        ? layout.length == 0
        : Arrays.stream(tensor).anyMatch(size -> size == 0);
  }

  /** The layout of a new result, in ND4J's default order. */
  static Layout reduced(Layout from, long axes, boolean keepDims, DataType type) {
    return reduced(from, axes, keepDims, type, Nd4j.factory().order());
  }

  static Layout reduced(Layout from, long axes, boolean keepDims, DataType type, char order) {
    long key = from.address + (axes * 2 + (keepDims ? 1 : 0)) * 4099 + type.ordinal();
    int slot = (int) (key * 0x9e3779b97f4a7c15L >>> 56);
    Reduced known = CACHE[slot];
    if (known == null
        || known.from != from
        || known.axes != axes
        || known.keepDims != keepDims
        || known.order != order
        || known.to.type != type) {
      known = new Reduced(from, axes, keepDims, type, order);
      CACHE[slot] = known;
    }
    return known.to;
  }

  private static long[] shape(Layout from, long axes, boolean keepDims) {
    long[] shape = new long[from.rank()];
    int rank = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      boolean kept = (axes >>> axis & 1) == 0;
      if (kept || keepDims) {
        shape[rank++] = kept ? from.size(axis) : 1;
      }
    }
    return Arrays.copyOf(shape, rank);
  }
}
