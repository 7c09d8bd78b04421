package consumer;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;

/** Learns exclusive or, saves and restores the network, and prints one line if all went well. */
public final class Train {
  private Train() {}

  /** The argument {@code --no-pointers} leaves out what needs JavaCPP's own library. */
  public static void main(String[] arguments) throws IOException {
    INDArray inputs = Nd4j.createFromArray(new float[][] {{0, 0}, {0, 1}, {1, 0}, {1, 1}});
    INDArray labels = Nd4j.createFromArray(new float[][] {{1, 0}, {0, 1}, {0, 1}, {1, 0}});
    MultiLayerNetwork network =
        new MultiLayerNetwork(
            new NeuralNetConfiguration.Builder()
                .seed(1)
                .updater(new Adam(0.05))
                .list(
                    new DenseLayer.Builder().nIn(2).nOut(16).activation(Activation.TANH).build(),
                    new OutputLayer.Builder().nIn(16).nOut(2).build())
                .build());
    network.init();
    for (int step = 0; step < 100; step++) {
      network.fit(inputs, labels);
    }

    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    ModelSerializer.writeModel(network, saved, true);
    INDArray outputs =
        ModelSerializer.restoreMultiLayerNetwork(new ByteArrayInputStream(saved.toByteArray()))
            .output(inputs);
    if (!List.of(arguments).contains("--no-pointers")) {
      outputs = Nd4j.createNpyFromByteArray(Nd4j.toNpyByteArray(outputs));
    }
    if (!(outputs.sub(labels).amaxNumber().doubleValue() < 0.1)) {
      throw new AssertionError("the network has not learnt: " + outputs);
    }
    System.out.println("learnt on " + Nd4j.getBackend().buildInfo());
  }
}
