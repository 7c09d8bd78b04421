package org.nd4jrust.boundary.loader;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.nd4jrust.boundary.loader.Machine.assertMentions;
import static org.nd4jrust.boundary.loader.Machine.filesIn;
import static org.nd4jrust.boundary.loader.Machine.onlyFileIn;
import static org.nd4jrust.boundary.loader.Machine.permit;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each test starts from a cache that one JVM has filled. Only Linux tells which file is loaded. */
@EnabledOnOs(OS.LINUX)
class CacheTest {
  private static final int ANOTHER_USER = 54321;

  private Machine machine;
  private Path cached;

  /** How a JVM that has loaded that very file reports it. */
  private String mapping;

  @BeforeEach
  void fillTheCache(@TempDir Path root) throws Exception {
    machine = new Machine(root);
    machine.computes();
    cached = onlyFileIn(machine.temporary);
    mapping = "mapped " + Files.getAttribute(cached, "unix:ino") + " ";
    // The link keeps a replacement from being given the same inode.
    Files.createLink(machine.root.resolve("original"), cached);
  }

  @Test
  void theNextStartLoadsTheSameFile() throws Exception {
    assertMentions(machine.computes(), mapping + cached);
    assertEquals(List.of(cached), filesIn(machine.temporary));
    assertEquals(List.of(), List.of(machine.home.toFile().list()));
  }

  enum Damage {
    EMPTIED,
    TRUNCATED,
    ONE_BYTE_CHANGED
  }

  @ParameterizedTest
  @EnumSource
  void aDamagedLibraryIsReplaced(Damage damage) throws Exception {
    byte[] sound = Files.readAllBytes(cached);
    int middle = sound.length / 2;
    try (FileChannel file = FileChannel.open(cached, WRITE)) {
      if (damage == Damage.ONE_BYTE_CHANGED) {
        file.write(ByteBuffer.wrap(new byte[] {(byte) ~sound[middle]}), middle);
      } else {
        file.truncate(damage == Damage.EMPTIED ? 0 : middle);
      }
    }
    assertLoadsAnotherFile();
    assertArrayEquals(sound, Files.readAllBytes(cached));
  }

  /** The bytes stay sound, as a forged checksum would make them seem. */
  enum Exposure {
    FILE_WRITABLE_BY_GROUP,
    FILE_WRITABLE_BY_ALL,
    FILE_OF_ANOTHER_USER,
    FILE_IS_A_LINK,
    CACHE_WRITABLE_BY_ALL,
    CACHE_OF_ANOTHER_USER,
    CACHE_IS_A_LINK,
    PARENT_WRITABLE_BY_ALL,
    PARENT_OF_ANOTHER_USER
  }

  @ParameterizedTest
  @EnumSource
  void aLibraryThatAnotherUserCouldHaveWrittenIsNeverLoaded(Exposure exposure) throws Exception {
    String name = exposure.name();
    Path path =
        name.startsWith("FILE")
            ? cached
            : name.startsWith("CACHE") ? cached.getParent() : machine.temporary;
    if (name.endsWith("LINK")) {
      Files.createSymbolicLink(path, Files.move(path, machine.root.resolve("elsewhere")));
    } else if (name.endsWith("USER")) {
      assumeTrue(Files.getAttribute(path, "unix:uid").equals(0), "only root gives files away");
      Files.setAttribute(path, "unix:uid", ANOTHER_USER);
    } else {
      permit(path, name.endsWith("GROUP") ? "rwxrwx---" : "rwx---rwx");
    }
    assertLoadsAnotherFile();
  }

  private void assertLoadsAnotherFile() throws IOException, InterruptedException {
    String output = machine.computes();
    assertMentions(output, "mapped ");
    assertFalse(output.contains(mapping), output);
  }

  @Test
  void onlyTheNewestBuildsAreKept() throws Exception {
    Files.delete(cached);
    for (int day = 1; day <= 9; day++) {
      Files.setLastModifiedTime(Files.createFile(build(day)), FileTime.fromMillis(day * 86400000L));
    }
    machine.computes();
    assertEquals(
        Set.of(cached, build(9), build(8), build(7)), Set.copyOf(filesIn(machine.temporary)));
  }

  private Path build(int number) {
    return cached.resolveSibling("libnd4j_rust-" + number + ".so");
  }

  @Test
  void anInstalledLibraryIsLoadedWhereItLies() throws Exception {
    Path installed = Files.move(cached, machine.root.resolve("libnd4j_rust.so"));
    assertMentions(machine.computes("-Dnd4jrust.library=" + installed), mapping + installed);
    assertTrue(filesIn(machine.temporary).isEmpty());
  }
}
