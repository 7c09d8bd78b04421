package org.nd4jrust.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.fail;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.differential.Program.Outcome;

class DifferentialTest {
  private static final Map<String, Object> STOCK = new HashMap<>();

  @BeforeAll
  static void runOnStock(@TempDir Path directory) throws Exception {
    assertEquals("org.nd4jrust.RustBackend", Nd4j.getBackend().getClass().getName());
    List<Program> programs = Catalogue.programs();
    List<Object> answers = Stock.run(Catalogue.class, programs.size(), directory);
    for (int i = 0; i < programs.size(); i++) {
      STOCK.put(programs.get(i).name, answers.get(i));
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("org.nd4jrust.differential.Catalogue#programs")
  void agreesWithStock(Program program) {
    Object answer = STOCK.get(program.name);
    Outcome[] theirs = assertInstanceOf(Outcome[].class, answer, () -> "on stock: " + answer);
    Outcome[] ours = program.run();
    for (int run = 0; run < ours.length; run++) {
      assertAgree(program + " on " + ours[run].inputs, ours[run], theirs[run]);
    }
  }

  private static void assertAgree(String run, Outcome ours, Outcome theirs) {
    assertNull(theirs.failure, run + " throws on stock");
    assertNull(ours.failure, run + " throws");
    assertEquals(theirs.inputs, ours.inputs, run + " draws other inputs");
    for (int i = 0; i < ours.snapshots.size(); i++) {
      String part = i == 0 ? "the result" : "the array behind input " + i;
      ours.snapshots
          .get(i)
          .differenceFrom(theirs.snapshots.get(i))
          .ifPresent(difference -> fail(run + ": " + part + " " + difference));
    }
  }
}
