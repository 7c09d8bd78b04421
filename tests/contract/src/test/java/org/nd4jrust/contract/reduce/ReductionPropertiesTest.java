package org.nd4jrust.contract.reduce;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.indexing.conditions.Conditions.greaterThan;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Checks.doubles;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.impl.indexaccum.FirstIndex;
import org.nd4j.linalg.api.ops.impl.indexaccum.LastIndex;
import org.nd4j.linalg.api.ops.impl.reduce.bool.All;
import org.nd4j.linalg.api.ops.impl.reduce.bool.Any;
import org.nd4j.linalg.api.ops.impl.reduce.floating.AMean;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Mean;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Norm1;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Norm2;
import org.nd4j.linalg.api.ops.impl.reduce.floating.NormMax;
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
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

/** Every op class and every array method, on random views and axes, against its definition. */
class ReductionPropertiesTest {
  private static final int ROUNDS = 12;

  private final Random random = new Random(11);

  /** A reduction of one array, through its op object and through the array's methods. */
  private final class Check {
    final DataType input;
    final DataType result;
    final ToDoubleFunction<Terms> definition;

    /** Small enough for a product to stay exact. */
    int maxRank = 4;

    Check(DataType input, DataType result, ToDoubleFunction<Terms> definition) {
      this.input = input;
      this.result = result;
      this.definition = definition;
    }

    Check op(BiFunction<INDArray, int[], Op> op) {
      return method(false, (x, axes) -> Nd4j.exec(op.apply(x, axes)));
    }

    Check method(BiFunction<INDArray, int[], INDArray> method) {
      return method(false, method);
    }

    Check method(boolean keepDims, BiFunction<INDArray, int[], INDArray> method) {
      for (int round = 0; round < ROUNDS; round++) {
        long[] shape = Inputs.shape(random, maxRank, 5);
        int[] axes = Terms.someAxes(random, shape.length);
        Sample x = Sample.random(random, input, shape);
        INDArray z = method.apply(x.array, axes.clone());
        assertShape(z, Terms.reducedShape(shape, axes, keepDims));
        assertResults(
            z,
            result,
            Terms.split(x.values, shape, axes).stream().mapToDouble(definition).toArray());
        x.assertUnchanged();
      }
      return this;
    }

    void number(Function<INDArray, Number> method) {
      for (int round = 0; round < ROUNDS; round++) {
        long[] shape = Inputs.shape(random, maxRank, 5);
        Sample x = Sample.random(random, input, shape);
        double expected = definition.applyAsDouble(Terms.split(x.values, shape, new int[0]).get(0));
        assertResult(method.apply(x.array).doubleValue(), result, expected);
      }
    }
  }

  private static void assertResults(INDArray z, DataType type, double[] expected) {
    assertEquals(type, z.dataType());
    double[] found = doubles(z);
    assertEquals(expected.length, found.length);
    for (int i = 0; i < found.length; i++) {
      assertResult(found[i], type, expected[i]);
    }
  }

  private static void assertResult(double found, DataType type, double exact) {
    INDArray wide = type.isFPType() ? Nd4j.scalar(exact) : Nd4j.scalar((long) exact);
    double rounded = wide.castTo(type).getDouble(0);
    double slack =
        type.isFPType() && Double.isFinite(rounded)
            ? 2 * Types.rounding(type) * Math.abs(exact)
            : 0;
    assertEquals(rounded, found, slack + 1e-12);
  }

  private static DataType floating(DataType type) {
    return type.isFPType() ? type : Nd4j.defaultFloatingPointType();
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void resultsOfTheSameType(DataType type) {
    new Check(type, type, Terms::sum)
        .op(Sum::new)
        .method(INDArray::sum)
        .method(true, (x, axes) -> x.sum(true, axes))
        .number(INDArray::sumNumber);
    new Check(type, type, Terms::max)
        .op(Max::new)
        .method(INDArray::max)
        .method(true, (x, axes) -> x.max(true, axes))
        .number(INDArray::maxNumber);
    new Check(type, type, Terms::min)
        .op(Min::new)
        .method(INDArray::min)
        .number(INDArray::minNumber);
    new Check(type, type, x -> x.abs().max())
        .op(AMax::new)
        .method(INDArray::amax)
        .number(INDArray::amaxNumber);
    new Check(type, type, x -> x.abs().min())
        .op(AMin::new)
        .method(INDArray::amin)
        .number(INDArray::aminNumber);
    new Check(type, type, x -> x.abs().sum()).op(ASum::new);
    Check product = new Check(type, type, Terms::product);
    product.maxRank = 1;
    product.op(Prod::new).method(INDArray::prod).number(INDArray::prodNumber);
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void floatingResults(DataType type) {
    DataType result = floating(type);
    new Check(type, result, Terms::mean)
        .op(Mean::new)
        .method(INDArray::mean)
        .method(true, (x, axes) -> Nd4j.exec(new Mean(x, true, axes)))
        .number(INDArray::meanNumber);
    new Check(type, result, x -> x.abs().mean())
        .op((x, axes) -> new AMean(x, null, null, axes))
        .method(INDArray::amean)
        .number(INDArray::ameanNumber);
    new Check(type, result, x -> x.abs().sum())
        .op(Norm1::new)
        .method(INDArray::norm1)
        .number(INDArray::norm1Number);
    new Check(type, result, x -> Math.sqrt(x.squares()))
        .op(Norm2::new)
        .method(INDArray::norm2)
        .number(INDArray::norm2Number);
    new Check(type, result, x -> x.abs().max())
        .op(NormMax::new)
        .method(INDArray::normmax)
        .number(INDArray::normmaxNumber);
    new Check(type, result, Terms::squares).op(SquaredNorm::new);
    new Check(type, result, Terms::entropy).method(INDArray::entropy);
    new Check(type, result, x -> x.entropy() / Math.log(2)).method(INDArray::shannonEntropy);
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void summaryStatistics(DataType type) {
    DataType result = floating(type);
    new Check(type, result, x -> x.variance(1))
        .op(Variance::new)
        .method(INDArray::var)
        .number(INDArray::varNumber);
    new Check(type, result, x -> x.variance(0))
        .op((x, axes) -> new Variance(x, false, axes))
        .method((x, axes) -> x.var(false, axes));
    new Check(type, result, x -> Math.sqrt(x.variance(1)))
        .op(StandardDeviation::new)
        .method(INDArray::std)
        .number(INDArray::stdNumber);
    new Check(type, result, x -> Math.sqrt(x.variance(0)))
        .op((x, axes) -> new StandardDeviation(x, false, axes))
        .method(true, (x, axes) -> x.std(false, true, axes))
        .number(x -> x.stdNumber(false));
  }

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void countsAndPositions(DataType type) {
    DataType index = DataType.INT64;
    new Check(type, index, x -> x.where(v -> v != 0).count()).op(CountNonZero::new);
    new Check(type, index, x -> x.where(v -> v == 0).count()).op(CountZero::new);
    new Check(type, index, x -> x.where(v -> v > 0.5).count())
        .op((x, axes) -> new MatchCondition(x, greaterThan(0.5), axes));
    new Check(type, index, x -> x.where(v -> v > 9).min().orElse(-1))
        .op((x, axes) -> new FirstIndex(x, greaterThan(9), axes));
    new Check(type, index, x -> x.where(v -> v > 9).max().orElse(-1))
        .op((x, axes) -> new LastIndex(x, greaterThan(9), axes));
    new Check(type, index, x -> x.indexOf(x.max())).method(INDArray::argMax).method(Nd4j::argMax);
    new Check(type, index, x -> x.indexOf(x.min())).method(Nd4j::argMin);
    new Check(type, DataType.BOOL, x -> x.abs().max()).op(Any::new).number(x -> x.any() ? 1 : 0);
    new Check(type, DataType.BOOL, x -> x.abs().min()).op(All::new).number(x -> x.all() ? 1 : 0);
  }

  private interface PairOp {
    Op of(INDArray x, INDArray y, INDArray z, boolean keepDims, boolean allPairs, int[] axes);
  }

  /** Tensor by tensor, against one tensor, and in all pairs. */
  private void checkPairs(DataType type, PairOp op, ToDoubleBiFunction<Terms, Terms> definition) {
    for (int round = 0; round < ROUNDS; round++) {
      long[] shape = Inputs.shape(random, 3, 5);
      int[] axes = Terms.someAxes(random, shape.length);
      long[] otherShape = shape.clone();
      long[] kept = Terms.reducedShape(shape, axes, true);
      for (int axis = 0; axis < shape.length && round % 3 == 1; axis++) {
        otherShape[axis] /= kept[axis];
      }
      Sample x = Sample.random(random, type, shape);
      Sample y = Sample.random(random, type, otherShape);
      List<Terms> left = Terms.split(x.values, shape, axes);
      List<Terms> right = Terms.split(y.values, otherShape, axes);
      boolean allPairs = round % 3 == 2;
      List<Double> expected = new ArrayList<>();
      for (int i = 0; i < left.size(); i++) {
        for (Terms other : allPairs ? right : List.of(right.get(i % right.size()))) {
          expected.add(definition.applyAsDouble(left.get(i), other));
        }
      }
      INDArray z = Nd4j.exec(op.of(x.array, y.array, null, false, allPairs, axes));
      assertShape(
          z,
          allPairs
              ? new long[] {left.size(), right.size()}
              : Terms.reducedShape(shape, axes, false));
      assertResults(z, floating(type), expected.stream().mapToDouble(v -> v).toArray());
    }
  }

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void distances(DataType type) {
    checkPairs(type, ManhattanDistance::new, (x, y) -> x.zip(y, (a, b) -> a - b).abs().sum());
    checkPairs(
        type, EuclideanDistance::new, (x, y) -> Math.sqrt(x.zip(y, (a, b) -> a - b).squares()));
    checkPairs(type, CosineSimilarity::new, Terms::cosine);
    checkPairs(type, CosineDistance::new, (x, y) -> 1 - x.cosine(y));
    checkPairs(
        type,
        JaccardDistance::new,
        (x, y) -> 1 - x.zip(y, Math::min).sum() / x.zip(y, Math::max).sum());
    checkPairs(type, HammingDistance::new, (x, y) -> x.zip(y, (a, b) -> a == b ? 0 : 1).mean());
    checkPairs(type, EqualsWithEps::new, (x, y) -> x.zip(y, (a, b) -> a == b ? 0 : 1).sum());
    checkPairs(
        type,
        (x, y, z, keepDims, allPairs, axes) -> {
          Dot dot = new Dot(x, y, axes);
          dot.setComplex(allPairs);
          return dot;
        },
        (x, y) -> x.zip(y, (a, b) -> a * b).sum());
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void distancesBetweenWholeArraysPairByPosition(DataType type) {
    for (int round = 0; round < 3 * ROUNDS; round++) {
      long[] shape = Inputs.shape(random, 3, 3);
      long[] otherShape = round % 2 == 0 ? shape : new long[] {Inputs.length(shape)};
      Sample x = Sample.random(random, type, shape);
      Sample y = Sample.random(random, round % 3 == 0 ? DataType.DOUBLE : type, otherShape);
      Terms other = Terms.split(y.values, otherShape, new int[0]).get(0);
      Terms gaps = Terms.split(x.values, shape, new int[0]).get(0).zip(other, (a, b) -> a - b);
      assertResult(x.array.distance1(y.array), floating(type), gaps.abs().sum());
      assertResult(x.array.distance2(y.array), floating(type), Math.sqrt(gaps.squares()));
      assertResult(x.array.squaredDistance(y.array), floating(type), gaps.squares());
    }
  }
}
