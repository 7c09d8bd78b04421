package org.nd4jrust.differential;

import static org.nd4jrust.differential.Catalogue.REAL;

import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.blas.params.MMulTranspose;
import org.nd4j.linalg.factory.Nd4j;

/** Matrix products, and the three levels of BLAS on the operands that stock can address. */
final class AlgebraPrograms {
  private static final int LENGTH = 37;

  private AlgebraPrograms() {}

  static void addTo(Catalogue all) {
    products(all);
    level1(all);
    higherLevels(all);
  }

  private static void products(Catalogue all) {
    all.add("mmul", REAL, d -> d.matrix().mmul(d.view(d.size(1), d.size())));
    all.add("mmul by a column", REAL, d -> d.matrix().mmul(d.dense('c', d.size(1), 1)));
    all.add(
        "mmul of a row", REAL, d -> d.dense('c', 1, d.size()).mmul(d.view(d.size(1), d.size())));
    all.add(
        "mmul transposed",
        REAL,
        d ->
            d.matrix()
                .mmul(
                    d.view(d.size(0), d.size()), MMulTranspose.builder().transposeA(true).build()));
    all.add(
        "mmuli",
        REAL,
        d -> d.view(5, d.size()).mmuli(d.view(d.size(1), 9), d.dense(d.order(), 5, 9)));
    all.add(
        "Nd4j.gemm", REAL, d -> Nd4j.gemm(d.matrix(), d.view(d.size(), d.size(1)), false, true));
    all.add(
        "Nd4j.gemm into",
        REAL,
        d ->
            Nd4j.gemm(
                d.view(d.size(), 5),
                d.view(d.size(0), 9),
                d.dense('f', 5, 9),
                true,
                false,
                d.number(),
                d.number()));
    all.add(
        "matmul",
        REAL,
        d ->
            Nd4j.matmul(
                d.view(3, 5, d.size()), d.view(3, d.size(2), 9), d.dense(d.order(), 3, 5, 9)));
    all.add(
        "tensorMmul",
        REAL,
        d -> Nd4j.tensorMmul(d.ofRank(3), d.view(d.size(1), d.size()), new int[][] {{1}, {0}}));
  }

  private static void level1(Catalogue all) {
    all.add("dot", REAL, d -> level1().dot(LENGTH, 1, d.line(LENGTH), d.line(LENGTH)));
    all.add("asum", REAL, d -> level1().asum(d.line(LENGTH)));
    all.add("nrm2", REAL, d -> level1().nrm2(d.line(LENGTH)));
    all.add("iamax", REAL, d -> level1().iamax(d.line(LENGTH)));
    all.add(
        "axpy",
        REAL,
        d -> done(() -> level1().axpy(LENGTH, d.number(), d.line(LENGTH), d.line(LENGTH))));
    all.add("scal", REAL, d -> done(() -> level1().scal(LENGTH, d.number(), d.line(LENGTH))));
    all.add("copy", REAL, d -> done(() -> level1().copy(d.line(LENGTH), d.line(LENGTH))));
    all.add("swap", REAL, d -> done(() -> level1().swap(d.line(LENGTH), d.line(LENGTH))));
  }

  private static void higherLevels(Catalogue all) {
    all.add(
        "gemv",
        REAL,
        d ->
            done(
                () ->
                    Nd4j.getBlasWrapper()
                        .level2()
                        .gemv(
                            'f',
                            'N',
                            d.number(),
                            d.dense(d.order(), 5, 9),
                            d.dense('c', 9, 1),
                            d.number(),
                            d.dense('c', 5, 1))));
    all.add(
        "ger",
        REAL,
        d ->
            done(
                () ->
                    Nd4j.getBlasWrapper()
                        .level2()
                        .ger('f', d.number(), d.line(9), d.line(9), d.dense('f', 9, 9))));
    all.add(
        "gemm",
        REAL,
        d ->
            done(
                () ->
                    Nd4j.getBlasWrapper()
                        .level3()
                        .gemm(
                            d.view(5, d.size()),
                            d.view(9, d.size(1)),
                            d.dense('f', 5, 9),
                            false,
                            true,
                            d.number(),
                            d.number())));
  }

  private static Level1 level1() {
    return Nd4j.getBlasWrapper().level1();
  }

  /** For routines whose whole result is in their operands. */
  private static boolean done(Runnable routine) {
    routine.run();
    return true;
  }
}
