package org.nd4jrust.ops;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.INDArrayStatistics;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Mean;
import org.nd4j.linalg.api.ops.impl.reduce.longer.MatchCondition;
import org.nd4j.linalg.api.ops.impl.reduce.same.Max;
import org.nd4j.linalg.api.ops.impl.reduce.same.Min;
import org.nd4j.linalg.api.ops.impl.summarystats.StandardDeviation;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4jrust.ops.reduce.Reductions;

/** An array's statistics. The profiler asks for them after each op, so it must not see these. */
final class Inspection {
  private Inspection() {}

  static INDArrayStatistics of(INDArray array) {
    if (array.isEmpty()) {
      return INDArrayStatistics.builder().build();
    }
    INDArray x = array.castTo(DataType.DOUBLE);
    long positive = count(x, Conditions.greaterThan(0));
    long negative = count(x, Conditions.lessThan(0));
    long nan = count(x, Conditions.isNan());
    return INDArrayStatistics.builder()
        .minValue(value(new Min(x)))
        .maxValue(value(new Max(x)))
        .meanValue(value(new Mean(x)))
        .stdDevValue(value(new StandardDeviation(x, false)))
        .countPositive(positive)
        .countNegative(negative)
        .countZero(x.length() - positive - negative - nan)
        .countInf(count(x, Conditions.isInfinite()))
        .countNaN(nan)
        .build();
  }

  private static double value(Op op) {
    return Reductions.exec(op, null).getDouble(0);
  }

  private static long count(INDArray x, Condition condition) {
    return Reductions.exec(new MatchCondition(x, condition), null).getLong(0);
  }
}
