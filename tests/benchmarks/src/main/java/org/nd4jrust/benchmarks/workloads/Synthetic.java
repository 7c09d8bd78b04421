package org.nd4jrust.benchmarks.workloads;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;

/** Data drawn from {@link Random}, so that no result depends on a backend's generator. */
final class Synthetic {
  private Synthetic() {}

  static float[] gaussians(Random random, double deviation, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) (deviation * random.nextGaussian());
    }
    return values;
  }

  static INDArray gaussian(Random random, double deviation, long... shape) {
    return array(gaussians(random, deviation, length(shape)), shape);
  }

  static INDArray array(float[] values, long... shape) {
    return Nd4j.create(values, shape, DataType.FLOAT);
  }

  /**
   * Batches in which each example is its class's prototype plus unit noise. The shape starts with
   * the batch size.
   */
  static List<DataSet> classBatches(Random random, int count, float[][] prototypes, long... shape) {
    int batchSize = (int) shape[0];
    int width = prototypes[0].length;
    List<DataSet> batches = new ArrayList<>();
    while (batches.size() < count) {
      float[] features = gaussians(random, 1, batchSize * width);
      float[][] labels = new float[batchSize][prototypes.length];
      for (int row = 0; row < batchSize; row++) {
        int label = random.nextInt(prototypes.length);
        labels[row][label] = 1;
        for (int i = 0; i < width; i++) {
          features[row * width + i] += prototypes[label][i];
        }
      }
      batches.add(new DataSet(array(features, shape), Nd4j.createFromArray(labels)));
    }
    return batches;
  }

  static float[][] prototypes(Random random, double deviation, int classes, int width) {
    float[][] prototypes = new float[classes][];
    Arrays.setAll(prototypes, label -> gaussians(random, deviation, width));
    return prototypes;
  }

  private static int length(long[] shape) {
    return Math.toIntExact(Arrays.stream(shape).reduce(1, Math::multiplyExact));
  }
}
