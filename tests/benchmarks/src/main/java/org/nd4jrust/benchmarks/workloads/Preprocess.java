package org.nd4jrust.benchmarks.workloads;

import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Step: standardise, slice, concatenate, shuffle and cast a 20,000x64 table of doubles. Quality:
 * order-sensitive checksum.
 */
final class Preprocess implements Workload {
  private static final int ROWS = 20_000;
  private static final int TRAINING_ROWS = 16_000;

  private final Random random = new Random(12);
  private final INDArray table =
      Synthetic.gaussian(random, 5, ROWS, 64).castTo(DataType.DOUBLE).addi(20);
  private final int[] shuffledRows = permutation();
  private INDArray training;

  private int[] permutation() {
    List<Integer> rows = IntStream.range(0, ROWS).boxed().collect(Collectors.toList());
    Collections.shuffle(rows, random);
    return rows.stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  public int stepsBeforeQuality() {
    return 1;
  }

  @Override
  public void step(int index) {
    INDArray standard = table.subRowVector(table.mean(0)).diviRowVector(table.std(0));
    INDArray clipped = Transforms.min(Transforms.max(standard.get(all(), interval(0, 48)), -3), 3);
    INDArray logarithms =
        Transforms.log(Transforms.abs(table.get(all(), interval(48, 64))).addi(1));
    INDArray positive = standard.get(all(), interval(0, 8)).gt(0).castTo(DataType.DOUBLE);
    INDArray features = Nd4j.concat(1, clipped, logarithms, positive);
    INDArray shuffled = Nd4j.pullRows(features, 1, shuffledRows);
    training = shuffled.get(interval(0, TRAINING_ROWS), all()).castTo(DataType.FLOAT);
  }

  @Override
  public double quality() {
    float[] values = training.dup('c').data().asFloat();
    double checksum = 0;
    for (int i = 0; i < values.length; i++) {
      checksum += values[i] * (i % 7 - 3.0);
    }
    return checksum;
  }
}
