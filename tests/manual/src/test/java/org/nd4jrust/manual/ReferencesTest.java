package org.nd4jrust.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.nd4jrust.jni.NativeRuntime;

/** What the pages quote or point to exists. */
class ReferencesTest {
  /** That is how they come to be compiled and tested. */
  @Test
  void rustSamplesAreLinesOfTheLibrary() throws IOException {
    Set<String> source;
    try (Stream<Path> files = Files.walk(Page.ROOT.resolve("native"))) {
      source =
          files
              .filter(file -> file.toString().endsWith(".rs"))
              .flatMap(file -> Page.read(file).lines())
              .map(String::strip)
              .collect(Collectors.toSet());
    }
    List<String> quoted = new ArrayList<>();
    for (Page page : Page.all()) {
      page.samples("rust")
          .forEach(sample -> sample.lines().map(String::strip).forEach(quoted::add));
    }
    assertFalse(quoted.isEmpty());
    quoted.removeAll(source);
    assertEquals(List.of(), quoted);
  }

  @Test
  void linksLeadToFilesAndHeadings() throws IOException {
    for (Page page : Page.all()) {
      for (String link : page.find("\\[[^\\]`]*(?:`[^`]*`[^\\]`]*)*\\]\\(([\\w./#-]+)\\)")) {
        String[] parts = link.split("#");
        Path target = parts[0].isEmpty() ? page.file : page.file.resolveSibling(parts[0]);
        assertTrue(Files.exists(target), page + " links to " + link);
        assertTrue(parts.length == 1 || anchors(target).contains(parts[1]), page + ": " + link);
      }
    }
  }

  private static Set<String> anchors(Path file) {
    return new Page(file)
        .find("(?m)^#+ (.*)").stream()
            .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", ""))
            .map(title -> title.replace(' ', '-'))
            .collect(Collectors.toSet());
  }

  @Test
  void coordinatesAndTheChangelogHaveThisVersion() throws IOException {
    List<String> versions = new ArrayList<>();
    for (Page page : Page.all()) {
      versions.addAll(page.find("org\\.nd4jrust:[\\w.-]+:([\\d.]+)"));
      versions.addAll(page.find("nd4j-rust[\\w.-]*</artifactId>\\s*<version>([\\d.]+)"));
    }
    versions.add(new Page(Page.ROOT.resolve("CHANGELOG.md")).find("(?m)^## ([\\d.]+)").get(0));
    assertEquals(Set.of(NativeRuntime.VERSION), Set.copyOf(versions));
  }
}
