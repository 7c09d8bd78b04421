package org.nd4jrust.contract.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * A damaged file gives an array that works, or an exception, and takes little memory either way.
 */
class FileFuzzTest {
  private static final int ROUNDS = Integer.getInteger("nd4jrust.fuzzRounds", 1000);
  private static final long MOST_BYTES = 16 << 20;
  private static final String REFUSED = "refused";

  private final Random random = new Random(Long.getLong("nd4jrust.seed", 0));

  @TempDir Path directory;

  /** Checks one damaged file, and says whether it could be read. */
  private interface Trial {
    boolean run(byte[] whole, byte[] damaged) throws Exception;
  }

  private void fuzz(Format.Step<INDArray, byte[]> writer, Trial trial) throws IOException {
    List<byte[]> files = new ArrayList<>();
    for (Supplier<INDArray> sample : Samples.ALL.values()) {
      byte[] file = writer.apply(sample.get());
      if (file != null) {
        files.add(file);
      }
    }
    int read = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] whole = files.get(random.nextInt(files.size()));
      byte[] damaged = Damage.of(whole, random);
      long before = Nd4j.getMemoryManager().allocatedMemory(0);
      try {
        read += trial.run(whole, damaged) ? 1 : 0;
        long taken = Nd4j.getMemoryManager().allocatedMemory(0) - before;
        assertTrue(taken < MOST_BYTES, () -> taken + " bytes were allocated");
      } catch (Exception | Error failure) {
        String file = Base64.getEncoder().encodeToString(damaged);
        throw new AssertionError(failure + " from this file, in Base64: " + file, failure);
      }
    }
    assertTrue(read > 0 && read < ROUNDS, read + " files were read");
  }

  /** Reads the elements in Java and natively, and those must agree. */
  private static String contentsOf(INDArray array) {
    // A stride of zero lets a few bytes stand for any number of elements.
    if (array.length() > 1000) {
      return array.shapeInfoToString();
    }
    String contents = Samples.describe(array);
    assertEquals(contents, Samples.describe(array.dup('c')));
    return contents;
  }

  private static String outcomeOf(Callable<INDArray> reading) throws Exception {
    INDArray array;
    try {
      array = reading.call();
    } catch (IllegalArgumentException refusal) {
      assertTrue(refusal.getMessage().startsWith("cannot read"), refusal::toString);
      return REFUSED;
    }
    return contentsOf(array);
  }

  private File file(byte[] bytes) throws IOException {
    return Files.write(directory.resolve("damaged"), bytes).toFile();
  }

  private static byte[] archive(byte[] member) throws IOException {
    return MalformedFilesTest.zip("x.npy", member);
  }

  private INDArray onlyMember(byte[] archive) throws Exception {
    Map<String, INDArray> members = Nd4j.createFromNpzFile(file(archive));
    assertEquals(1, members.size());
    return members.values().iterator().next();
  }

  @Test
  void anNpyFileFaresAlikeInMemoryOnDiskAndInAnArchive() throws IOException {
    fuzz(
        Format.NPY::write,
        (whole, damaged) -> {
          String outcome = outcomeOf(() -> Nd4j.createFromNpyFile(file(damaged)));
          assertEquals(outcome, outcomeOf(() -> onlyMember(archive(damaged))));
          assertEquals(outcome, outcomeOf(() -> Nd4j.createNpyFromByteArray(damaged)));
          return !outcome.equals(REFUSED);
        });
  }

  @Test
  void anArchiveGivesWhatWasWrittenOrNothing() throws IOException {
    fuzz(
        array -> archive(Format.NPY.write(array)),
        (whole, damaged) -> {
          String outcome = outcomeOf(() -> onlyMember(damaged));
          if (!outcome.equals(REFUSED)) {
            assertEquals(contentsOf(onlyMember(whole)), outcome);
          }
          return !outcome.equals(REFUSED);
        });
  }

  /** Saved graphs hold strings in this form. */
  @Test
  void storedStringsWorkOrAreRefused() throws IOException {
    fuzz(
        array -> array.isS() && array.length() == 4 ? array.data().asBytes() : null,
        (whole, damaged) -> {
          DataBuffer strings;
          try {
            strings = Nd4j.getDataBufferFactory().createUtf8Buffer(damaged, 4);
          } catch (IllegalArgumentException refusal) {
            assertTrue(refusal.getMessage().contains("offsets"), refusal::toString);
            return false;
          }
          contentsOf(Nd4j.create(strings, new long[] {4}));
          return true;
        });
  }

  /** ND4J and the JDK read the outer layers of these, and throw whatever they like. */
  @ParameterizedTest
  @EnumSource(names = {"STREAM", "GZIP", "NOOP", "JAVA"})
  void aStoredArrayWorksOrIsRefused(Format format) throws IOException {
    boolean compressed = format == Format.GZIP || format == Format.NOOP;
    fuzz(
        array -> compressed && (array.isS() || array.isEmpty()) ? null : format.write(array),
        (whole, damaged) -> {
          INDArray array;
          try {
            array = format.read(damaged);
          } catch (IOException | RuntimeException | OutOfMemoryError refusal) {
            assertIsNoAccident(refusal);
            return false;
          }
          contentsOf(array);
          return true;
        });
  }

  /** What our own code throws must be a refusal that it meant. */
  private static void assertIsNoAccident(Throwable refusal) {
    for (Throwable cause = refusal; cause != null; cause = cause.getCause()) {
      StackTraceElement[] frames = cause.getStackTrace();
      String thrower = frames.length == 0 ? "" : frames[0].getClassName();
      boolean meant =
          cause instanceof IllegalArgumentException
              || cause instanceof UnsupportedOperationException
              || cause instanceof IOException
              || cause instanceof UncheckedIOException;
      if (!meant && thrower.matches("org\\.nd4jrust\\.(?!contract).*")) {
        throw new AssertionError(cause + " at " + frames[0], cause);
      }
    }
  }
}
