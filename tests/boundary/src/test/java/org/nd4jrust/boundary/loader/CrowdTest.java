package org.nd4jrust.boundary.loader;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.boundary.loader.Machine.filesIn;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many JVMs share one directory. */
class CrowdTest {
  private static final String LIBRARY = System.mapLibraryName("nd4j_rust");

  /** The cached library. Windows has none, but cannot delete the last JVM's copy and claim. */
  private static final int FILES_THAT_STAY = OS.WINDOWS.isCurrentOs() ? 2 : 1;

  private Machine machine;

  @BeforeEach
  void startEmpty(@TempDir Path root) throws IOException {
    machine = new Machine(root);
  }

  private String[] options(boolean cached) {
    return cached ? new String[0] : new String[] {"-Dnd4jrust.tmpdir=" + machine.temporary};
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sixteenJvmsStartAtOnce(boolean cached) throws Exception {
    List<Machine.Jvm> crowd = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      crowd.add(machine.start(Computes.class, options(cached)));
    }
    for (Machine.Jvm jvm : crowd) {
      jvm.succeeds();
    }
    assertEquals(List.of(), filesIn(machine.home), "none had to look elsewhere");
    if (!OS.WINDOWS.isCurrentOs()) {
      assertEquals(cached ? 1 : 0, filesIn(machine.temporary).size());
    }
  }

  /** Each is killed at its worst moment: when it has just made its claim, or begun its copy. */
  @Test
  void aHundredKilledJvmsLeaveABoundedNumberOfFiles() throws Exception {
    Set<String> abandonedCopies = new HashSet<>();
    for (int i = 0; i < 100; i++) {
      String ending = i % 5 == 0 ? ".claim" : LIBRARY;
      Set<String> before = namesEndingIn(ending);
      Process jvm = machine.start(Computes.class, options(i % 2 == 0)).process;
      while (jvm.isAlive() && before.containsAll(namesEndingIn(ending))) {
        Thread.sleep(1);
      }
      jvm.destroyForcibly().waitFor();

      Set<String> copies = namesEndingIn(LIBRARY);
      assertTrue(copies.size() <= 1, copies.toString());
      abandonedCopies.addAll(copies);
    }
    assertTrue(abandonedCopies.size() > 1, "the kills came too late to test anything");

    // Empty claims are spared for a minute.
    for (String claim : namesEndingIn(".claim")) {
      Files.setLastModifiedTime(machine.temporary.resolve(claim), FileTime.fromMillis(0));
    }
    machine.computes();
    assertEquals(FILES_THAT_STAY, filesIn(machine.temporary).size());
  }

  private Set<String> namesEndingIn(String ending) {
    return Stream.of(machine.temporary.toFile().list())
        .filter(name -> name.endsWith(ending))
        .collect(Collectors.toSet());
  }

  @Test
  void aJvmThatStallsWhileUnpackingNeitherBlocksOthersNorLosesItsCopy() throws Exception {
    Path claim = Files.createFile(machine.temporary.resolve("nd4j-rust-1.claim"));
    Path copy = Files.createFile(machine.temporary.resolve("nd4j-rust-1.claim." + LIBRARY));
    try (FileChannel stalled = FileChannel.open(claim, StandardOpenOption.WRITE)) {
      stalled.lock();
      machine.computes();
      assertTrue(Files.exists(copy));
    }
    machine.computes();
    assertTrue(Files.notExists(copy) && Files.notExists(claim));
  }
}
