package org.nd4jrust.contract.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class MalformedFilesTest {
  /** No machine has this many elements, so allocating them first would throw an error. */
  private static final long ABSURD = 1L << 50;

  @TempDir Path directory;

  private static byte[] npy(String dictionary, int dataBytes) {
    return ByteBuffer.allocate(10 + dictionary.length() + dataBytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put("\u0093NUMPY\1\0".getBytes(ISO_8859_1))
        .putShort((short) dictionary.length())
        .put(dictionary.getBytes(ISO_8859_1))
        .array();
  }

  private static byte[] npy(String descr, String shape, int dataBytes) {
    return npy(
        "{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + "}", dataBytes);
  }

  private File file(byte[] bytes) throws IOException {
    return Files.write(directory.resolve("bad"), bytes).toFile();
  }

  static byte[] zip(String name, byte[] member) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      ZipEntry entry = new ZipEntry(name);
      entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
      out.putNextEntry(entry);
      out.write(member);
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "<f4; (3,); it has 8 of 12 bytes",
        "<f4; (" + ABSURD + ",); it has 8 of",
        "<U1; (" + ABSURD + ",); it has 2 of",
        "<f4; (4294967296, 4294967296); too large",
        "<f4; (-1,); not a valid shape",
        "<f4; (1,,2); not a valid shape",
        "<f4; (1.5,); not a valid shape",
        "<f4; 2; no valid 'shape'",
        "<f3; (2,); '<f3'",
        "<U0; (" + ABSURD + ",); '<U0'",
      })
  void aBadHeaderIsExplainedOnEveryRoute(String descr, String shape, String cause)
      throws IOException {
    byte[] bytes = npy(descr, shape, 8);
    assertRefused(IllegalArgumentException.class, () -> Nd4j.createNpyFromByteArray(bytes), cause);
    assertRefused(IllegalArgumentException.class, () -> Nd4j.readNpy(file(bytes)), "bad", cause);
    File archive = file(zip("x.npy", bytes));
    assertRefused(
        IllegalArgumentException.class, () -> Nd4j.createFromNpzFile(archive), "x.npy", cause);
  }

  @Test
  void headersOfOtherWritersAreUnderstood() {
    String dictionary = "{\"shape\":(1L,2L),\"fortran_order\":False,\"descr\":\"b1\"}\n";
    byte[] bytes = npy(dictionary, 2);
    bytes[bytes.length - 1] = 7;
    INDArray array = Nd4j.createNpyFromByteArray(bytes);
    assertHolds(array, 0, 1);
    assertArrayEquals(new byte[] {0, 1}, array.data().asBytes());
  }

  @Test
  void anUnknownVersionOrRankIsNamed() {
    byte[] bytes = npy("<f4", "()", 4);
    bytes[6] = 4;
    assertRefused(
        IllegalArgumentException.class, () -> Nd4j.createNpyFromByteArray(bytes), "version 4.0");
    byte[] deep = npy("<f4", "(" + "1,".repeat(33) + ")", 4);
    assertRefused(
        IllegalArgumentException.class, () -> Nd4j.createNpyFromByteArray(deep), "rank 33");
  }

  @Test
  void aDamagedArchiveIsRefused() throws IOException {
    byte[] whole = zip("x.npy", npy("<f4", "(2,)", 8));
    File cut = file(Arrays.copyOf(whole, whole.length - 30));
    assertRefused(IllegalArgumentException.class, () -> Nd4j.createFromNpzFile(cut), "npz archive");

    byte[] altered = whole.clone();
    int checksum = new String(whole, ISO_8859_1).indexOf("PK\1\2") + 16;
    altered[checksum]++;
    File damaged = file(altered);
    assertRefused(
        IllegalArgumentException.class, () -> Nd4j.createFromNpzFile(damaged), "checksum");

    byte[] unlisted = whole.clone();
    int directorySize = whole.length - ZipFile.ENDHDR + ZipFile.ENDSIZ;
    unlisted[directorySize] = 0;
    File hollow = file(unlisted);
    assertRefused(
        IllegalArgumentException.class, () -> Nd4j.createFromNpzFile(hollow), "npz archive");

    File other = file(zip("notes.txt", new byte[1]));
    assertRefused(IllegalArgumentException.class, () -> Nd4j.createFromNpzFile(other), "*.npy");
  }

  @ParameterizedTest
  @EnumSource(names = {"NPY", "STREAM", "GZIP", "NOOP", "BINARY", "JAVA"})
  void aFileThatIsCutAnywhereIsRefused(Format format) throws IOException {
    byte[] whole = format.write(Samples.matrix(DataType.DOUBLE));
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThrows(Exception.class, () -> format.read(cut), length + " bytes");
    }
  }

  /** Replaces every occurrence of a big-endian long. */
  private static byte[] claiming(byte[] bytes, long actual, long claimed) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    for (int i = 0; i + Long.BYTES <= bytes.length; i++) {
      if (buffer.getLong(i) == actual) {
        buffer.putLong(i, claimed);
      }
    }
    return bytes;
  }

  @ParameterizedTest
  @CsvSource({"STREAM,77", "STREAM,6", "JAVA,77", "NOOP,77"})
  void aClaimedLengthIsNotAllocated(Format format, long actual) throws IOException {
    // A vector's shape information has six elements.
    byte[] bytes = claiming(format.write(Nd4j.create(DataType.FLOAT, 77)), actual, ABSURD);
    Throwable failure = assertThrows(RuntimeException.class, () -> format.read(bytes));
    assertTrue(failure.getMessage().contains(Long.toString(ABSURD)), failure::toString);
  }

  @Test
  void aShapeCannotClaimMoreStringsThanThereAre() {
    DataBuffer strings = Nd4j.create("alpha", "beta").data();
    assertRefused(
        IllegalArgumentException.class, () -> Nd4j.create(strings, new long[] {3}), "3 strings");
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAM", "GZIP", "NOOP", "JAVA"})
  void aLargeArrayThatIsThereIsReadWhole(Format format) throws IOException {
    int[] values = new Random(1).ints(format == Format.NOOP ? 140_001 : 1_100_001).toArray();
    INDArray array = Nd4j.createFromArray(values);
    // ND4J writes compressed data at a microsecond a byte, so that stays in memory.
    INDArray copy =
        format == Format.GZIP || format == Format.NOOP
            ? Nd4j.getCompressor().decompress(Nd4j.getCompressor().compress(array, format.name()))
            : format.read(format.write(array));
    assertEquals(DataType.INT32, copy.dataType());
    assertArrayEquals(values, copy.data().asInt());
  }

  @Test
  void aMemberThatInflatesFarIsReadWhole() throws Exception {
    byte[] bytes = npy(">i2", "(3000000,)", 6_000_000);
    bytes[bytes.length - 6_000_000 + 1] = 1;
    bytes[bytes.length - 1] = 2;
    INDArray array = Nd4j.createFromNpzFile(file(zip("x.npy", bytes))).get("x");
    int[] expected = new int[3_000_000];
    expected[0] = 1;
    expected[expected.length - 1] = 2;
    assertArrayEquals(expected, array.data().asInt());
  }
}
