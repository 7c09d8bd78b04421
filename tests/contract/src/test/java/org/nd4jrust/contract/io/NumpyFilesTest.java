package org.nd4jrust.contract.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.nd4jrust.contract.io.Samples.describe;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;
import static org.nd4jrust.contract.support.Checks.assertShape;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.contract.support.Sample;
import org.nd4jrust.contract.support.Types;

class NumpyFilesTest {
  private static final String NAIVE = "na\u00efve";
  private static final String CLEF = "\ud834\udd1e";

  private static Map<String, byte[]> numpy;

  @TempDir Path directory;

  @BeforeAll
  static void load() throws IOException {
    numpy = Exchange.unzip(NumpyFilesTest.class.getResourceAsStream("numpy.zip"));
  }

  private File file(byte[] bytes) throws IOException {
    return Files.write(directory.resolve("array"), bytes).toFile();
  }

  private static INDArray read(String name) {
    return Nd4j.createNpyFromByteArray(numpy.get(name));
  }

  @ParameterizedTest
  @CsvSource({
    "b1,BOOL",
    "i1,BYTE",
    "i2,SHORT",
    "i4,INT",
    "i8,LONG",
    "u1,UBYTE",
    "u2,UINT16",
    "u4,UINT32",
    "u8,UINT64",
    "f2,HALF",
    "f4,FLOAT",
    "f8,DOUBLE"
  })
  void everyTypeIsReadInEveryLayoutAndWrittenAsNumPyWritesIt(String code, DataType type)
      throws Exception {
    String expected = describe(Samples.matrix(type));
    for (String layout : List.of("little-C", "little-F", "big-C", "big-F")) {
      assertEquals(expected, describe(read(code + "-" + layout)), layout);
    }
    for (String archive : List.of("stored.npz", "deflated.npz")) {
      assertEquals(expected, describe(Nd4j.createFromNpzFile(file(numpy.get(archive))).get(code)));
    }
    assertArrayEquals(numpy.get(code + "-little-C"), Nd4j.toNpyByteArray(Samples.matrix(type)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"f4-big-F", "version2", "version3"})
  void everyRouteReadsTheSame(String name) throws IOException {
    byte[] bytes = numpy.get(name);
    BytePointer padded = new BytePointer(bytes.length + 3L).position(3).put(bytes);
    for (INDArray array :
        List.of(
            Nd4j.createFromNpyFile(file(bytes)),
            Nd4j.readNpy(file(bytes).getPath()),
            Nd4j.createNpyFromInputStream(new ByteArrayInputStream(bytes)),
            Nd4j.createFromNpyPointer(padded),
            Nd4j.createFromNpyPointer(new Pointer(padded).limit(0)),
            Nd4j.factory().createFromNpyHeaderPointer(padded))) {
      assertEquals(describe(Samples.matrix(DataType.FLOAT)), describe(array));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stored.npz", "deflated.npz"})
  void anArchiveKeepsItsNamesAndOrder(String name) throws Exception {
    Map<String, INDArray> arrays = Nd4j.createFromNpzFile(file(numpy.get(name)));
    assertEquals(List.of("b1", "i1", "i2"), List.copyOf(arrays.keySet()).subList(0, 3));
    assertEquals("FLOAT [] [2.5]", describe(arrays.get("scalar")));
    assertEquals("FLOAT [0, 3] []", describe(arrays.get("no-rows")));
    INDArray cube = arrays.get("gr\u00f6\u00dfe");
    assertShape(cube, 2, 3, 4);
    assertHolds(cube, IntStream.range(0, 24).asDoubleStream().toArray());
    assertArrayEquals(
        new long[] {-1, Long.MIN_VALUE, (1L << 53) + 1}, arrays.get("limits").data().asLong());
  }

  @Test
  void stringsBecomeUtf8Arrays() {
    assertEquals("UTF8 [2, 2] [" + NAIVE + ", , " + CLEF + ", d e]", describe(read("text")));
    assertEquals(Nd4j.create(NAIVE, CLEF), read("text-big"));
    assertEquals(Nd4j.create("ab", "c"), read("bytes"));
    assertEquals(read("text"), Nd4j.createNpyFromByteArray(Nd4j.toNpyByteArray(read("text"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"scalar", "no-rows", "limits"})
  void otherShapesAreWrittenAsNumPyWritesThem(String name) throws IOException {
    File file = directory.resolve("out.npy").toFile();
    Nd4j.writeAsNumpy(read(name), file);
    assertArrayEquals(numpy.get(name), Files.readAllBytes(file.toPath()));
  }

  @ParameterizedTest
  @MethodSource(Types.ALL)
  void anyViewIsWrittenWithItsOwnValues(DataType type) {
    Random random = new Random(type.ordinal());
    for (int trial = 0; trial < 30; trial++) {
      long[] shape = random.longs(1 + random.nextInt(4), 1, 5).toArray();
      Sample sample = Sample.random(random, type, shape);
      INDArray copy = Nd4j.createNpyFromByteArray(Nd4j.toNpyByteArray(sample.array));
      assertEquals(type == DataType.BFLOAT16 ? DataType.FLOAT : type, copy.dataType());
      assertShape(copy, shape);
      assertHolds(copy, sample.values);
    }
  }

  @Test
  void arraysThatAreReadOutliveTheCurrentWorkspace() {
    try (MemoryWorkspace scope = Nd4j.getWorkspaceManager().getAndActivateWorkspace("npy")) {
      assertFalse(read("scalar").isAttached(), scope.getId());
    } finally {
      Nd4j.getWorkspaceManager().destroyAllWorkspacesForCurrentThread();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "complex,complex numbers",
    "dates,dates",
    "objects,Python objects",
    "extended,extended precision",
    "structured,structured",
    "stored.npz,createFromNpzFile"
  })
  void whatNd4jCannotHoldIsRefusedByName(String name, String cause) throws IOException {
    File file = file(numpy.get(name));
    assertRefused(IllegalArgumentException.class, () -> Nd4j.readNpy(file), file.getPath(), cause);
  }
}
