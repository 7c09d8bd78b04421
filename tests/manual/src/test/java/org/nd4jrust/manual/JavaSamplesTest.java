package org.nd4jrust.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles and runs each page's Java samples, as the statements of one method.
 *
 * <p>A page may have a frame among the resources, with a {@code <sample>} line for each sample. It
 * declares what they take for granted, and checks what they claim.
 */
class JavaSamplesTest {
  private static final String SLOT = "<sample>";
  private static final String OLD_RELEASE = "nd4j-0.9";

  /** What a reader's editor would import. */
  private static final String IMPORTS =
      "import static org.junit.jupiter.api.Assertions.*; import java.util.*; import org.nd4jrust.*;"
          + " import org.nd4j.linalg.api.buffer.*; import org.nd4j.linalg.api.ndarray.INDArray;"
          + " import org.nd4j.linalg.factory.Nd4j;";

  static Stream<Page> pages() throws IOException {
    return Page.all().stream().filter(page -> !page.samples("java").isEmpty());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void samplesCompileAndRun(Page page, @TempDir Path classes) throws Exception {
    String release = page.toString().equals(OLD_RELEASE) ? "old" : "current";
    String path = System.getProperty("manual.path." + release);
    String statements = framed(page);
    String inPackage = String.join("", lines(statements, "package ", true));
    String source =
        String.join(
            "\n",
            inPackage + IMPORTS + String.join("", lines(statements, "import ", true)),
            "public class Samples implements java.util.concurrent.Callable<Void> {",
            "public Void call() throws Exception {",
            String.join("\n", lines(statements, "(package|import) ", false)),
            "return null; }}");
    compile(Files.writeString(classes.resolve("Samples.java"), source), path);

    assumeTrue(
        release.equals("current") || !System.getProperty("os.arch").equals("aarch64"),
        "ND4J 0.9.1 has no arm64 build");
    assumeTrue(
        !page.toString().equals("spark") || Runtime.version().feature() <= 17,
        "Spark 3.1 needs Java 17 or earlier");
    run(inPackage.replaceAll("package (.*);", "$1.") + "Samples", classes, path);
  }

  private static String framed(Page page) throws IOException {
    List<String> samples = page.samples("java");
    try (InputStream frame = JavaSamplesTest.class.getResourceAsStream(page + ".txt")) {
      if (frame == null) {
        return "{\n" + String.join("}\n{\n", samples) + "}";
      }
      String[] parts = new String(frame.readAllBytes(), UTF_8).split(SLOT, -1);
      assertEquals(samples.size(), parts.length - 1, "slots in the frame of " + page);
      StringBuilder statements = new StringBuilder(parts[0]);
      for (int i = 0; i < samples.size(); i++) {
        statements.append(samples.get(i)).append(parts[i + 1]);
      }
      return statements.toString();
    }
  }

  private static List<String> lines(String text, String start, boolean wanted) {
    return text.lines()
        .filter(line -> line.matches(start + ".*") == wanted)
        .collect(Collectors.toList());
  }

  private static void compile(Path source, String path) {
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    String[] arguments = {
      "-proc:none", "-encoding", "UTF-8", "-cp", path, "-d", source.getParent() + "", source + ""
    };
    int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments);
    assertEquals(0, status, errors.toString(UTF_8));
  }

  /** Each page has a class loader of its own, so that none sees what another has set. */
  private static void run(String name, Path classes, String path) throws Exception {
    List<URL> entries = new ArrayList<>(List.of(classes.toUri().toURL()));
    for (String entry : path.split(File.pathSeparator)) {
      entries.add(Path.of(entry).toUri().toURL());
    }
    // It stays open, because ND4J's threads outlive the samples.
    ClassLoader loader =
        new URLClassLoader(entries.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      ((Callable<?>) loader.loadClass(name).getConstructor().newInstance()).call();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
