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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.factory.Nd4j;

/** Against Commons Math, closed forms, and densities that mpmath integrated to 70 digits. */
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

  @ParameterizedTest
  @CsvSource({
    "9.9e5, 9.89e5, 0.15743846472967556",
    "9.9e5, 9.91e5, 0.84255990582016807",
    "1.1e6, 1.099e6, 0.17018515489821634",
    "1.1e6, 1100000.1, 0.50016482982984767",
    "1e12, 1.000002e12, 0.97724981406088128",
    "1e20, 0.9999999999e20, 0.15865508048690387",
  })
  void incompleteGammaKeepsItsDigitsAtLargeShapes(double a, double x, double lower) {
    assertEquals(lower, at("igamma", a, x), 1e-11);
    assertEquals(1 - lower, at("igammac", a, x), 1e-11);
    assertEquals(0, at("igamma", a, 0));
  }

  @ParameterizedTest
  @CsvSource({
    "16, 1e9, 1.608e-8, 0.54117223235963329",
    "2, 1e12, 5e-12, 0.95957231800599253",
    "1e12, 2.5, 0.999999999997, 0.30621022784091861",
    "1e3, 1e15, 0.9e-12, 0.00054990226576805948",
    "9e5, 1e9, 8.99e-4, 0.42035705693976965",
    "1.9e6, 2e6, 0.487, 0.23911681936083989",
    "2e6, 2.1e6, 0.488, 0.78535926606494118",
    "2e6, 1e20, 2.001e-14, 0.76028656095575603",
    "1e9, 1e9, 0.50001, 0.814453315231583",
    "1e12, 3e12, 0.2500003, 0.91707164278927094",
    "1e12, 3e12, 0.25, 0.50000007677647766",
    "1e12, 3e12, 0.249998, 1.2601977663535009e-20",
    "1e20, 2e20, 0.3333333333, 0.11033553374282593",
  })
  void incompleteBetaTakesLargeParameters(double a, double b, double x, double expected) {
    assertClose(expected, at("betainc", a, b, x), 1e-11);
    assertEquals(0, at("betainc", a, b, 0));
    assertEquals(1, at("betainc", a, b, 1));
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
