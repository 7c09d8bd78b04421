package org.nd4jrust.jni;

/**
 * Ops that ND4J calls by name. A call is a frame of {@code long} words in native memory, which
 * holds items in any order. Each is one of the tags below, and then its value.
 */
public final class NativeCustom {
  /** An input array, as four words: address, capacity, type and layout. */
  public static final int INPUT = 0;

  /** An output array, likewise. */
  public static final int OUTPUT = 1;

  /** An integer argument. */
  public static final int INTEGER = 2;

  /** The bits of a {@code double} argument. */
  public static final int REAL = 3;

  /** A boolean argument, 0 or 1. */
  public static final int FLAG = 4;

  /** A type argument. */
  public static final int TYPE = 5;

  /** Given twice to a random op: the key of its stream, then its position in it. */
  public static final int RANDOM = 6;

  static {
    NativeRuntime.load();
  }

  private NativeCustom() {}

  /** The names of the ops, with spaces between. An op's number is its place among them. */
  public static native String names();

  /** Runs the call in the first {@code length} words of a frame. */
  public static native void run(int op, int defaultFloat, long frame, int length);

  /**
   * Describes each output after the call's own words: type, 1 for order 'f' or else 0, rank, and
   * shape. Returns the number of words that this takes; no more than {@code room} are written.
   */
  public static native int shapes(int op, int defaultFloat, long frame, int length, int room);
}
