package org.nd4jrust.benchmarks.workloads;

import java.util.List;
import java.util.Random;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.PoolingType;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.learning.config.Nesterovs;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Step: one Nesterov update of LeNet (20 and 50 filters, 500 dense) on 64 images of 28x28. Quality:
 * held-out loss.
 */
final class LeNet implements Workload {
  private final Random random = new Random(3);
  private final List<DataSet> batches;
  private final DataSet heldOut;
  private final MultiLayerNetwork network =
      new MultiLayerNetwork(
          new NeuralNetConfiguration.Builder()
              .updater(new Nesterovs(0.01, 0.9))
              .activation(Activation.RELU)
              .list()
              .layer(new ConvolutionLayer.Builder(5, 5).nOut(20).build())
              .layer(
                  new SubsamplingLayer.Builder(PoolingType.MAX)
                      .kernelSize(2, 2)
                      .stride(2, 2)
                      .build())
              .layer(new ConvolutionLayer.Builder(5, 5).nOut(50).build())
              .layer(
                  new SubsamplingLayer.Builder(PoolingType.MAX)
                      .kernelSize(2, 2)
                      .stride(2, 2)
                      .build())
              .layer(new DenseLayer.Builder().nOut(500).build())
              .layer(
                  new OutputLayer.Builder(LossFunction.NEGATIVELOGLIKELIHOOD)
                      .activation(Activation.SOFTMAX)
                      .nOut(10)
                      .build())
              .setInputType(InputType.convolutionalFlat(28, 28, 1))
              .build());

  LeNet() {
    this(64);
  }

  LeNet(int batch) {
    batches = Synthetic.classBatches(random, 17, Synthetic.stripes(10, 1, 28), batch, 784);
    heldOut = batches.remove(0);
    network.init();
    Synthetic.drawWeights(network, random);
  }

  @Override
  public int stepsBeforeQuality() {
    return 10;
  }

  @Override
  public void step(int index) {
    network.fit(batches.get(index % batches.size()));
  }

  @Override
  public double quality() {
    return network.score(heldOut);
  }
}
