package org.nd4jrust.differential;

import static org.nd4jrust.differential.Catalogue.ALL;
import static org.nd4jrust.differential.Catalogue.NUMERIC;
import static org.nd4jrust.differential.Catalogue.REAL;
import static org.nd4jrust.differential.Catalogue.WIDE;

import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Reductions, whole and along axes, and distances. */
final class ReductionPrograms {
  private ReductionPrograms() {}

  static void addTo(Catalogue all) {
    alongAxes(all);
    whole(all);
    distances(all);
  }

  private static void alongAxes(Catalogue all) {
    all.add("max", NUMERIC, d -> d.any().max(d.flag(), d.axes()));
    all.add("min", NUMERIC, d -> d.any().min(d.flag(), d.axes()));
    all.add("sum", WIDE, d -> d.signed().sum(d.flag(), d.axes()));
    all.add("mean", WIDE, d -> d.signed().mean(d.flag(), d.axes()));
    all.add("norm1", WIDE, d -> d.signed().norm1(d.flag(), d.axes()));
    all.add("norm2", WIDE, d -> d.signed().norm2(d.flag(), d.axes()));
    all.add("normmax", WIDE, d -> d.signed().normmax(d.flag(), d.axes()));
    all.add("amax", REAL, d -> d.signed().amax(d.axes()));
    all.add("amin", REAL, d -> d.signed().amin(d.axes()));
    all.add("var", REAL, d -> d.any().var(d.flag(), d.axes()));
    all.add("std", REAL, d -> d.any().std(d.flag(), d.axes()));
    all.add(
        "argMax", NUMERIC, d -> Nd4j.argMax(d.dense('c', d.size(), d.size(), d.size()), d.axes()));
    all.add("argMax of a view", WIDE, d -> Nd4j.argMax(d.matrix(), d.axis()));
    all.add(
        "argMin", NUMERIC, d -> Nd4j.argMin(d.dense('c', d.size(), d.size(), d.size()), d.axes()));
    all.add("argMin of a view", WIDE, d -> Nd4j.argMin(d.matrix(), d.axis()));
    all.add("prod", REAL, d -> d.any().prod(d.axis()));
    all.add("sum from the end", WIDE, d -> d.any().sum(-1));
    all.add("sum into", REAL, d -> d.matrix().sum(d.view(d.size(1)), 0));
    all.add("entropy", REAL, d -> d.any().entropy(d.axes()));
    all.add("cumsum", WIDE, d -> d.matrix().cumsum(d.axis()));
    all.add("medianNumber", REAL, d -> d.any().medianNumber());
    all.add("median", REAL, d -> d.matrix().median(d.axis()));
  }

  private static void whole(Catalogue all) {
    all.add("maxNumber", NUMERIC, d -> d.signed().maxNumber());
    all.add("minNumber", NUMERIC, d -> d.signed().minNumber());
    all.add("sumNumber", WIDE, d -> d.signed().sumNumber());
    all.add("meanNumber", WIDE, d -> d.signed().meanNumber());
    all.add("norm1Number", WIDE, d -> d.signed().norm1Number());
    all.add("norm2Number", WIDE, d -> d.signed().norm2Number());
    all.add("varNumber", REAL, d -> d.signed().varNumber());
    all.add("stdNumber", REAL, d -> d.signed().stdNumber());
    all.add("amaxNumber", REAL, d -> d.signed().amaxNumber());
    all.add("all", NUMERIC, d -> d.view(2, 2).gt(d.number()).all());
    all.add("any", NUMERIC, d -> d.view(2, 2).gt(d.number()).any());
    all.add("none", NUMERIC, d -> d.view(2, 2).gt(d.number()).none());
    all.add("percentileNumber", REAL, d -> d.any().percentileNumber(d.below(101)));
    all.add(
        "equals", ALL, d -> d.any().equals(d.flag() ? d.same() : d.roots.get(0).dup(d.order())));
  }

  private static void distances(Catalogue all) {
    all.add("distance1", REAL, d -> d.any().distance1(d.same()));
    all.add("distance2", REAL, d -> d.any().distance2(d.same()));
    all.add("squaredDistance", REAL, d -> d.any().squaredDistance(d.same()));
    all.add("cosineSim", REAL, d -> Transforms.cosineSim(d.any(), d.same()));
    all.add("cosineDistance", REAL, d -> Transforms.cosineDistance(d.any(), d.same()));
    all.add(
        "allEuclideanDistances",
        REAL,
        d -> Transforms.allEuclideanDistances(d.matrix(), d.view(d.size(), d.size(1)), 1));
    all.add(
        "allManhattanDistances",
        REAL,
        d -> Transforms.allManhattanDistances(d.matrix(), d.view(d.size(), d.size(1)), 1));
    all.add(
        "allCosineSimilarities",
        REAL,
        d -> Transforms.allCosineSimilarities(d.matrix(), d.view(d.size(), d.size(1)), 1));
  }
}
