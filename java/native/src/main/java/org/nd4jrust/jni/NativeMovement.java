package org.nd4jrust.jni;

/** The moves that are too small to pay for a frame of arguments. Others are named ops. */
public final class NativeMovement {
  static {
    NativeRuntime.load();
  }

  private NativeMovement() {}

  /** Lays x and y end to end along an axis of z, which overlaps neither. All have one type. */
  public static native void concat(
      int axis,
      int type,
      long x,
      long xCapacity,
      long xLayout,
      long y,
      long yCapacity,
      long yLayout,
      long z,
      long zCapacity,
      long zLayout);
}
