package org.nd4jrust.buffer;

import java.io.ByteArrayInputStream;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.factory.DataBufferFactory;
import org.nd4j.linalg.api.memory.MemoryWorkspace;

/** The factory methods that name a type. Java arrays are always copied, since they can move. */
abstract class TypedBufferFactory implements DataBufferFactory {
  private static DataBuffer from(long offset, RustBuffer whole) {
    return offset == 0 ? whole : whole.view(offset, whole.length() - offset);
  }

  private static RustBuffer fromBigEndian(DataType type, byte[] data) {
    RustBuffer buffer = RustBuffer.allocate(type, data.length / type.width(), false, null);
    buffer.read(new ByteArrayInputStream(data), buffer.allocationMode(), buffer.length(), type);
    return buffer;
  }

  @Override
  public DataBuffer createBFloat16(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.BFLOAT16, length, initialize, workspace);
  }

  @Override
  public DataBuffer createBFloat16(long length, boolean initialize) {
    return create(DataType.BFLOAT16, length, initialize, null);
  }

  @Override
  public DataBuffer createBFloat16(long length) {
    return create(DataType.BFLOAT16, length, true, null);
  }

  @Override
  public DataBuffer createBool(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.BOOL, length, initialize, workspace);
  }

  @Override
  public DataBuffer createBool(long length, boolean initialize) {
    return create(DataType.BOOL, length, initialize, null);
  }

  @Override
  public DataBuffer createBool(long length) {
    return create(DataType.BOOL, length, true, null);
  }

  @Override
  public DataBuffer createByte(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.INT8, length, initialize, workspace);
  }

  @Override
  public DataBuffer createByte(long length, boolean initialize) {
    return create(DataType.INT8, length, initialize, null);
  }

  @Override
  public DataBuffer createByte(long length) {
    return create(DataType.INT8, length, true, null);
  }

  @Override
  public DataBuffer createDouble(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.DOUBLE, length, initialize, workspace);
  }

  @Override
  public DataBuffer createDouble(long length, boolean initialize) {
    return create(DataType.DOUBLE, length, initialize, null);
  }

  @Override
  public DataBuffer createDouble(long offset, int length) {
    return from(offset, RustBuffer.allocate(DataType.DOUBLE, length, true, null));
  }

  @Override
  public DataBuffer createDouble(long length) {
    return create(DataType.DOUBLE, length, true, null);
  }

  @Override
  public DataBuffer createFloat(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.FLOAT, length, initialize, workspace);
  }

  @Override
  public DataBuffer createFloat(long length, boolean initialize) {
    return create(DataType.FLOAT, length, initialize, null);
  }

  @Override
  public DataBuffer createFloat(long offset, int length) {
    return from(offset, RustBuffer.allocate(DataType.FLOAT, length, true, null));
  }

  @Override
  public DataBuffer createFloat(long length) {
    return create(DataType.FLOAT, length, true, null);
  }

  @Override
  public DataBuffer createHalf(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.FLOAT16, length, initialize, workspace);
  }

  @Override
  public DataBuffer createHalf(long length, boolean initialize) {
    return create(DataType.FLOAT16, length, initialize, null);
  }

  @Override
  public DataBuffer createHalf(long offset, int length) {
    return from(offset, RustBuffer.allocate(DataType.FLOAT16, length, true, null));
  }

  @Override
  public DataBuffer createHalf(long length) {
    return create(DataType.FLOAT16, length, true, null);
  }

  @Override
  public DataBuffer createInt(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.INT32, length, initialize, workspace);
  }

  @Override
  public DataBuffer createInt(long length, boolean initialize) {
    return create(DataType.INT32, length, initialize, null);
  }

  @Override
  public DataBuffer createInt(long offset, int length) {
    return from(offset, RustBuffer.allocate(DataType.INT32, length, true, null));
  }

  @Override
  public DataBuffer createInt(long length) {
    return create(DataType.INT32, length, true, null);
  }

  @Override
  public DataBuffer createLong(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.INT64, length, initialize, workspace);
  }

  @Override
  public DataBuffer createLong(long length, boolean initialize) {
    return create(DataType.INT64, length, initialize, null);
  }

  @Override
  public DataBuffer createLong(long length) {
    return create(DataType.INT64, length, true, null);
  }

  @Override
  public DataBuffer createShort(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.INT16, length, initialize, workspace);
  }

  @Override
  public DataBuffer createShort(long length, boolean initialize) {
    return create(DataType.INT16, length, initialize, null);
  }

  @Override
  public DataBuffer createShort(long length) {
    return create(DataType.INT16, length, true, null);
  }

  @Override
  public DataBuffer createUByte(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.UINT8, length, initialize, workspace);
  }

  @Override
  public DataBuffer createUByte(long length, boolean initialize) {
    return create(DataType.UINT8, length, initialize, null);
  }

  @Override
  public DataBuffer createUByte(long length) {
    return create(DataType.UINT8, length, true, null);
  }

  @Override
  public DataBuffer createUInt(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.UINT32, length, initialize, workspace);
  }

  @Override
  public DataBuffer createUInt(long length, boolean initialize) {
    return create(DataType.UINT32, length, initialize, null);
  }

  @Override
  public DataBuffer createUInt(long length) {
    return create(DataType.UINT32, length, true, null);
  }

  @Override
  public DataBuffer createULong(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.UINT64, length, initialize, workspace);
  }

  @Override
  public DataBuffer createULong(long length, boolean initialize) {
    return create(DataType.UINT64, length, initialize, null);
  }

  @Override
  public DataBuffer createULong(long length) {
    return create(DataType.UINT64, length, true, null);
  }

  @Override
  public DataBuffer createUShort(long length, boolean initialize, MemoryWorkspace workspace) {
    return create(DataType.UINT16, length, initialize, workspace);
  }

  @Override
  public DataBuffer createUShort(long length, boolean initialize) {
    return create(DataType.UINT16, length, initialize, null);
  }

  @Override
  public DataBuffer createUShort(long length) {
    return create(DataType.UINT16, length, true, null);
  }

  @Override
  public DataBuffer createDouble(double[] data, boolean copy, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.DOUBLE, data, workspace);
  }

  @Override
  public DataBuffer createDouble(double[] data, boolean copy) {
    return RustBuffer.of(DataType.DOUBLE, data, null);
  }

  @Override
  public DataBuffer createDouble(double[] data, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.DOUBLE, data, workspace);
  }

  @Override
  public DataBuffer createDouble(double[] data) {
    return RustBuffer.of(DataType.DOUBLE, data, null);
  }

  @Override
  public DataBuffer createDouble(float[] data, boolean copy) {
    return RustBuffer.of(DataType.DOUBLE, data, null);
  }

  @Override
  public DataBuffer createDouble(float[] data) {
    return RustBuffer.of(DataType.DOUBLE, data, null);
  }

  @Override
  public DataBuffer createDouble(int[] data, boolean copy) {
    return RustBuffer.of(DataType.DOUBLE, data, null);
  }

  @Override
  public DataBuffer createDouble(int[] data) {
    return RustBuffer.of(DataType.DOUBLE, data, null);
  }

  @Override
  public DataBuffer createDouble(long[] data, boolean copy) {
    return RustBuffer.of(DataType.DOUBLE, data, null);
  }

  @Override
  public DataBuffer createDouble(long offset, byte[] data, int length) {
    return from(offset, fromBigEndian(DataType.DOUBLE, data));
  }

  @Override
  public DataBuffer createDouble(long offset, double[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.DOUBLE, data, null));
  }

  @Override
  public DataBuffer createDouble(long offset, double[] data, MemoryWorkspace workspace) {
    return from(offset, RustBuffer.of(DataType.DOUBLE, data, workspace));
  }

  @Override
  public DataBuffer createDouble(long offset, double[] data) {
    return from(offset, RustBuffer.of(DataType.DOUBLE, data, null));
  }

  @Override
  public DataBuffer createDouble(long offset, float[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.DOUBLE, data, null));
  }

  @Override
  public DataBuffer createDouble(long offset, float[] data) {
    return from(offset, RustBuffer.of(DataType.DOUBLE, data, null));
  }

  @Override
  public DataBuffer createDouble(long offset, int[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.DOUBLE, data, null));
  }

  @Override
  public DataBuffer createDouble(long offset, int[] data) {
    return from(offset, RustBuffer.of(DataType.DOUBLE, data, null));
  }

  @Override
  public DataBuffer createFloat(double[] data, boolean copy) {
    return RustBuffer.of(DataType.FLOAT, data, null);
  }

  @Override
  public DataBuffer createFloat(double[] data) {
    return RustBuffer.of(DataType.FLOAT, data, null);
  }

  @Override
  public DataBuffer createFloat(float[] data, boolean copy, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.FLOAT, data, workspace);
  }

  @Override
  public DataBuffer createFloat(float[] data, boolean copy) {
    return RustBuffer.of(DataType.FLOAT, data, null);
  }

  @Override
  public DataBuffer createFloat(float[] data, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.FLOAT, data, workspace);
  }

  @Override
  public DataBuffer createFloat(float[] data) {
    return RustBuffer.of(DataType.FLOAT, data, null);
  }

  @Override
  public DataBuffer createFloat(int[] data, boolean copy) {
    return RustBuffer.of(DataType.FLOAT, data, null);
  }

  @Override
  public DataBuffer createFloat(int[] data) {
    return RustBuffer.of(DataType.FLOAT, data, null);
  }

  @Override
  public DataBuffer createFloat(long[] data, boolean copy) {
    return RustBuffer.of(DataType.FLOAT, data, null);
  }

  @Override
  public DataBuffer createFloat(long offset, byte[] data, int length) {
    return from(offset, fromBigEndian(DataType.FLOAT, data));
  }

  @Override
  public DataBuffer createFloat(long offset, double[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.FLOAT, data, null));
  }

  @Override
  public DataBuffer createFloat(long offset, double[] data) {
    return from(offset, RustBuffer.of(DataType.FLOAT, data, null));
  }

  @Override
  public DataBuffer createFloat(long offset, float[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.FLOAT, data, null));
  }

  @Override
  public DataBuffer createFloat(long offset, float[] data, MemoryWorkspace workspace) {
    return from(offset, RustBuffer.of(DataType.FLOAT, data, workspace));
  }

  @Override
  public DataBuffer createFloat(long offset, float[] data) {
    return from(offset, RustBuffer.of(DataType.FLOAT, data, null));
  }

  @Override
  public DataBuffer createFloat(long offset, int[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.FLOAT, data, null));
  }

  @Override
  public DataBuffer createFloat(long offset, int[] data) {
    return from(offset, RustBuffer.of(DataType.FLOAT, data, null));
  }

  @Override
  public DataBuffer createHalf(double[] data, boolean copy) {
    return RustBuffer.of(DataType.FLOAT16, data, null);
  }

  @Override
  public DataBuffer createHalf(double[] data) {
    return RustBuffer.of(DataType.FLOAT16, data, null);
  }

  @Override
  public DataBuffer createHalf(float[] data, boolean copy, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.FLOAT16, data, workspace);
  }

  @Override
  public DataBuffer createHalf(float[] data, boolean copy) {
    return RustBuffer.of(DataType.FLOAT16, data, null);
  }

  @Override
  public DataBuffer createHalf(float[] data, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.FLOAT16, data, workspace);
  }

  @Override
  public DataBuffer createHalf(float[] data) {
    return RustBuffer.of(DataType.FLOAT16, data, null);
  }

  @Override
  public DataBuffer createHalf(int[] data, boolean copy) {
    return RustBuffer.of(DataType.FLOAT16, data, null);
  }

  @Override
  public DataBuffer createHalf(int[] data) {
    return RustBuffer.of(DataType.FLOAT16, data, null);
  }

  @Override
  public DataBuffer createHalf(long offset, byte[] data, boolean copy) {
    return from(offset, fromBigEndian(DataType.FLOAT16, data));
  }

  @Override
  public DataBuffer createHalf(long offset, double[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.FLOAT16, data, null));
  }

  @Override
  public DataBuffer createHalf(long offset, double[] data) {
    return from(offset, RustBuffer.of(DataType.FLOAT16, data, null));
  }

  @Override
  public DataBuffer createHalf(long offset, float[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.FLOAT16, data, null));
  }

  @Override
  public DataBuffer createHalf(long offset, float[] data, MemoryWorkspace workspace) {
    return from(offset, RustBuffer.of(DataType.FLOAT16, data, workspace));
  }

  @Override
  public DataBuffer createHalf(long offset, float[] data) {
    return from(offset, RustBuffer.of(DataType.FLOAT16, data, null));
  }

  @Override
  public DataBuffer createHalf(long offset, int[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.FLOAT16, data, null));
  }

  @Override
  public DataBuffer createHalf(long offset, int[] data) {
    return from(offset, RustBuffer.of(DataType.FLOAT16, data, null));
  }

  @Override
  public DataBuffer createInt(double[] data, boolean copy) {
    return RustBuffer.of(DataType.INT32, data, null);
  }

  @Override
  public DataBuffer createInt(double[] data) {
    return RustBuffer.of(DataType.INT32, data, null);
  }

  @Override
  public DataBuffer createInt(float[] data, boolean copy) {
    return RustBuffer.of(DataType.INT32, data, null);
  }

  @Override
  public DataBuffer createInt(float[] data) {
    return RustBuffer.of(DataType.INT32, data, null);
  }

  @Override
  public DataBuffer createInt(int[] data, boolean copy, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.INT32, data, workspace);
  }

  @Override
  public DataBuffer createInt(int[] data, boolean copy) {
    return RustBuffer.of(DataType.INT32, data, null);
  }

  @Override
  public DataBuffer createInt(int[] data, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.INT32, data, workspace);
  }

  @Override
  public DataBuffer createInt(int[] data) {
    return RustBuffer.of(DataType.INT32, data, null);
  }

  @Override
  public DataBuffer createInt(long[] data, boolean copy) {
    return RustBuffer.of(DataType.INT32, data, null);
  }

  @Override
  public DataBuffer createInt(long offset, double[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.INT32, data, null));
  }

  @Override
  public DataBuffer createInt(long offset, double[] data) {
    return from(offset, RustBuffer.of(DataType.INT32, data, null));
  }

  @Override
  public DataBuffer createInt(long offset, float[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.INT32, data, null));
  }

  @Override
  public DataBuffer createInt(long offset, float[] data) {
    return from(offset, RustBuffer.of(DataType.INT32, data, null));
  }

  @Override
  public DataBuffer createInt(long offset, int[] data, boolean copy) {
    return from(offset, RustBuffer.of(DataType.INT32, data, null));
  }

  @Override
  public DataBuffer createInt(long offset, int[] data) {
    return from(offset, RustBuffer.of(DataType.INT32, data, null));
  }

  @Override
  public DataBuffer createLong(int[] data, boolean copy) {
    return RustBuffer.of(DataType.INT64, data, null);
  }

  @Override
  public DataBuffer createLong(long[] data, boolean copy) {
    return RustBuffer.of(DataType.INT64, data, null);
  }

  @Override
  public DataBuffer createLong(long[] data, MemoryWorkspace workspace) {
    return RustBuffer.of(DataType.INT64, data, workspace);
  }

  @Override
  public DataBuffer createLong(long[] data) {
    return RustBuffer.of(DataType.INT64, data, null);
  }
}
