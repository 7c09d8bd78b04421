package org.nd4jrust.benchmarks.workloads;

import java.util.List;
import java.util.Random;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.graph.ElementWiseVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ActivationLayer;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.GlobalPoolingLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.PoolingType;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Step: one Adam update of a stem and a residual block on 16 images of 3x16x16. Quality: last
 * training loss.
 */
final class ResNetBlock implements Workload {
  private final Random random = new Random(4);
  private final List<DataSet> batches;
  private final ComputationGraph network =
      new ComputationGraph(
          new NeuralNetConfiguration.Builder()
              .updater(new Adam(1e-2))
              .activation(Activation.IDENTITY)
              .convolutionMode(ConvolutionMode.Same)
              .graphBuilder()
              .addInputs("image")
              .setInputTypes(InputType.convolutional(16, 16, 3))
              .addLayer("conv0", convolution(), "image")
              .addLayer("norm0", new BatchNormalization(), "conv0")
              .addLayer("stem", new ActivationLayer(Activation.RELU), "norm0")
              .addLayer("conv1", convolution(), "stem")
              .addLayer("norm1", new BatchNormalization(), "conv1")
              .addLayer("relu1", new ActivationLayer(Activation.RELU), "norm1")
              .addLayer("conv2", convolution(), "relu1")
              .addLayer("norm2", new BatchNormalization(), "conv2")
              .addVertex("sum", new ElementWiseVertex(ElementWiseVertex.Op.Add), "stem", "norm2")
              .addLayer("relu2", new ActivationLayer(Activation.RELU), "sum")
              .addLayer("pool", new GlobalPoolingLayer.Builder(PoolingType.AVG).build(), "relu2")
              .addLayer(
                  "label",
                  new OutputLayer.Builder(LossFunction.MCXENT)
                      .activation(Activation.SOFTMAX)
                      .nOut(4)
                      .build(),
                  "pool")
              .setOutputs("label")
              .build());

  ResNetBlock() {
    this(16);
  }

  ResNetBlock(int batch) {
    batches = Synthetic.classBatches(random, 16, Synthetic.stripes(4, 3, 16), batch, 3, 16, 16);
    network.init();
    Synthetic.drawWeights(network, random);
  }

  private static ConvolutionLayer convolution() {
    return new ConvolutionLayer.Builder(3, 3).nOut(32).hasBias(false).build();
  }

  @Override
  public int stepsBeforeQuality() {
    return 12;
  }

  @Override
  public void step(int index) {
    network.fit(batches.get(index % batches.size()));
  }

  @Override
  public double quality() {
    return network.score();
  }
}
