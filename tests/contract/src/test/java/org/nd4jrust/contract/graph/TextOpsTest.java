package org.nd4jrust.contract.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.contract.support.Checks.assertHolds;
import static org.nd4jrust.contract.support.Checks.assertRefused;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.util.PrintVariable;
import org.nd4j.linalg.factory.Nd4j;

/** The ops that read strings, print, or only check. */
class TextOpsTest {
  private static INDArray[] run(String name, INDArray... inputs) {
    return Nd4j.exec(new DynamicCustomOp(name, inputs, null));
  }

  @Test
  void splittingKeepsEmptyPiecesAndTakesTheDelimiterLiterally() {
    INDArray[] results = run("compat_string_split", Nd4j.create("a.b", ".é"), Nd4j.scalar("."));
    assertHolds(results[0], 0, 0, 0, 1, 1, 0, 1, 1);
    assertEquals(Nd4j.create("a", "b", "", "é"), results[1]);
    assertRefused(
        IllegalArgumentException.class,
        () -> run("compat_string_split", Nd4j.ones(2), Nd4j.scalar(".")),
        "compat_string_split",
        "input 0");
    assertRefused(
        IllegalArgumentException.class,
        () -> run("compat_string_split", Nd4j.create("ab"), Nd4j.scalar("")),
        "the delimiter is empty");
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.NEGATIVE_INFINITY})
  void checkNumericsQuotesItsMessage(double value) {
    INDArray message = Nd4j.scalar("the logits");
    assertHolds(run("check_numerics", Nd4j.createFromArray(1.0, 2), message)[0], 1, 2);
    assertRefused(
        IllegalArgumentException.class,
        () -> run("check_numerics", Nd4j.createFromArray(1, value), message),
        "check_numerics",
        "the logits");
  }

  @Test
  void aFalseAssertionThrows() {
    assertRefused(
        IllegalArgumentException.class, () -> run("Assert", Nd4j.scalar(false)), "Assert");
  }

  @Test
  void printVariableWritesOnceToStandardOutput() {
    PrintStream usual = System.out;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    System.setOut(new PrintStream(bytes, true, UTF_8));
    try {
      Nd4j.exec(new PrintVariable(Nd4j.createFromArray(17, 23), "ages"));
    } finally {
      System.setOut(usual);
    }
    String text = bytes.toString(UTF_8);
    assertTrue(text.matches("ages: .*17.*23.*\\R"), text);
  }

  @Test
  void noopLeavesItsOutputsAlone() {
    INDArray output = Nd4j.createFromArray(4.0, 5);
    Nd4j.exec(new DynamicCustomOp("noop", new INDArray[] {Nd4j.ones(3)}, new INDArray[] {output}));
    assertHolds(output, 4, 5);
  }

  @Test
  void controlFlowOutsideAGraphSaysSo() {
    assertRefused(
        UnsupportedOperationException.class,
        () -> run("size_list", Nd4j.ones(2)),
        "size_list",
        "outside a SameDiff graph");
  }
}
