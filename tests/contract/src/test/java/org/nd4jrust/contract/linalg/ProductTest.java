package org.nd4jrust.contract.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;
import static org.nd4jrust.contract.support.Checks.withThreads;
import static org.nd4jrust.contract.support.Inputs.array;
import static org.nd4jrust.contract.support.Inputs.counting;

import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.blas.Level2;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.reduce.Mmul;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.exception.ND4JOpProfilerException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4j.linalg.profiler.ProfilerConfig;
import org.nd4jrust.contract.support.Inputs;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

class ProductTest {
  private final Random random = new Random(1);

  private int size() {
    return 1 + random.nextInt(random.nextBoolean() ? 4 : 40);
  }

  @ParameterizedTest
  @MethodSource(Types.NUMERIC)
  void mmulMultipliesAnyViews(DataType type) {
    for (int round = 0; round < 40; round++) {
      Plain a = Plain.whole(random, size(), size());
      Plain b = Plain.whole(random, a.columns, size());
      if (!type.isSigned()) {
        a = a.plus(new Plain(a.rows, a.columns, (i, j) -> 3));
        b = b.plus(new Plain(b.rows, b.columns, (i, j) -> 3));
      }
      INDArray left = a.sample(random, type).array;
      INDArray right = b.sample(random, type).array;
      double[] expected = a.times(b).as(type);
      INDArray product = left.mmul(right);
      assertEquals(type, product.dataType());
      assertShape(product, a.rows, b.columns);
      assertHolds(product, expected);
      Sample result = Sample.random(random, type, a.rows, b.columns);
      assertSame(result.array, left.mmuli(right, result.array));
      result.assertHolds(expected);
    }
  }

  @Test
  void resultsHaveTheShapesAndOrdersOfOtherBackends() {
    INDArray square = counting(FLOAT, 3, 3);
    assertEquals('c', square.mmul(square.dup('f')).ordering());
    assertEquals('f', square.dup('f').mmul(square.dup('f')).ordering());
    assertEquals('f', square.mmul(square, 'f').ordering());
    assertEquals('f', Nd4j.matmul(square, square.dup('f')).ordering());
    INDArray stack = counting(FLOAT, 2, 3, 3);
    assertEquals('c', Nd4j.matmul(stack, stack).ordering());
    assertEquals('f', Nd4j.matmul(stack.dup('f'), stack).ordering());
    assertEquals(Nd4j.matmul(stack, stack), Nd4j.matmul(stack.dup('f'), stack));
    assertShape(square.mmul(counting(FLOAT, 3)), 3);
    assertShape(counting(FLOAT, 2, 3).mmul(counting(FLOAT, 3)), 2);
    assertShape(square.mmuli(counting(FLOAT, 3), counting(FLOAT, 3, 1)), 3);
    assertShape(counting(FLOAT, 3).mmul(counting(FLOAT, 3)), 1, 1);
    assertShape(Nd4j.matmul(counting(FLOAT, 3), counting(FLOAT, 3)));
    assertShape(Nd4j.matmul(counting(FLOAT, 3), counting(FLOAT, 3, 2)), 2);
    assertShape(Nd4j.matmul(counting(FLOAT, 4, 2, 3), counting(FLOAT, 3)), 4, 2);
  }

  @Test
  void aResultMayBeItsOwnFactors() {
    Plain a = Plain.whole(random, 70, 70);
    Sample square = a.sample(random, DOUBLE);
    square.array.mmuli(square.array.transpose());
    square.assertHolds(a.times(a.transposed()).values);

    INDArray stack = array(FLOAT, new double[] {1, 2, 3, 4, 0, 1, 1, 0}, 2, 2, 2);
    Nd4j.matmul(stack, stack.slice(0), stack);
    assertHolds(stack, 7, 10, 15, 22, 3, 4, 1, 2);
  }

  @Test
  void halvesAreSummedInFloatAndLongsStayExact() {
    for (DataType type : new DataType[] {FLOAT16, BFLOAT16}) {
      INDArray ones = new Plain(2, 8192, (i, j) -> 1).sample(random, type).array;
      assertHolds(ones.mmul(ones.transpose()), 8192, 8192, 8192, 8192);
      assertHolds(ones.mmul(ones.slice(0)), 8192, 8192);
    }
    long large = (1L << 60) + 1;
    INDArray row = Nd4j.createFromArray(large, 1L).reshape(1, 2);
    assertEquals(3 * large + 5, row.mmul(Nd4j.createFromArray(3L, 5L)).getLong(0));
  }

  @ParameterizedTest
  @MethodSource(Types.FLOATING)
  void gemmTransposesAndScales(DataType type) {
    for (int round = 0; round < 60; round++) {
      Plain a = Plain.whole(random, size(), size());
      Plain b = Plain.whole(random, a.columns, size());
      Plain c = Plain.whole(random, a.rows, b.columns);
      boolean turnA = random.nextBoolean();
      boolean turnB = random.nextBoolean();
      double beta = random.nextInt(3) * 0.5;
      INDArray left = a.transposedIf(turnA).sample(random, type).array;
      INDArray right = b.transposedIf(turnB).sample(random, type).array;
      Plain before = beta == 0 ? Plain.nans(c.rows, c.columns) : c;
      Plain expected = a.times(b).times(-2).plus(c.times(beta));

      Sample result = before.sample(random, type);
      Nd4j.getBlasWrapper().level3().gemm(left, right, result.array, turnA, turnB, -2, beta);
      result.assertHolds(expected.as(type));
      INDArray dense = before.sample(random, type).array.dup('f');
      assertHolds(Nd4j.gemm(left, right, dense, turnA, turnB, -2, beta), expected.as(type));
      assertHolds(Nd4j.matmul(left, right, turnA, turnB, true), a.times(b).transposed().as(type));
    }
  }

  @Test
  void zeroAlphaReadsNoInput() {
    INDArray nans = Plain.nans(2, 2).sample(random, FLOAT).array;
    INDArray c = array(FLOAT, new double[] {1, 2, 3, 4}, 2, 2);
    assertHolds(Nd4j.gemm(nans, nans, c, false, false, 0, 2), 2, 4, 6, 8);
  }

  @Test
  void aProductOverNoTermsIsZero() {
    assertHolds(Nd4j.matmul(Nd4j.create(FLOAT, 2, 0), Nd4j.create(FLOAT, 0, 2)), 0, 0, 0, 0);
    assertShape(Nd4j.matmul(Nd4j.create(FLOAT, 0, 2, 3), counting(FLOAT, 3, 4)), 0, 2, 4);
  }

  @Test
  void matmulBroadcastsStacks() {
    for (int round = 0; round < 100; round++) {
      long[] shape = {1 + random.nextInt(3), 1 + random.nextInt(3), size(), size()};
      long terms = size();
      Sample a = Sample.random(random, FLOAT, oneOr(shape[0]), shape[1], shape[2], terms);
      Sample b = Sample.random(random, FLOAT, oneOr(shape[1]), terms, shape[3]);
      shape[0] = a.array.size(0);
      Sample c = Sample.random(random, FLOAT, shape);
      Nd4j.exec(new Mmul(a.array, b.array, c.array, 2, -1, null));
      double[] expected = new double[c.values.length];
      for (int i = 0; i < expected.length; i++) {
        long[] at = Inputs.indices(shape, i);
        expected[i] = -c.values[i];
        for (long p = 0; p < terms; p++) {
          double right = b.array.getDouble(at[1] % b.array.size(0), p, at[3]);
          expected[i] += 2 * a.array.getDouble(at[0], at[1], at[2], p) * right;
        }
      }
      c.assertHolds(expected);
    }
  }

  private long oneOr(long size) {
    return random.nextBoolean() ? 1 : size;
  }

  @Test
  void tensorMmulSumsOverPairsOfAxes() {
    for (int round = 0; round < 40; round++) {
      Sample a = Sample.random(random, DOUBLE, 3, 2, 4, 5);
      Sample b = Sample.random(random, DOUBLE, 2, 6, 4, 3);
      long[] shape = {3, 5, 6, 3};
      double[] expected = new double[Inputs.length(shape)];
      for (int i = 0; i < expected.length; i++) {
        long[] at = Inputs.indices(shape, i);
        for (long p = 0; p < 8; p++) {
          double left = a.array.getDouble(at[0], p % 2, p / 2, at[1]);
          expected[i] += left * b.array.getDouble(p % 2, at[2], p / 2, at[3]);
        }
      }
      INDArray product = Nd4j.tensorMmul(a.array, b.array, new int[][] {{2, 1}, {-2, 0}});
      assertShape(product, shape);
      assertHolds(product, expected);
      Sample result = Sample.random(random, DOUBLE, shape);
      Nd4j.exec(
          DynamicCustomOp.builder("tensordot")
              .addInputs(a.array, b.array)
              .addOutputs(result.array)
              .addIntegerArguments(2, 1, 2, 2, 0, 2)
              .build());
      result.assertHolds(expected);
    }
  }

  @Test
  @Tag("large")
  void manyThreadsGetTheBitsOfOne() throws Exception {
    INDArray a = new Plain(300, 300, (i, j) -> random.nextGaussian()).sample(random, FLOAT).array;
    double[] expected = withThreads(1, () -> a.mmul(a)).data().asDouble();
    ExecutorService pool = Executors.newFixedThreadPool(8);
    try {
      Callable<double[]> product = () -> a.mmul(a).data().asDouble();
      for (Future<double[]> found : pool.invokeAll(Collections.nCopies(32, product))) {
        assertArrayEquals(expected, found.get());
      }
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void panicModesSeeProducts() {
    Level2 blas = Nd4j.getBlasWrapper().level2();
    INDArray a = array(FLOAT, new double[] {1, 2, 3, 4}, 2, 2);
    INDArray row = array(FLOAT, new double[] {1, -1}, 1, 2);
    INDArray nans = Plain.nans(2, 1).vector(random, FLOAT).array;
    INDArray y = counting(FLOAT, 2, 1);
    OpProfiler.getInstance().setConfig(ProfilerConfig.builder().checkForNAN(true).build());
    try {
      assertHolds(a.mmul(a), 7, 10, 15, 22);
      assertHolds(row.mmul(row.slice(0)), 2);
      blas.gemv('c', 'N', 1, a, row, 0, y);
      assertHolds(y, -1, -1);
      assertRefused(
          IllegalArgumentException.class, () -> blas.gemv('c', 'N', 1, a, a, 0, a.dup()), "gemv");
      Class<ND4JOpProfilerException> panic = ND4JOpProfilerException.class;
      assertRefused(panic, () -> blas.gemv('c', 'N', 1, a, nans, 0, y), "NaN");
      assertRefused(panic, () -> blas.symv('c', 'U', 1, a, nans, 0, y), "NaN");
      assertRefused(panic, () -> blas.ger('c', 1, nans, row, a), "NaN");
    } finally {
      OpProfiler.getInstance().setConfig(ProfilerConfig.builder().build());
    }
  }

  @Test
  void badProductsAreRefused() {
    INDArray a = counting(FLOAT, 2, 3);
    Sample result = Sample.random(random, FLOAT, 2, 2);
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    assertRefused(ND4JIllegalStateException.class, () -> a.mmul(a), "[2, 3]");
    assertRefused(
        ND4JIllegalStateException.class, () -> a.slice(0).mmul(counting(FLOAT, 4)), "[4]");
    assertRefused(IllegalStateException.class, () -> a.mmul(counting(DOUBLE, 3, 2)), "DOUBLE");
    assertRefused(
        IllegalStateException.class, () -> a.mmuli(counting(FLOAT, 3, 4), result.array), "[2, 2]");
    assertRefused(
        IllegalStateException.class,
        () -> Nd4j.create(BOOL, 2, 2).mmul(Nd4j.create(BOOL, 2, 2)),
        "BOOL");
    assertRefused(
        illegal,
        () -> Nd4j.getBlasWrapper().level3().gemm(a, a, result.array, true, false, 1, 0),
        "gemm",
        "[3, 2]");
    assertRefused(RuntimeException.class, () -> Nd4j.matmul(a, a), "matmul", "[2, 3]");
    assertRefused(
        RuntimeException.class, () -> Nd4j.tensorMmul(a, a, new int[][] {{0}, {1}}), "[2, 3]");
    assertRefused(
        RuntimeException.class, () -> Nd4j.tensorMmul(a, a, new int[][] {{2}, {1}}), "axis 2");
    INDArray whole = counting(INT32, 2, 2);
    assertRefused(
        RuntimeException.class, () -> Nd4j.gemm(whole, whole, whole, false, false, 0.5, 0), "0.5");
    result.assertUnchanged();
  }
}
