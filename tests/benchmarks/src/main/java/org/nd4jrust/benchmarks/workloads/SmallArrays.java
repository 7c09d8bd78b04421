package org.nd4jrust.benchmarks.workloads;

import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.util.Random;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Step: one predict and update of a Kalman filter with four states, in doubles. Quality: RMS
 * position error.
 */
final class SmallArrays implements Workload {
  private static final int CHECKED_STEPS = 200;

  private final Random random = new Random(11);
  private final INDArray transition =
      Nd4j.createFromArray(new double[][] {{1, 0, 1, 0}, {0, 1, 0, 1}, {0, 0, 1, 0}, {0, 0, 0, 1}});
  private final INDArray processNoise = Nd4j.eye(4).castTo(DataType.DOUBLE).muli(0.01);
  private final INDArray sensorNoise = Nd4j.eye(2).castTo(DataType.DOUBLE);
  private INDArray state = Nd4j.zeros(DataType.DOUBLE, 4, 1);
  private INDArray covariance = Nd4j.eye(4).castTo(DataType.DOUBLE).muli(100);
  private double squaredError;

  @Override
  public int stepsBeforeQuality() {
    return CHECKED_STEPS;
  }

  @Override
  public void step(int index) {
    double x = 20 * StrictMath.sin(0.02 * index);
    double y = 20 * StrictMath.sin(0.03 * index);
    INDArray reading =
        Nd4j.createFromArray(
            new double[][] {{x + random.nextGaussian()}, {y + random.nextGaussian()}});

    state = transition.mmul(state);
    covariance = transition.mmul(covariance).mmul(transition.transpose()).addi(processNoise);

    INDArray innovation = reading.sub(state.get(interval(0, 2), all()));
    INDArray innovationCovariance = covariance.get(interval(0, 2), interval(0, 2)).add(sensorNoise);
    INDArray gain = covariance.get(all(), interval(0, 2)).mmul(invert2x2(innovationCovariance));
    state.addi(gain.mmul(innovation));
    covariance.subi(gain.mmul(covariance.get(interval(0, 2), all())));
    covariance = covariance.add(covariance.transpose()).muli(0.5);

    squaredError += Math.pow(state.getDouble(0, 0) - x, 2) + Math.pow(state.getDouble(1, 0) - y, 2);
  }

  private static INDArray invert2x2(INDArray matrix) {
    double[][] m = matrix.toDoubleMatrix();
    return Nd4j.createFromArray(new double[][] {{m[1][1], -m[0][1]}, {-m[1][0], m[0][0]}})
        .divi(m[0][0] * m[1][1] - m[0][1] * m[1][0]);
  }

  @Override
  public double quality() {
    return Math.sqrt(squaredError / CHECKED_STEPS);
  }
}
