package org.nd4jrust.differential.named;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4jrust.differential.SecondJvm;
import org.nd4jrust.differential.Stock;

class CatalogueTest {
  @TestFactory
  Stream<DynamicTest> shapeFunctionsDescribeTheResults() {
    return tests(subject -> true, Consistency::checkShapes);
  }

  @TestFactory
  Stream<DynamicTest> viewsGiveTheDenseResults() {
    return tests(subject -> true, Consistency::checkViews);
  }

  @TestFactory
  Stream<DynamicTest> narrowTypesAgreeWithDouble() {
    return tests(subject -> subject.types.contains(DataType.DOUBLE), Consistency::checkTypes);
  }

  @TestFactory
  Stream<DynamicTest> gradientsAgreeWithFiniteDifferences() {
    return tests(subject -> !subject.backwards.isEmpty(), Gradients::check);
  }

  @TestFactory
  Stream<DynamicTest> valuesAgreeWithReferences() {
    return tests(subject -> subject.reference != null, Values::checkAgainstReference);
  }

  @TestFactory
  Stream<DynamicTest> valuesAgreeWithStock(@TempDir Path directory) throws Exception {
    List<Case> cases = Values.onStock();
    List<Object> answers = Stock.run(Values.class, cases.size(), directory);
    return IntStream.range(0, cases.size())
        .mapToObj(
            i -> test(cases.get(i), subject -> Values.checkAgainstStock(subject, answers.get(i))));
  }

  @TestFactory
  Stream<DynamicTest> hostileCallsGiveResultsOrRefusals(@TempDir Path directory) throws Exception {
    String classPath = System.getProperty("java.class.path");
    List<String> ops = Hostile.ops();
    List<Object> faults = SecondJvm.run(Hostile.class, classPath, ops.size(), directory);
    return IntStream.range(0, ops.size())
        .mapToObj(
            i ->
                test(
                    ops.get(i),
                    op -> {
                      if (faults.get(i) != null) {
                        throw new AssertionError(faults.get(i));
                      }
                    }));
  }

  private static Stream<DynamicTest> tests(Predicate<Case> applies, Consumer<Case> check) {
    return Catalogue.chosen().stream().filter(applies).map(subject -> test(subject, check));
  }

  /** A failure names the case and the seed. The stack would only show the checker. */
  private static <T> DynamicTest test(T subject, Consumer<T> check) {
    return DynamicTest.dynamicTest(
        subject.toString(),
        () -> {
          try {
            check.accept(subject);
          } catch (AssertionError e) {
            Error named =
                new AssertionError(subject + ", seed " + Catalogue.SEED + ": " + e.getMessage());
            named.setStackTrace(new StackTraceElement[0]);
            throw named;
          }
        });
  }
}
