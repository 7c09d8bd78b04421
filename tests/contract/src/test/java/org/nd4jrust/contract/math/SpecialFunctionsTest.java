package org.nd4jrust.contract.math;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4jrust.contract.support.NamedOps.named;

import java.util.Arrays;
import org.apache.commons.math3.special.Beta;
import org.apache.commons.math3.special.Gamma;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.factory.Nd4j;

/** Against Commons Math and closed forms. */
class SpecialFunctionsTest {
  private static final double[] POINTS = {1e-9, 0.01, 0.5, 1, 2.5, 15.9, 16, 77.7, 1e3};

  private static double at(String name, double... arguments) {
    Object[] inputs = Arrays.stream(arguments).mapToObj(x -> Nd4j.scalar(DOUBLE, x)).toArray();
    return named(name, inputs).getDouble(0);
  }

  private static void assertClose(double expected, double found, double relative) {
    assertEquals(expected, found, relative * Math.abs(expected));
  }

  @Test
  void digammaHasItsKnownValuesAndRecurrence() {
    assertClose(-Gamma.GAMMA, at("digamma", 1), 1e-14);
    assertClose(2 - Gamma.GAMMA - 2 * Math.log(2), at("digamma", -0.5), 1e-13);
    for (double x : new double[] {-7.3, -0.9, 1e-9, 0.3, 15.5, 40}) {
      assertClose(1 / x, at("digamma", x + 1) - at("digamma", x), 1e-12);
    }
  }

  @Test
  void zetaAndPolygammaHaveTheirKnownValuesAndRecurrence() {
    assertClose(Math.pow(Math.PI, 2) / 6, at("zeta", 2, 1), 1e-14);
    assertClose(Math.pow(Math.PI, 4), at("polygamma", 3, 0.5), 1e-14);
    assertClose(-2 * 1.2020569031595942, at("polygamma", 2, 1), 1e-14);
    for (double s : new double[] {1.01, 3.5, 12, 30}) {
      for (double q : POINTS) {
        assertClose(Math.pow(q, -s) + at("zeta", s, q + 1), at("zeta", s, q), 1e-13);
      }
    }
    double step = Math.exp(Gamma.logGamma(202) - 202 * Math.log(90));
    assertClose(step, at("polygamma", 201, 90) - at("polygamma", 201, 91), 1e-11);
  }

  @Test
  void incompleteFunctionsAgreeWithCommonsMath() {
    for (double a : POINTS) {
      for (double b : POINTS) {
        assertEquals(Gamma.regularizedGammaP(a, b), at("igamma", a, b), 1e-11);
        assertEquals(Gamma.regularizedGammaQ(a, b), at("igammac", a, b), 1e-11);
        for (double x : new double[] {0, 0.01, 0.49, 0.9}) {
          assertEquals(Beta.regularizedBeta(x, a, b), at("betainc", a, b, x), 1e-11);
        }
        assertEquals(1, at("betainc", a, b, 1));
      }
    }
    assertClose(Math.exp(-500), at("igammac", 1, 500), 1e-12);
  }

  @ParameterizedTest
  @ValueSource(doubles = {9.9e4, 1.1e5, 1e6})
  void incompleteGammaTakesLargeShapes(double a) {
    for (double deviations : new double[] {-4, -1, -0.01, 0, 0.02, 0.5, 3}) {
      double x = a + deviations * Math.sqrt(a);
      assertEquals(Gamma.regularizedGammaP(a, x), at("igamma", a, x), 5e-9);
    }
    assertEquals(0, at("igamma", a, 0));
    assertEquals(0.5, at("igammac", 1e300, 1e300));
  }

  /** As a vanishes, Q(a, x) / a tends to the exponential integral of x. */
  @ParameterizedTest
  @ValueSource(doubles = {1e-14, 3e-16, 1e-20, 1e-300})
  void tinyParametersGiveProbabilities(double a) {
    assertClose(a * 0.5597735947761608, at("igammac", a, 0.5), 1e-12);
    assertClose(a * 0.21938393439552029, at("igammac", a, 1), 1e-12);
    assertEquals(1 - a * 0.5597735947761608, at("igamma", a, 0.5), 3e-16);
    assertEquals(1, at("igammac", a, 0));
    double share = at("betainc", 2, a, 0.9);
    assertTrue(share >= 0 && share < 1e-12, "betainc is " + share);
  }

  /** Far out, the sum is its integral. */
  @Test
  void zetaAndPolygammaOutliveTheirFirstTerm() {
    assertClose(1e-200, at("zeta", 2, 1e200), 1e-14);
    assertClose(0.5e-240, at("zeta", 3, 1e120), 1e-14);
    assertClose(1e-200, at("polygamma", 1, 1e200), 1e-12);
    assertClose(-1e-240, at("polygamma", 2, 1e120), 1e-12);
  }

  @Test
  void outsideTheDomainIsNan() {
    assertEquals(Double.NaN, at("digamma", -2));
    assertEquals(Double.NaN, at("polygamma", 1.5, 1));
    assertEquals(Double.NaN, at("zeta", 0.5, 1));
    assertEquals(Double.NaN, at("igamma", -1, 1));
    assertEquals(Double.NaN, at("betainc", 1, 1, 1.5));
  }
}
