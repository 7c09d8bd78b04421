package org.nd4jrust.blas;

import org.nd4j.linalg.api.blas.Blas;
import org.nd4j.linalg.factory.Nd4j;

/** {@code Nd4j.factory().blas()}. BLAS shares the backend's one thread pool. */
public final class RustBlasInfo implements Blas {
  @Override
  public void setMaxThreads(int count) {
    Nd4j.getEnvironment().setMaxThreads(count);
  }

  @Override
  public int getMaxThreads() {
    return Nd4j.getEnvironment().maxThreads();
  }

  @Override
  public int getBlasVendorId() {
    return getBlasVendor().ordinal();
  }

  @Override
  public Vendor getBlasVendor() {
    return Vendor.UNKNOWN;
  }
}
