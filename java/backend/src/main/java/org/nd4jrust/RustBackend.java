package org.nd4jrust;

import org.nd4j.common.config.ND4JSystemProperties;
import org.nd4j.common.io.ClassPathResource;
import org.nd4j.common.io.Resource;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4jBackend;
import org.nd4jrust.array.RustArray;
import org.nd4jrust.cuda.Cuda;
import org.nd4jrust.jni.NativeCuda;
import org.nd4jrust.jni.NativeRuntime;
import org.nd4jrust.nativeops.RefusingSubclass;
import org.slf4j.LoggerFactory;

/** The backend, which ND4J finds through {@code ServiceLoader}. */
public final class RustBackend extends Nd4jBackend {
  /** Above ND4J's own CPU backend, and below its CUDA backend. */
  private static final int PRIORITY = 50;

  /**
   * If the library or the GPU cannot be used, the error says why. ND4J would hide it behind "no
   * backend".
   */
  @Override
  public boolean isAvailable() {
    NativeRuntime.requireVersion("nd4j-rust", NativeRuntime.VERSION);
    // This starts a GPU that was asked for, or throws.
    Cuda.finish();
    return true;
  }

  @Override
  public boolean canRun() {
    return isAvailable();
  }

  @Override
  public int getPriority() {
    return PRIORITY;
  }

  @Override
  public boolean allowsOrder() {
    return false;
  }

  /** One of the classes that it names is made here. */
  @Override
  public Resource getConfigurationResource() {
    RefusingSubclass.define();
    return new ClassPathResource("/org/nd4jrust/backend.properties", getClass().getClassLoader());
  }

  @Override
  public Class<RustArray> getNDArrayClass() {
    return RustArray.class;
  }

  @Override
  public Environment getEnvironment() {
    return RustEnvironment.INSTANCE;
  }

  @Override
  public String buildInfo() {
    return "nd4j-rust "
        + NativeRuntime.version()
        + ", instruction set "
        + NativeRuntime.instructionSet()
        + ", threads "
        + NativeRuntime.threads()
        + (Cuda.isActive() ? ", on " + NativeCuda.description() : "");
  }

  @Override
  public void logBackendInit() {
    if (Boolean.parseBoolean(System.getProperty(ND4JSystemProperties.LOG_INITIALIZATION, "true"))) {
      LoggerFactory.getLogger(RustBackend.class).info(buildInfo());
    }
  }
}
