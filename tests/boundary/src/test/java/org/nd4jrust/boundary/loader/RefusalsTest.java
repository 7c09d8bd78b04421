package org.nd4jrust.boundary.loader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.nd4jrust.boundary.loader.Machine.assertMentions;
import static org.nd4jrust.boundary.loader.Machine.filesIn;
import static org.nd4jrust.boundary.loader.Machine.onlyFileIn;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.nd4jrust.RustBackend;
import org.nd4jrust.boundary.loader.ClassLoadersTest.UsesNd4j;
import org.nd4jrust.jni.NativeRuntime;

/** Where the library cannot load, it loads elsewhere or one error says what to do. */
class RefusalsTest {
  private Machine machine;

  @BeforeEach
  void startEmpty(@TempDir Path root) throws IOException {
    machine = new Machine(root);
  }

  /** Gives each JVM empty file systems of its own, because permissions would not bind root. */
  private void mount(String temporaryOptions, String homeOptions) throws Exception {
    assumeTrue(OS.LINUX.isCurrentOs(), "only Linux has mount namespaces");
    String mounts =
        "mount -t tmpfs -o $1,mode=700 none \"$2\" && mount -t tmpfs -o $3,mode=700 none \"$4\"";
    String script = "unshare --mount --map-root-user sh -c '" + mounts;
    machine.wrapper =
        List.of(
            "sh",
            "-c",
            "exec " + script + " && shift 4 && exec \"$@\"' - \"$@\"",
            "-",
            temporaryOptions,
            machine.temporary.toString(),
            homeOptions,
            machine.home.toString());
    // Without a command after it, the wrapper only mounts.
    assumeTrue(new ProcessBuilder(machine.wrapper).start().waitFor() == 0, "mounts are forbidden");
  }

  @Test
  void aReadOnlyHomeIsNotNeeded() throws Exception {
    mount("rw", "ro");
    assertMentions(machine.computes(), machine.temporary + "/nd4j-rust-");
  }

  @Test
  void homeStandsInForATemporaryDirectoryThatForbidsExecution() throws Exception {
    mount("noexec", "rw");
    assertMentions(machine.computes(), machine.home + "/.cache/nd4j-rust-");
  }

  @Test
  void homeStandsInForATemporaryDirectoryThatIsFull() throws Exception {
    mount("size=64k", "rw");
    assertMentions(machine.computes(), machine.home + "/.cache/nd4j-rust-");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no cache")
  void homeStandsInForATemporaryDirectoryThatIsAbsent() throws Exception {
    Files.delete(machine.temporary);
    machine.computes();
    onlyFileIn(machine.home);
  }

  @Test
  void withNeitherTheErrorNamesBothCausesAndAPropertyThatHelps() throws Exception {
    mount("noexec", "ro");
    assertOneError(
        Computes.class,
        machine.temporary + ": java.io.IOException: its file system forbids execution",
        machine.home + "/.cache: Read-only file system",
        "Set -Dnd4jrust.tmpdir");

    Path chosen = machine.directory("chosen");
    assertMentions(machine.computes("-Dnd4jrust.tmpdir=" + chosen), chosen + "/nd4j-rust-");
    assertEquals(List.of(), filesIn(chosen));
  }

  @Test
  void anUnsupportedPlatformIsNamed() throws Exception {
    String output = machine.start(UsesNd4j.class, "-Dos.arch=ppc64le").fails();
    assertOneError(output, "has no library for ", "-ppc64le");
  }

  @Test
  void anInstalledLibraryThatIsAbsentIsNamed() throws Exception {
    String option = "-Dnd4jrust.library=" + machine.root.resolve("absent");
    assertOneError(machine.start(Computes.class, option).fails(), option);
  }

  @Test
  void javaClassesOfAnotherReleaseAreRefused() throws Exception {
    String other = giveAnotherVersionTo(NativeRuntime.class);
    assertOneError(Computes.class, "nd4j-rust-native " + other, "version " + NativeRuntime.VERSION);
  }

  @Test
  void aBackendOfAnotherReleaseIsRefused() throws Exception {
    String other = giveAnotherVersionTo(RustBackend.class);
    assertOneError(UsesNd4j.class, "nd4j-rust " + other, "version " + NativeRuntime.VERSION);
  }

  /** Puts first on the class path the class as another release would have compiled it. */
  private String giveAnotherVersionTo(Class<?> type) throws IOException {
    String other = NativeRuntime.VERSION.replaceAll("\\d", "9");
    String name = type.getName().replace('.', '/') + ".class";
    Path classes = machine.directory("classes");
    Files.createDirectories(classes.resolve(name).getParent());
    try (InputStream original = type.getResourceAsStream("/" + name)) {
      String bytes = new String(original.readAllBytes(), ISO_8859_1);
      Files.writeString(
          classes.resolve(name), bytes.replace(NativeRuntime.VERSION, other), ISO_8859_1);
    }
    machine.classPath = classes + File.pathSeparator + machine.classPath;
    return other;
  }

  private void assertOneError(Class<?> main, String... phrases) throws Exception {
    assertOneError(machine.start(main).fails(), phrases);
  }

  private static void assertOneError(String output, String... phrases) {
    assertMentions(output, "Exception in thread \"main\" java.lang.UnsatisfiedLinkError: ");
    assertEquals(1, output.lines().filter(line -> line.startsWith("Exception")).count(), output);
    assertMentions(output, phrases);
  }
}
