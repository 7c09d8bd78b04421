package org.nd4jrust;

import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.jni.NativeRuntime;
import org.nd4jrust.memory.Allocator;

/**
 * {@code Nd4j.getEnvironment()}. The thread count, the element threshold, the memory limit, and
 * debug and verbose modes take effect. The other settings belong to libnd4j, and are only
 * remembered.
 */
final class RustEnvironment implements Environment {
  static final Environment INSTANCE = new RustEnvironment();

  private volatile boolean profiling;
  private volatile boolean detectingLeaks;
  private volatile boolean helpersAllowed = true;
  private volatile int tadThreshold = 1;
  private volatile int elementwiseThreshold = 1024;

  private RustEnvironment() {}

  @Override
  public int maxThreads() {
    return NativeRuntime.threads();
  }

  @Override
  public void setMaxThreads(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("the thread count must be at least 1, not " + count);
    }
    NativeRuntime.setThreads(count);
  }

  @Override
  public int maxMasterThreads() {
    return maxThreads();
  }

  @Override
  public void setMaxMasterThreads(int count) {
    setMaxThreads(count);
  }

  @Override
  public void setMaxPrimaryMemory(long bytes) {
    Allocator.get().setLimit(bytes);
  }

  @Override
  public void setGroupLimit(int group, long bytes) {
    if (group == 0) {
      setMaxPrimaryMemory(bytes);
    }
  }

  @Override
  public long getGroupLimit(int group) {
    return group == 0 ? Allocator.get().limit() : 0;
  }

  @Override
  public void setDeviceLimit(int device, long bytes) {
    if (device == 0) {
      setMaxPrimaryMemory(bytes);
    }
  }

  @Override
  public long getDeviceLimit(int device) {
    return device == 0 ? Allocator.get().limit() : 0;
  }

  @Override
  public long getDeviceCouner(int device) {
    return device == 0 ? Allocator.get().bytesInUse() : 0;
  }

  /** A GPU's memory has no cap of its own. */
  @Override
  public void setMaxSpecialMemory(long bytes) {}

  /** Likewise. */
  @Override
  public void setMaxDeviceMemory(long bytes) {}

  @Override
  public boolean isCPU() {
    return true;
  }

  @Override
  public int blasMajorVersion() {
    return 0;
  }

  @Override
  public int blasMinorVersion() {
    return 0;
  }

  @Override
  public int blasPatchVersion() {
    return 0;
  }

  @Override
  public boolean isDebugAndVerbose() {
    return isDebug() && isVerbose();
  }

  @Override
  public boolean isVerbose() {
    return Nd4j.getExecutioner().isVerbose();
  }

  @Override
  public void setVerbose(boolean value) {
    Nd4j.getExecutioner().enableVerboseMode(value);
  }

  @Override
  public boolean isDebug() {
    return Nd4j.getExecutioner().isDebug();
  }

  @Override
  public void setDebug(boolean value) {
    Nd4j.getExecutioner().enableDebugMode(value);
  }

  @Override
  public boolean isProfiling() {
    return profiling;
  }

  @Override
  public void setProfiling(boolean value) {
    profiling = value;
  }

  @Override
  public boolean isDetectingLeaks() {
    return detectingLeaks;
  }

  @Override
  public void setLeaksDetector(boolean value) {
    detectingLeaks = value;
  }

  @Override
  public boolean helpersAllowed() {
    return helpersAllowed;
  }

  @Override
  public void allowHelpers(boolean value) {
    helpersAllowed = value;
  }

  @Override
  public int tadThreshold() {
    return tadThreshold;
  }

  @Override
  public void setTadThreshold(int value) {
    tadThreshold = value;
  }

  @Override
  public int elementwiseThreshold() {
    return elementwiseThreshold;
  }

  @Override
  public void setElementwiseThreshold(int value) {
    elementwiseThreshold = value;
    // It counts the elements of one thread's share, and sharing takes two threads.
    NativeRuntime.setThreshold(2L * Float.BYTES * value);
  }
}
