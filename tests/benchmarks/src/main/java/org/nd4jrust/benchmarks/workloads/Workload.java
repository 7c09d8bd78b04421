package org.nd4jrust.benchmarks.workloads;

/** One task that ND4J users run. The constructor builds the model and the data; it is not timed. */
public interface Workload {
  /**
   * How many steps run before {@link #quality()} is read. Fixed, so that backends can be compared.
   */
  int stepsBeforeQuality();

  /** Does one unit of work. Steps are numbered from zero. */
  void step(int index);

  /**
   * A loss, accuracy, residual or checksum that every correct backend reproduces up to rounding.
   */
  double quality();
}
