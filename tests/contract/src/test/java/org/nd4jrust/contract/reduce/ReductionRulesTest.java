package org.nd4jrust.contract.reduce;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertNear;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Inputs.counting;
import static org.nd4jrust.contract.support.Inputs.vector;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.impl.reduce.bool.IsInf;
import org.nd4j.linalg.api.ops.impl.reduce.bool.IsNaN;
import org.nd4j.linalg.api.ops.impl.reduce.custom.LogSumExp;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Mean;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Norm2;
import org.nd4j.linalg.api.ops.impl.reduce.longer.MatchCondition;
import org.nd4j.linalg.api.ops.impl.reduce.same.Sum;
import org.nd4j.linalg.api.ops.impl.reduce3.EqualsWithEps;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.impl.transforms.custom.CumProd;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.nd4j.linalg.profiler.ProfilerConfig;
import org.nd4jrust.contract.support.Checks;
import org.nd4jrust.contract.support.Inputs;

/** The documented rules for awkward values, empty arrays, outputs and bad input. */
class ReductionRulesTest {
  private static final double NAN = Double.NaN;

  @Test
  void theFirstNanWinsAndTiesGoByPosition() {
    INDArray x = vector(FLOAT, 1, NAN, 5, NAN);
    assertHolds(x.max(), NAN);
    assertHolds(x.min(), NAN);
    assertHolds(x.argMax(), 1);
    assertHolds(Nd4j.argMin(x), 1);
    assertHolds(vector(FLOAT, 0, 7, 7, 0).reshape(2, 2).dup('f').argMax(), 1);
    assertHolds(Transforms.isMax(vector(FLOAT, 0, 7, 7)), 0, 1, 0);
  }

  @Test
  void nanAndInfinityAreFoundInEachRow() {
    INDArray x = vector(FLOAT16, 1, NAN, Double.NEGATIVE_INFINITY, 2, 3, 4).reshape(3, 2);
    assertHolds(Nd4j.exec(new IsNaN(x, 1)), 1, 0, 0);
    assertHolds(Nd4j.exec(new IsInf(x, 1)), 0, 1, 0);
  }

  @Test
  void longSumsAreRoundedOnce() {
    INDArray tenths = Nd4j.valueArrayOf(new long[] {1 << 20, 2}, 0.1, FLOAT);
    assertEquals(0.1f * (1 << 21), tenths.sumNumber().doubleValue());
    assertHolds(tenths.sum(0), 0.1f * (1 << 20), 0.1f * (1 << 20));
    assertHolds(tenths.std(0), 0, 0);
    assertEquals(1.0, Nd4j.ones(FLOAT16, 160_000).meanNumber());
    assertEquals(500.0, vector(FLOAT16, 300, 400).norm2Number());
  }

  @Test
  void longIntegersStayExact() {
    long big = (1L << 60) + 1;
    INDArray x = Nd4j.createFromArray(big - 1, big, 2);
    assertEquals(2 * big + 1, x.sumNumber());
    assertEquals(big, x.maxNumber());
    assertEquals(2.0, x.minNumber());
    assertEquals(1, x.argMax().getLong(0));
    assertEquals(2 * big - 1, x.cumsum(0).getLong(1));
    assertEquals(Integer.MIN_VALUE, Nd4j.createFromArray(Integer.MAX_VALUE, 1).sum().getInt(0));
  }

  @Test
  void anAxisOfLengthOneIsStillReduced() {
    INDArray row = vector(DOUBLE, -3, 4).reshape(1, 2);
    assertHolds(Nd4j.exec(new Norm2(row, 0)), 3, 4);
    assertShape(Nd4j.exec(new Variance(row, 0)), 2);
    assertHolds(row.var(0), 0, 0);
    Norm2 overNoAxes = new Norm2(row);
    overNoAxes.setEmptyReduce(true);
    assertEquals(vector(DOUBLE, 3, 4).reshape(1, 2), Nd4j.exec(overNoAxes));
  }

  @Test
  void entropiesTakeZeroProbabilities() {
    INDArray p = vector(DOUBLE, 0.5, 0, 0.25, 0.25);
    assertNear(p.shannonEntropy(), 1e-15, 1.5);
    assertNear(p.logEntropy(), 1e-15, Math.log(1.5 * Math.log(2)));
    assertNear(Nd4j.exec(new LogSumExp(vector(DOUBLE, 900, 900)))[0], 1e-12, 900 + Math.log(2));
  }

  @Test
  void emptyArraysGiveIdentities() {
    INDArray none = Nd4j.create(FLOAT, 0, 2);
    assertHolds(none.sum(0), 0, 0);
    assertShape(none.sum(1), 0);
    assertHolds(Nd4j.empty(INT32).sum(), 0);
    assertHolds(Nd4j.exec(new Mean(none, 0)), NAN, NAN);
    assertTrue(Nd4j.empty(BOOL).all());
    Sum overNoAxes = new Sum(Nd4j.empty(INT32));
    overNoAxes.setEmptyReduce(true);
    assertEquals(Nd4j.empty(INT32), Nd4j.exec(overNoAxes));
    assertFalse(none.any());
    assertShape(none.argMax(1), 0);
    assertRefused(ND4JIllegalStateException.class, () -> none.argMax(0), "[0, 2]");
  }

  @Test
  void theOutputMayBeAViewOfTheInput() {
    INDArray x = counting(FLOAT, 2, 2);
    INDArray column = x.getColumn(1);
    assertSame(column, x.sum(column, 0));
    assertHolds(x, 1, 4, 3, 6);
    assertNotSame(x, Nd4j.exec(new Sum(x, x, 0)));
    assertHolds(x, 1, 4, 3, 6);
  }

  @Test
  void aContextSuppliesTheInputAndReceivesTheOutput() {
    OpContext context = Nd4j.getExecutioner().buildContext();
    context.setInputArray(0, counting(INT32, 2, 2));
    Mean mean = new Mean();
    mean.setDimensions(1);
    Nd4j.exec(mean, context);
    assertHolds(context.getOutputArray(0), 1.5, 3.5);
  }

  @Test
  void argumentsGivenAsPlainNumbersAreUsed() {
    INDArray x = counting(DOUBLE, 4);
    int greaterThan = 3;
    assertHolds(Nd4j.exec(new MatchCondition(x, 1.5, 0.0, greaterThan, new int[0])), 3);
    INDArray y = vector(DOUBLE, 1.01, 2, 3, 5);
    assertHolds(Nd4j.exec(new EqualsWithEps(x, y, 0.1)), 1);
    assertHolds(Nd4j.exec(new EqualsWithEps(x, y, null, 0.1)), 1);
  }

  @Test
  void compressedArraysKeepTheirType() {
    Supplier<INDArray> packed = () -> Nd4j.getCompressor().compress(counting(DOUBLE, 2, 2), "GZIP");
    assertEquals(vector(DOUBLE, 2, 3), packed.get().mean(0));
    assertEquals(vector(DOUBLE, 4, 6), Nd4j.exec(new Sum(packed.get(), 0)));
  }

  @Test
  void theProfilerDoesNotChangeAResult() {
    INDArray x = Inputs.array(FLOAT, new Random(5).doubles(30_000).toArray(), 100, 300);
    INDArray y = x.dup('f').muli(0.3);
    Supplier<List<Object>> results =
        () ->
            List.of(
                x.sumNumber(),
                x.prodNumber(),
                x.minNumber(),
                x.amaxNumber(),
                x.meanNumber(),
                x.ameanNumber(),
                x.norm1Number(),
                x.norm2Number(),
                x.varNumber(),
                x.stdNumber(false),
                x.distance1(y),
                x.distance2(y),
                x.all(),
                Stream.of(
                        x.sum(true, 0),
                        x.prod(true, 0),
                        x.max(true, 1),
                        x.min(true, 1),
                        x.amax(0),
                        x.amin(1),
                        x.mean(true, 0),
                        x.amean(0),
                        x.norm1(true, 1),
                        x.norm2(true, 0),
                        x.normmax(true, 1),
                        x.var(false, 0),
                        x.std(false, true, 1),
                        x.argMax(0))
                    .map(
                        z ->
                            z.dataType()
                                + Arrays.toString(z.shape())
                                + Arrays.toString(Checks.doubles(z)))
                    .collect(Collectors.toList()));
    List<Object> direct = results.get();
    Nd4j.getExecutioner().setProfilingConfig(ProfilerConfig.builder().checkForNAN(true).build());
    try {
      assertEquals(direct, results.get());
    } finally {
      Nd4j.getExecutioner().setProfilingConfig(ProfilerConfig.builder().build());
    }
  }

  @Test
  void runningTotals() {
    INDArray x = counting(FLOAT, 2, 3);
    assertHolds(x.cumsum(0), 1, 2, 3, 5, 7, 9);
    assertHolds(x.cumsum(-1), 1, 3, 6, 4, 9, 15);
    assertHolds(x.transpose().cumsum(Integer.MAX_VALUE), 1, 5, 7, 12, 15, 21);
    assertHolds(Nd4j.exec(new CumProd(x, null, true, true, 1))[0], 6, 3, 1, 30, 6, 1);
    x.getColumn(1).cumsumi(0);
    assertHolds(x, 1, 2, 3, 4, 7, 6);
  }

  @Test
  void badInputIsRefusedByNameWithNothingWritten() {
    INDArray x = counting(FLOAT, 2, 3);
    INDArray z = counting(FLOAT, 4);
    assertRefused(ND4JIllegalStateException.class, () -> x.std(2), "std", "[2, 3]", "axis 2");
    assertRefused(ND4JIllegalStateException.class, () -> x.sum(z, 0), "sum", "[4]", "[3]");
    assertRefused(
        IllegalArgumentException.class, () -> x.distance2(z), "distance2", "[4]", "[2, 3]");
    assertRefused(IllegalArgumentException.class, () -> x.distance1(null), "distance1", "null");
    assertRefused(
        IllegalArgumentException.class, () -> x.mean(counting(INT32, 3), 0), "mean", "INT");
    assertRefused(IllegalStateException.class, () -> Nd4j.create(BOOL, 2).sum(), "BOOL");
    assertHolds(z, 1, 2, 3, 4);
    z.close();
    assertRefused(RuntimeException.class, z::sumNumber, "sum", "closed");
  }
}
