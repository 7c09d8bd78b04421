package org.nd4jrust.differential;

import static org.nd4jrust.differential.Catalogue.ALL;
import static org.nd4jrust.differential.Catalogue.NUMERIC;
import static org.nd4jrust.differential.Catalogue.REAL;
import static org.nd4jrust.differential.Catalogue.WIDE;

import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;

/** Creation, views, copies and joins. */
final class MovementPrograms {
  private MovementPrograms() {}

  static void addTo(Catalogue all) {
    creation(all);
    views(all);
    copies(all);
    joins(all);
  }

  private static void creation(Catalogue all) {
    all.add("zeros", ALL, d -> Nd4j.create(d.type, new long[] {d.size(), d.size()}, d.order()));
    all.add("ones", ALL, d -> Nd4j.ones(d.type, d.size(), d.size()));
    all.add(
        "valueArrayOf",
        NUMERIC,
        d -> Nd4j.valueArrayOf(new long[] {d.size(), 1}, d.number(), d.type));
    all.add("linspace", WIDE, d -> Nd4j.linspace(d.type, d.below(9), d.size(), 1 + d.below(3)));
    all.add("eye", REAL, d -> Nd4j.eye(d.size()));
    all.add("arange", REAL, d -> Nd4j.arange(d.size()));
    all.add("like", ALL, d -> d.any().like());
    all.add("onesLike", NUMERIC, d -> Nd4j.onesLike(d.any()));
  }

  private static void views(Catalogue all) {
    // Stock gives an empty array for some parts of a view that has an offset.
    all.add(
        "get",
        ALL,
        d ->
            d.dense(d.order(), d.size(), d.size(), d.size())
                .get(d.index(d.size(0)), d.index(d.size(1)), d.index(d.size(2))));
    all.add(
        "get listed",
        WIDE,
        d ->
            d.dense(d.order(), d.size(), d.size())
                .get(NDArrayIndex.indices(d.below(d.size(0)), 0), NDArrayIndex.all()));
    all.add("getRow", ALL, d -> d.matrix().getRow(d.below(d.size(0)), d.flag()));
    all.add("getColumn", ALL, d -> d.matrix().getColumn(d.below(d.size(1)), d.flag()));
    all.add(
        "slice",
        ALL,
        d -> d.dense(d.order(), d.size(), d.size(), d.size()).slice(d.below(2), d.axis()));
    all.add(
        "tensorAlongDimension",
        ALL,
        d -> d.ofRank(3).tensorAlongDimension(d.below(2), d.below(2), 2));
    all.add(
        "vectorAlongDimension", ALL, d -> d.ofRank(3).vectorAlongDimension(d.below(4), d.axis()));
    all.add("permute", ALL, d -> d.ofRank(3).permute(d.permutation(3)));
    all.add("transpose", ALL, d -> d.matrix().transpose());
    all.add("swapAxes", ALL, d -> d.ofRank(3).swapAxes(d.axis(), d.axis()));
    all.add("reshape", ALL, d -> d.ofRank(3).reshape(d.size(2), -1));
    // Stock scrambles an 'f' view that it has to copy.
    all.add(
        "reshape in an order",
        ALL,
        d -> d.dense(d.order(), 2, d.size(), 3).reshape(d.order(), 6, -1));
    all.add("ravel", ALL, d -> d.any().ravel());
    all.add("expandDims", ALL, d -> Nd4j.expandDims(d.any(), d.axis()));
    all.add("squeeze", ALL, d -> Nd4j.squeeze(d.view(d.size(), 1, d.size()), 1));
  }

  private static void copies(Catalogue all) {
    all.add("dup", ALL, d -> d.any().dup(d.order()));
    // Stock copies the bits of a UINT16 into a HALF, so one side of each cast is a wide type.
    all.add("castTo from any type", ALL, d -> d.any().castTo(WIDE.get(d.below(WIDE.size()))));
    all.add("castTo any type", WIDE, d -> d.any().castTo(ALL.get(d.below(ALL.size()))));
    all.add("assign", ALL, d -> d.any().assign(d.same()));
    all.add("assign number", ALL, d -> d.any().assign(d.number()));
    all.add(
        "putRow",
        ALL,
        d -> d.dense(d.order(), d.size(), d.size()).putRow(d.below(d.size(0)), d.view(d.size(1))));
    all.add(
        "putColumn",
        ALL,
        d ->
            d.dense(d.order(), d.size(), d.size())
                .putColumn(d.below(d.size(1)), d.view(d.size(0))));
    all.add(
        "putScalar",
        ALL,
        d -> d.matrix().putScalar(d.below(d.size(0)), d.below(d.size(1)), d.number()));
    all.add("getRows", ALL, d -> d.matrix().getRows(d.below(d.size(0)), 1, 0));
    all.add("getColumns", ALL, d -> d.matrix().getColumns(d.below(d.size(1)), 1, 0));
    all.add(
        "pullRows", ALL, d -> Nd4j.pullRows(d.matrix(), d.axis(), new int[] {1, 0, 1}, d.order()));
    all.add("broadcast", ALL, d -> d.view(1, d.size()).broadcast(d.size(), d.size(1)));
    all.add("tile", ALL, d -> Nd4j.tile(d.matrix(), 1 + d.below(2), 1 + d.below(3)));
    all.add("repeat", ALL, d -> d.matrix().repeat(d.axis(), 1 + d.below(3)));
    all.add("reverse", ALL, d -> Nd4j.reverse(d.dense('c', d.size(), d.size())));
    all.add("diag", NUMERIC, d -> Nd4j.diag(d.view(d.size())));
    all.add("pad", WIDE, d -> Nd4j.pad(d.matrix(), new int[][] {{d.below(3), 1}, {0, d.below(3)}}));
    all.add(
        "sort whole", NUMERIC, d -> Nd4j.sort(d.dense(d.order(), d.size(), d.size()), d.flag()));
    all.add("sort", NUMERIC, d -> Nd4j.sort(d.matrix(), d.axis(), d.flag()));
  }

  private static void joins(Catalogue all) {
    all.add("concat", ALL, d -> Nd4j.concat(d.below(2), d.ofRank(3), d.same(), d.same()));
    all.add("hstack", ALL, d -> Nd4j.hstack(d.matrix(), d.view(d.size(0), d.size())));
    all.add("vstack", ALL, d -> Nd4j.vstack(d.matrix(), d.view(d.size(), d.size(1))));
    all.add("stack", ALL, d -> Nd4j.stack(d.below(3), d.matrix(), d.same()));
    all.add("pile", ALL, d -> Nd4j.pile(d.any(), d.same()));
    all.add("toFlattened", ALL, d -> Nd4j.toFlattened(d.order(), d.any(), d.any()));
  }
}
