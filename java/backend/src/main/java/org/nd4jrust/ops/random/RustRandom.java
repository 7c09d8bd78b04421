package org.nd4jrust.ops.random;

import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.common.util.ArrayUtil;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.random.impl.UniformDistribution;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.jni.NativeRandom;

/**
 * The backend's generator. Its whole state is the seed, which is ND4J's root state, and the
 * position, which is ND4J's node state. Threads that share one never get the same draw.
 */
public final class RustRandom extends org.nd4j.rng.NativeRandom {
  /** Seeded differently each time, even for threads that start in the same millisecond. */
  public RustRandom() {
    this(ThreadLocalRandom.current().nextLong());
  }

  /** Every seed, 0 included, gives its own repeatable stream. */
  public RustRandom(long seed) {
    super(seed);
  }

  /** ND4J looks for this constructor. There is no table whose size could be chosen. */
  public RustRandom(long seed, long unusedSize) {
    this(seed);
  }

  /** The generator itself if it is one of ours, else a new one that it has seeded. */
  public static RustRandom from(Random random) {
    return random instanceof RustRandom ? (RustRandom) random : new RustRandom(random.nextLong());
  }

  /** Reserves a position for one op, whose key is {@link #rootState()}. */
  public long takePosition() {
    return currentPosition.getAndIncrement();
  }

  /** Frees the position of an op that failed, unless another thread has drawn since. */
  public void giveBack(long position) {
    currentPosition.compareAndSet(position + 1, position);
  }

  /** Without some pointer, ND4J's distributions would fill arrays one element at a time. */
  @Override
  public void init() {
    statePointer = new Pointer();
  }

  @Override
  public PointerPointer<?> getExtraPointers() {
    return null;
  }

  @Override
  public void setSeed(long newSeed) {
    setStates(newSeed, 0);
  }

  /** The inherited method turns every array into seed 0. */
  @Override
  public void setSeed(int[] parts) {
    long mixed = 0;
    for (int part : parts) {
      mixed = NativeRandom.bits(mixed, part);
    }
    setSeed(mixed);
  }

  @Override
  public void reSeed() {
    setSeed(ThreadLocalRandom.current().nextLong());
  }

  @Override
  public long getSeed() {
    return seed;
  }

  @Override
  public long rootState() {
    return seed;
  }

  @Override
  public long nodeState() {
    return currentPosition.get();
  }

  @Override
  public void setStates(long rootState, long nodeState) {
    seed = rootState;
    currentPosition.set(nodeState);
  }

  private long nextBits() {
    return NativeRandom.bits(seed, takePosition());
  }

  /** Never negative, as on ND4J's own backends. */
  @Override
  public long nextLong() {
    return nextBits() >>> 1;
  }

  /** Never negative, as on ND4J's own backends. */
  @Override
  public int nextInt() {
    return (int) (nextBits() >>> 33);
  }

  @Override
  public int nextInt(int limit) {
    return nextInt(0, limit);
  }

  /** The remainder of 64 bits favours no value by more than one part in 2^32. */
  @Override
  public int nextInt(int least, int limit) {
    return (int) (least + Long.remainderUnsigned(nextBits(), width(least, limit)));
  }

  private static long width(int least, int limit) {
    if (limit <= least) {
      throw new IllegalArgumentException(
          "nextInt: no integer is at least " + least + " and below " + limit);
    }
    return (long) limit - least;
  }

  @Override
  public float nextFloat() {
    return (nextBits() >>> 40) * 0x1p-24f;
  }

  @Override
  public double nextDouble() {
    return (nextBits() >>> 11) * 0x1p-53;
  }

  /** The inherited method holds back every second value, which then outlives a change of seed. */
  @Override
  public double nextGaussian() {
    double radius = Math.sqrt(-2 * Math.log(1 - nextDouble()));
    return radius * Math.cos(2 * Math.PI * nextDouble());
  }

  @Override
  public void nextBytes(byte[] bytes) {
    ByteBuffer rest = ByteBuffer.wrap(bytes);
    while (rest.remaining() >= Long.BYTES) {
      rest.putLong(nextBits());
    }
    while (rest.hasRemaining()) {
      rest.put((byte) nextBits());
    }
  }

  @Override
  public INDArray nextInt(int[] shape) {
    return nextInt(ArrayUtil.toLongArray(shape));
  }

  @Override
  public INDArray nextInt(long[] shape) {
    return integersBelow(1L << 31, shape);
  }

  @Override
  public INDArray nextInt(int limit, int[] shape) {
    return nextInt(limit, ArrayUtil.toLongArray(shape));
  }

  @Override
  public INDArray nextInt(int limit, long[] shape) {
    return integersBelow(width(0, limit), shape);
  }

  private INDArray integersBelow(long limit, long[] shape) {
    try (INDArray reals = Nd4j.createUninitializedDetached(DataType.DOUBLE, shape)) {
      Nd4j.getExecutioner().exec(new UniformDistribution(reals, 0, limit), this);
      return reals.castTo(DataType.INT32);
    }
  }

  @Override
  public void close() {}
}
