package org.nd4jrust.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A page of the manual. */
final class Page {
  static final Path ROOT = Path.of(System.getProperty("manual.root"));

  final Path file;
  final String text;

  Page(Path file) {
    this.file = file;
    text = read(file);
  }

  static List<Page> all() throws IOException {
    try (Stream<Path> files = Stream.concat(Files.list(ROOT), Files.list(ROOT.resolve("docs")))) {
      return files
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .map(Page::new)
          .collect(Collectors.toList());
    }
  }

  static String read(Path file) {
    try {
      return Files.readString(file).replace("\r\n", "\n");
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  /** The first group of each match. */
  List<String> find(String pattern) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toList());
  }

  List<String> samples(String language) {
    return find("(?ms)^```" + language + "\n(.*?)^```");
  }

  @Override
  public String toString() {
    return file.getFileName().toString().replace(".md", "");
  }
}
