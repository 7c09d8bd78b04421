package org.nd4jrust.contract.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.contract.io.Samples.describe;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.serde.binary.BinarySerde;

class StoredFormsTest {
  /** What a format, or ND4J's own code for it, cannot hold on any backend. */
  private static final String BEYOND_THE_FORMAT =
      "NPY/(BFLOAT16.*|empty)|(STREAM|GZIP|NOOP|BINARY|JSON)/empty|NOOP/strings?"
          + "|FLAT/UINT(32|64).*|JSON/(BFLOAT16.*|UINT.*|special)";

  /** What nd4j-native damages as it writes: views in npy, strings in streams, and so on. */
  private static final String DAMAGED_BY_STOCK =
      "NPY/(.*-f|row|column|transposed|permuted|block)|(STREAM|GZIP|JAVA)/strings?|NOOP/.*"
          + "|FLAT/(UBYTE-f|BFLOAT16.*|UINT16.*)";

  private static Map<String, byte[]> stock;

  @BeforeAll
  static void load() throws IOException {
    stock = Exchange.unzip(StoredFormsTest.class.getResourceAsStream("stock.zip"));
  }

  private static List<String> samplesOf(Format format) {
    return Samples.ALL.keySet().stream()
        .filter(sample -> !(format + "/" + sample).matches(BEYOND_THE_FORMAT))
        .collect(Collectors.toList());
  }

  @ParameterizedTest
  @EnumSource(names = "TEXT", mode = EnumSource.Mode.EXCLUDE)
  void whatIsWrittenReadsBack(Format format) throws IOException {
    for (String sample : samplesOf(format)) {
      INDArray array = Samples.ALL.get(sample).get();
      assertEquals(describe(array), describe(format.read(format.write(array))), sample);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"NPY", "STREAM", "GZIP", "BINARY", "JAVA", "FLAT", "JSON"})
  void whatStockWroteOpensAndIsWhatWeWrite(Format format) throws IOException {
    int compared = 0;
    for (String sample : samplesOf(format)) {
      String name = format + "/" + sample;
      if (stock.containsKey(name) && !name.matches(DAMAGED_BY_STOCK)) {
        INDArray array = Samples.ALL.get(sample).get();
        assertEquals(describe(array), describe(format.read(stock.get(name))), name);
        // An npy header's padding, and a gzip stream's bytes, are up to the writer.
        if (format != Format.NPY && format != Format.GZIP) {
          assertArrayEquals(stock.get(name), format.write(array), name);
        }
        compared++;
      }
    }
    assertTrue(compared > 15, "only " + compared + " fixtures");
  }

  @Test
  void theTextFormIsStocksAndReadsAsTheDefaultType() throws IOException {
    for (String sample : List.of("FLOAT", "DOUBLE-f", "LONG", "scalar", "column", "permuted")) {
      INDArray array = Samples.ALL.get(sample).get();
      assertArrayEquals(stock.get("TEXT/" + sample), Format.TEXT.write(array), sample);
      INDArray copy = Format.TEXT.read(stock.get("TEXT/" + sample));
      assertEquals(describe(array.castTo(DataType.FLOAT)), describe(copy), sample);
    }
  }

  @Test
  void delimitedTextIsRead() throws IOException {
    InputStream text = new ByteArrayInputStream("1,-2.5e0\r\n3,4\r\n".getBytes(UTF_8));
    assertEquals("FLOAT [2, 2] [1.0, -2.5, 3.0, 4.0]", describe(Nd4j.readNumpy(text, ",")));
  }

  @Test
  void stocksOwnNpyTypeForBfloat16IsRead() throws IOException {
    assertEquals(
        describe(Samples.matrix(DataType.BFLOAT16)),
        describe(Format.NPY.read(stock.get("NPY/BFLOAT16"))));
  }

  @Test
  void filesInWhichStockLeftOutTheDataAreRefused() {
    assertRefused(
        RuntimeException.class, () -> Format.STREAM.read(stock.get("STREAM/strings")), "cut short");
    assertRefused(
        RuntimeException.class, () -> Format.NOOP.read(stock.get("NOOP/FLOAT")), "has 0 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GZIP", "NOOP"})
  void aCompressedArrayIsStoredInEveryFormAndRestoresItself(String algorithm) throws IOException {
    INDArray array = Samples.matrix(DataType.INT64);
    for (Format format : List.of(Format.NPY, Format.JAVA, Format.FLAT, Format.BINARY)) {
      INDArray compressed = Nd4j.getCompressor().compress(array, algorithm);
      INDArray copy = Nd4j.getCompressor().decompress(format.read(format.write(compressed)));
      assertEquals(describe(array), describe(copy), format.name());
      assertTrue(compressed.isCompressed(), format.name());
    }
    Nd4j.getCompressor().compressi(array, algorithm);
    assertHolds(array.dup(), 0, 1, 2, 3, 0, 100);
    assertHolds(array, 0, 1, 2, 3, 0, 100);
    assertEquals(DataType.INT64, array.dataType());
  }

  @Test
  void aStatedElementWiseStrideIsRecordedButNotBelieved() {
    DataBuffer info =
        Shape.createShapeInformation(
            new long[] {2, 2}, new long[] {1, 2}, 1, 'c', DataType.FLOAT, false);
    assertEquals(1, Shape.elementWiseStride(info));
    INDArray array =
        Nd4j.createArrayFromShapeBuffer(Nd4j.createBuffer(new float[] {1, 2, 3, 4}), info);
    assertEquals(0, array.elementWiseStride());
    assertHolds(array.dup(), 1, 3, 2, 4);
  }

  @Test
  void aBareBufferIsSerialisable() throws IOException {
    DataBuffer row = Samples.matrix(DataType.INT64).getRow(1).data();
    DataBuffer copy = (DataBuffer) Format.deserialise(Format.serialise(row));
    assertArrayEquals(new long[] {3, 0, 100}, copy.asLong());
    assertEquals(0, copy.offset());
    DataBuffer text = Nd4j.create("a", "bc").data();
    assertEquals(text, Format.deserialise(Format.serialise(text)));
  }

  @Test
  void binarySerdeReadsAtAnOffset() {
    ByteBuffer array = BinarySerde.toByteBuffer(Samples.matrix(DataType.FLOAT16).getColumn(2));
    ByteBuffer message = ByteBuffer.allocateDirect(5 + array.limit()).position(5).put(array);
    assertHolds(BinarySerde.toArray(message, 5), 2, 100);
  }
}
