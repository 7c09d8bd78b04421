package org.nd4jrust.differential.graphs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.io.File;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4jrust.differential.Stock;

/** A graph that goes on training after it is loaded ends where the one that was saved does. */
class SavedGraphsTest {
  private static final double TOLERANCE = 1e-6;
  private static final Map<Model, double[]> OURS = new EnumMap<>(Model.class);

  @TempDir static File directory;
  private static List<Object> stock;

  @BeforeAll
  static void saveOnBoth() throws Exception {
    for (Model model : Model.values()) {
      OURS.put(model, model.saveAndContinue(model.file(directory, "ours")));
    }
    stock = Stock.run(Model.class, OURS.size(), directory.toPath());
  }

  private static double[][] onStock(Model model) {
    Object answer = stock.get(model.ordinal());
    return assertInstanceOf(double[][].class, answer, answer::toString);
  }

  @ParameterizedTest
  @EnumSource
  void stocksFileTrainsHere(Model model) {
    double[] expected = onStock(model)[0];
    assertArrayEquals(expected, Model.loadAndContinue(model.file(directory, "stock")), TOLERANCE);
  }

  @ParameterizedTest
  @EnumSource
  void ourFileTrainsOnStock(Model model) {
    assertArrayEquals(OURS.get(model), onStock(model)[1], TOLERANCE);
  }
}
