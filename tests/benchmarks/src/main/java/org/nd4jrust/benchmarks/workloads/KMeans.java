package org.nd4jrust.benchmarks.workloads;

import java.util.Random;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;

/**
 * Step: one Lloyd iteration, 10,000 points of 32 dimensions, 16 clusters. Quality: mean squared
 * distance.
 */
final class KMeans implements Workload {
  private static final int POINTS = 10_000;
  private static final int DIMENSIONS = 32;
  private static final int CLUSTERS = 16;

  private final Random random = new Random(8);
  private final INDArray points =
      Synthetic.classBatches(
              random, 1, Synthetic.prototypes(random, 2, CLUSTERS, DIMENSIONS), POINTS, DIMENSIONS)
          .get(0)
          .getFeatures();
  private INDArray centres =
      points.get(NDArrayIndex.interval(0, CLUSTERS), NDArrayIndex.all()).dup();
  private double meanSquaredDistance;

  @Override
  public int stepsBeforeQuality() {
    return 8;
  }

  @Override
  public void step(int index) {
    INDArray distances = Nd4j.create(DataType.FLOAT, POINTS, CLUSTERS);
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
      INDArray offsets = points.subRowVector(centres.getRow(cluster));
      distances.putColumn(cluster, offsets.muli(offsets).sum(1));
    }
    INDArray nearest = Nd4j.argMin(distances, 1);
    INDArray membership = Nd4j.create(DataType.FLOAT, CLUSTERS, POINTS);
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
      membership.putRow(cluster, nearest.eq(cluster).castTo(DataType.FLOAT));
    }
    centres = membership.mmul(points).diviColumnVector(membership.sum(1).addi(1e-6));
    meanSquaredDistance = distances.min(1).meanNumber().doubleValue();
  }

  @Override
  public double quality() {
    return meanSquaredDistance;
  }
}
