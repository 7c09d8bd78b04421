package org.nd4jrust.differential.graphs;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.TrainingConfig;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv2DConfig;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4jrust.differential.Stock;

/** Small seeded graphs from 8 by 4 features to 8 by 3 scores, the same on either backend. */
enum Model {
  DENSE {
    @Override
    SDVariable scores(SameDiff graph, SDVariable x, Random random) {
      SDVariable hidden = x.mmul(graph.var("w", draw(random, 4, 5)));
      hidden = graph.math.tanh(hidden.add(graph.var("b", draw(random, 5)))).mul(1.5);
      return hidden.mmul(graph.var("v", draw(random, 5, 3)));
    }
  },

  CONVOLUTION {
    @Override
    SDVariable scores(SameDiff graph, SDVariable x, Random random) {
      SDVariable kernel = graph.var("w", draw(random, 2, 2, 1, 3));
      Conv2DConfig window = Conv2DConfig.builder().kH(2).kW(2).build();
      return graph.cnn.conv2d(x.reshape(8, 1, 2, 2), kernel, window).reshape(8, 3);
    }
  },

  FROZEN_LOOKUP {
    @Override
    SDVariable scores(SameDiff graph, SDVariable x, Random random) {
      SDVariable rows = graph.constant(Nd4j.createFromArray(0, 4, 1, 1, 3, 2, 0, 4));
      SDVariable looked = graph.gather(graph.constant(draw(random, 5, 4)), rows, 0);
      SDVariable mixed = graph.nn.softmax(x.add(looked), 1);
      return mixed.sub(mixed.mean(true, 1)).mmul(graph.var("w", draw(random, 4, 3)));
    }
  };

  private static final int STEPS = 3;

  abstract SDVariable scores(SameDiff graph, SDVariable x, Random random);

  private static INDArray draw(Random random, long... shape) {
    long length = 1;
    for (long size : shape) {
      length *= size;
    }
    return Nd4j.create(random.doubles(length, -1, 1).toArray(), shape, 'c').castTo(DataType.DOUBLE);
  }

  private static DataSet batch() {
    Random random = new Random(2);
    return new DataSet(draw(random, 8, 4), draw(random, 8, 3));
  }

  /** Builds the graph, trains it a little, saves it with its updater, and goes on as below. */
  double[] saveAndContinue(File file) {
    SameDiff graph = SameDiff.create();
    SDVariable x = graph.placeHolder("x", DataType.DOUBLE, 8, 4);
    SDVariable error = scores(graph, x, new Random(1)).rename("scores");
    error = error.sub(graph.placeHolder("y", DataType.DOUBLE, 8, 3));
    error.mul(error).mean("loss").markAsLoss();
    graph.setTrainingConfig(
        TrainingConfig.builder()
            .updater(new Adam(0.05))
            .dataSetFeatureMapping("x")
            .dataSetLabelMapping("y")
            .build());
    train(graph);
    graph.save(file, true);
    return train(graph);
  }

  /** The scores after a few more steps. */
  static double[] loadAndContinue(File file) {
    return train(SameDiff.load(file, true));
  }

  private static double[] train(SameDiff graph) {
    DataSet batch = batch();
    for (int step = 0; step < STEPS; step++) {
      graph.fit(batch);
    }
    return graph.outputSingle(Map.of("x", batch.getFeatures()), "scores").ravel().toDoubleVector();
  }

  File file(File directory, String backend) {
    return new File(directory, this + "-" + backend + ".fb");
  }

  /** On stock: for each model, the scores from its own file and from ours. */
  public static void main(String[] arguments) throws IOException {
    File shared = new File(arguments[0]).getParentFile();
    Stock.serve(
        arguments,
        List.of(values()),
        model ->
            new double[][] {
              model.saveAndContinue(model.file(shared, "stock")),
              loadAndContinue(model.file(shared, "ours"))
            });
  }
}
