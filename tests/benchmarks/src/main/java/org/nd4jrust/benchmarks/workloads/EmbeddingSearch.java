package org.nd4jrust.benchmarks.workloads;

import java.util.Random;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Step: the ten nearest of 100,000 unit vectors of 384 floats, by cosine. Quality: rank-weighted
 * mean of the row numbers.
 */
final class EmbeddingSearch implements Workload {
  private static final int ROWS = 100_000;
  private static final int DIMENSIONS = 384;
  private static final int TOP = 10;

  private final Random random = new Random(10);
  private final float[][] queries = Synthetic.prototypes(random, 1, 10, DIMENSIONS);
  private final INDArray embeddings;
  private long checksum;

  EmbeddingSearch() {
    float[] values = new float[ROWS * DIMENSIONS];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat() - 0.5f;
    }
    embeddings = Synthetic.array(values, ROWS, DIMENSIONS);
    embeddings.diviColumnVector(embeddings.norm2(1));
  }

  @Override
  public int stepsBeforeQuality() {
    return queries.length;
  }

  @Override
  public void step(int index) {
    INDArray query =
        Transforms.unitVec(Synthetic.array(queries[index % queries.length], DIMENSIONS, 1));
    INDArray cosines = embeddings.mmul(query).reshape(ROWS);
    INDArray[] valuesAndRows =
        Nd4j.exec(
            DynamicCustomOp.builder("top_k")
                .addInputs(cosines)
                .addIntegerArguments(TOP)
                .addBooleanArguments(true)
                .build());
    int[] rows = valuesAndRows[1].toIntVector();
    for (int rank = 0; rank < TOP; rank++) {
      checksum += (long) (TOP - rank) * rows[rank];
    }
  }

  @Override
  public double quality() {
    return checksum / (queries.length * TOP * (TOP + 1) / 2.0);
  }
}
