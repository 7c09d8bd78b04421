package org.nd4jrust.ops.reduce;

import static java.util.Map.entry;

import java.util.Map;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.impl.indexaccum.FirstIndex;
import org.nd4j.linalg.api.ops.impl.indexaccum.LastIndex;
import org.nd4j.linalg.api.ops.impl.reduce.bool.All;
import org.nd4j.linalg.api.ops.impl.reduce.bool.Any;
import org.nd4j.linalg.api.ops.impl.reduce.bool.IsInf;
import org.nd4j.linalg.api.ops.impl.reduce.bool.IsNaN;
import org.nd4j.linalg.api.ops.impl.reduce.floating.AMean;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Entropy;
import org.nd4j.linalg.api.ops.impl.reduce.floating.LogEntropy;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Mean;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Norm1;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Norm2;
import org.nd4j.linalg.api.ops.impl.reduce.floating.NormMax;
import org.nd4j.linalg.api.ops.impl.reduce.floating.ShannonEntropy;
import org.nd4j.linalg.api.ops.impl.reduce.floating.SquaredNorm;
import org.nd4j.linalg.api.ops.impl.reduce.longer.CountNonZero;
import org.nd4j.linalg.api.ops.impl.reduce.longer.CountZero;
import org.nd4j.linalg.api.ops.impl.reduce.longer.MatchCondition;
import org.nd4j.linalg.api.ops.impl.reduce.same.AMax;
import org.nd4j.linalg.api.ops.impl.reduce.same.AMin;
import org.nd4j.linalg.api.ops.impl.reduce.same.ASum;
import org.nd4j.linalg.api.ops.impl.reduce.same.Max;
import org.nd4j.linalg.api.ops.impl.reduce.same.Min;
import org.nd4j.linalg.api.ops.impl.reduce.same.Prod;
import org.nd4j.linalg.api.ops.impl.reduce.same.Sum;
import org.nd4j.linalg.api.ops.impl.reduce3.CosineDistance;
import org.nd4j.linalg.api.ops.impl.reduce3.CosineSimilarity;
import org.nd4j.linalg.api.ops.impl.reduce3.Dot;
import org.nd4j.linalg.api.ops.impl.reduce3.EqualsWithEps;
import org.nd4j.linalg.api.ops.impl.reduce3.EuclideanDistance;
import org.nd4j.linalg.api.ops.impl.reduce3.HammingDistance;
import org.nd4j.linalg.api.ops.impl.reduce3.JaccardDistance;
import org.nd4j.linalg.api.ops.impl.reduce3.ManhattanDistance;
import org.nd4j.linalg.api.ops.impl.summarystats.StandardDeviation;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4jrust.ops.Unsupported;

/** The reduction that each of ND4J's op classes describes. Their numbers are not unique. */
final class OpClasses {
  private static final Map<Class<?>, Reduction> TABLE =
      Map.ofEntries(
          entry(Sum.class, Reduction.SUM),
          entry(Prod.class, Reduction.PRODUCT),
          entry(Max.class, Reduction.MAX),
          entry(Min.class, Reduction.MIN),
          entry(AMax.class, Reduction.MAX_MAGNITUDE),
          entry(AMin.class, Reduction.MIN_MAGNITUDE),
          entry(ASum.class, Reduction.NORM1),
          entry(Mean.class, Reduction.MEAN),
          entry(AMean.class, Reduction.MEAN_MAGNITUDE),
          entry(Norm1.class, Reduction.NORM1),
          entry(Norm2.class, Reduction.NORM2),
          entry(NormMax.class, Reduction.MAX_MAGNITUDE),
          entry(SquaredNorm.class, Reduction.SQUARED_NORM),
          entry(Entropy.class, Reduction.ENTROPY),
          entry(ShannonEntropy.class, Reduction.SHANNON_ENTROPY),
          entry(LogEntropy.class, Reduction.LOG_ENTROPY),
          entry(CountNonZero.class, Reduction.COUNT_NON_ZERO),
          entry(CountZero.class, Reduction.COUNT_ZERO),
          entry(MatchCondition.class, Reduction.COUNT_MATCHES),
          entry(Any.class, Reduction.ANY),
          entry(All.class, Reduction.ALL),
          entry(IsNaN.class, Reduction.HAS_NAN),
          entry(IsInf.class, Reduction.HAS_INFINITY),
          entry(Variance.class, Reduction.VARIANCE),
          entry(StandardDeviation.class, Reduction.DEVIATION),
          entry(FirstIndex.class, Reduction.FIRST_MATCH),
          entry(LastIndex.class, Reduction.LAST_MATCH),
          entry(Dot.class, Reduction.DOT),
          entry(ManhattanDistance.class, Reduction.MANHATTAN),
          entry(EuclideanDistance.class, Reduction.EUCLIDEAN),
          entry(CosineSimilarity.class, Reduction.COSINE_SIMILARITY),
          entry(CosineDistance.class, Reduction.COSINE_DISTANCE),
          entry(JaccardDistance.class, Reduction.JACCARD),
          entry(HammingDistance.class, Reduction.HAMMING),
          entry(EqualsWithEps.class, Reduction.COUNT_DIFFERENCES));

  private OpClasses() {}

  static Reduction reductionOf(Op op) {
    for (Class<?> type = op.getClass(); type != null; type = type.getSuperclass()) {
      Reduction known = TABLE.get(type);
      if (op instanceof Variance && known != null && ((Variance) op).isBiasCorrected()) {
        return known == Reduction.VARIANCE ? Reduction.SAMPLE_VARIANCE : Reduction.SAMPLE_DEVIATION;
      } else if (known != null) {
        return known;
      }
    }
    throw Unsupported.operation("the op " + op.opName());
  }
}
