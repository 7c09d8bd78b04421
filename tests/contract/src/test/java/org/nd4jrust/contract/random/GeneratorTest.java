package org.nd4jrust.contract.random;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4jrust.contract.random.Statistics.assertFollows;
import static org.nd4jrust.contract.random.Statistics.assertShare;
import static org.nd4jrust.contract.support.Checks.assertRefused;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.rng.DefaultRandom;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.factory.Nd4j;

class GeneratorTest {
  private final Random random = Nd4j.getRandomFactory().getNewRandomInstance(1);

  /** Every kind of draw from the thread's own generator. */
  private static List<Object> draws() {
    return List.of(
        Nd4j.rand(FLOAT, 2, 3),
        Nd4j.getRandom().nextGaussian(),
        Nd4j.randn(DOUBLE, 5),
        Nd4j.randomExponential(2, 4),
        Nd4j.getRandom().nextLong());
  }

  private static void assertAllDiffer(List<Object> first, List<Object> second) {
    IntStream.range(0, first.size()).forEach(i -> assertNotEquals(first.get(i), second.get(i)));
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -1, 12345})
  void everySeedRepeatsAndMovesOn(long seed) {
    Nd4j.getRandom().setSeed(seed);
    List<Object> first = draws();
    assertAllDiffer(first, draws());
    Nd4j.getRandom().setSeed(seed + (1L << 32));
    assertAllDiffer(first, draws());
    Nd4j.getRandom().setSeed(seed);
    assertEquals(first, draws());
    assertEquals(seed, Nd4j.getRandom().getSeed());
  }

  @Test
  void theTwoStatesResumeAStream() {
    Nd4j.getRandom().setSeed(3);
    draws();
    long root = Nd4j.getRandom().rootState();
    long node = Nd4j.getRandom().nodeState();
    List<Object> expected = draws();
    Nd4j.getRandom().reSeed();
    Nd4j.getRandom().setStates(root, node);
    assertEquals(expected, draws());
  }

  @Test
  void arraysOfSeedsAreToldApart() {
    Set<Long> firstDraws = new HashSet<>();
    for (int[] seed : new int[][] {{1}, {2}, {1, 2}, {2, 1}, {1, 2, 0}, {1, 2}}) {
      random.setSeed(seed);
      firstDraws.add(random.nextLong());
    }
    assertEquals(5, firstDraws.size());
  }

  @Test
  void threadsGetDifferentDrawsFromTheirOwnGeneratorsAndFromASharedOne() throws Exception {
    Set<Long> seen = ConcurrentHashMap.newKeySet();
    Thread[] threads = new Thread[8];
    Runnable work =
        () -> {
          seen.add(Nd4j.getRandom().nextLong());
          IntStream.range(0, 2000).forEach(i -> seen.add(random.nextLong()));
        };
    Arrays.setAll(threads, i -> new Thread(work));
    Arrays.stream(threads).forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    assertEquals(8 * 2001, seen.size());
  }

  @Test
  void aGeneratorOfAnotherKindCanDriveAnOp() {
    INDArray first = Nd4j.randn(new DefaultRandom(5), 3, 3);
    assertEquals(first, Nd4j.randn(new DefaultRandom(5), 3, 3));
    assertNotEquals(first, Nd4j.randn(new DefaultRandom(6), 3, 3));
  }

  private static double[] sample(DoubleSupplier draw) {
    return DoubleStream.generate(draw).limit(50_000).toArray();
  }

  @Test
  void singleDrawsFollowTheirDistributions() {
    assertFollows(x -> x, sample(random::nextDouble));
    assertFollows(x -> x, sample(random::nextFloat));
    assertFollows(new NormalDistribution()::cumulativeProbability, sample(random::nextGaussian));
    assertFollows(x -> x / 0x1p31, sample(random::nextInt));
    assertFollows(x -> x / 0x1p63, sample(random::nextLong));
    assertFollows(
        x -> x / 0x1p32 + 0.5, sample(() -> random.nextInt(Integer.MIN_VALUE, Integer.MAX_VALUE)));
    assertShare(0.5, 1, sample(() -> random.nextBoolean() ? 1 : 0));

    double[] dice = sample(() -> random.nextInt(-2, 4));
    IntStream.range(-3, 5).forEach(k -> assertShare(k == -3 || k == 4 ? 0 : 1 / 6.0, k, dice));
    assertRefused(IllegalArgumentException.class, () -> random.nextInt(0), "nextInt", "below 0");
  }

  @Test
  void bytesAndArraysOfIntegers() {
    byte[] bytes = new byte[50_003];
    random.nextBytes(bytes);
    assertShare(1 / 256.0, -128, IntStream.range(0, 50_003).mapToDouble(i -> bytes[i]).toArray());

    INDArray dice = random.nextInt(6, new long[] {200, 100});
    assertEquals(INT32, dice.dataType());
    assertArrayEquals(new long[] {200, 100}, dice.shape());
    IntStream.range(0, 7).forEach(k -> assertShare(k < 6 ? 1 / 6.0 : 0, k, dice.data().asDouble()));
    assertFollows(x -> x / 0x1p31, random.nextInt(new int[] {20_000}).toDoubleVector());
  }
}
