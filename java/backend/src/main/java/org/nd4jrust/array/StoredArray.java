package org.nd4jrust.array;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.Serializable;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.Set;
import org.nd4j.autodiff.samediff.serde.FlatBuffersMapper;
import org.nd4j.graph.FlatArray;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.BaseNDArrayProxy;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.buffer.Wire;

/** Java serialisation and FlatBuffers, in forms that ND4J's own readers get right. */
@SuppressWarnings("overrides") // BaseNDArray drops the varargs of some methods of INDArray.
abstract class StoredArray extends MendedArray {
  private static final long serialVersionUID = 1;

  /** For these, {@code createFromFlatArray} heeds neither the strides nor the byte order. */
  private static final Set<DataType> READ_AS_THEY_LIE =
      EnumSet.of(DataType.UINT8, DataType.UINT16, DataType.BFLOAT16, DataType.UTF8);

  StoredArray(DataBuffer buffer, Layout layout) {
    super(buffer, layout);
  }

  /** An array without gaps in this order and with a buffer of its own, which may be this one. */
  private StoredArray packed(char order) {
    StoredArray plain = (StoredArray) (compressed ? Nd4j.getCompressor().decompress(this) : this);
    Layout layout = plain.layout();
    boolean packed = layout.order == order && layout.elementWiseStride == 1 && !plain.isView();
    return packed || layout.length == 0 ? plain : (StoredArray) plain.dup(order);
  }

  @Override
  public int toFlatArray(FlatBufferBuilder builder) {
    if (isEmpty()) {
      return super.toFlatArray(builder);
    }
    boolean verbatim = READ_AS_THEY_LIE.contains(layout().type);
    StoredArray packed = packed(verbatim ? Nd4j.order() : ordering());
    ByteOrder order =
        verbatim && packed.data.getElementSize() > 1
            ? ByteOrder.nativeOrder()
            : ByteOrder.BIG_ENDIAN;
    int shape = FlatArray.createShapeVector(builder, packed.shapeInfoJava());
    int buffer =
        builder.createByteVector(Wire.bytes(packed.span("toFlatArray", "the array"), order));
    return FlatArray.createFlatArray(
        builder,
        shape,
        buffer,
        FlatBuffersMapper.getDataTypeAsByte(packed.dataType()),
        order == ByteOrder.BIG_ENDIAN ? org.nd4j.graph.ByteOrder.BE : org.nd4j.graph.ByteOrder.LE);
  }

  /** ND4J's proxy reads on any backend. It stores no strides, and needs a buffer. */
  final Object writeReplace() {
    return data == null ? new Empty(dataType()) : new BaseNDArrayProxy(packed(ordering()));
  }

  /** Stands for {@code Nd4j.empty}, which other backends cannot serialise. */
  private static final class Empty implements Serializable {
    private static final long serialVersionUID = 1;

    private final DataType type;

    Empty(DataType type) {
      this.type = type;
    }

    private Object readResolve() {
      return Nd4j.empty(type);
    }
  }
}
