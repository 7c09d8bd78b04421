package org.nd4jrust.benchmarks;

import java.io.IOException;
import java.util.List;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Times a JVM from its launch to a first result. Each side keeps its best, so caches are warm. */
public final class StartUp {
  private static final int ROUNDS = 7;

  private StartUp() {}

  public static void main(String[] unused) throws IOException, InterruptedException {
    RatioTable table = new RatioTable("stock");
    for (int round = 0; round < ROUNDS; round++) {
      for (Contender contender : List.of(Contender.OURS, Contender.STOCK)) {
        String who = contender == Contender.OURS ? RatioTable.OURS : "stock";
        long start = System.nanoTime();
        contender.run(
            FirstResult.class,
            List.of(),
            line -> table.add("start-up/first-result", who, System.nanoTime() - start));
      }
    }
    table.print();
  }

  static final class FirstResult {
    public static void main(String[] unused) {
      INDArray x = Nd4j.createFromArray(1f, 2f, 3f, 4f).reshape(2, 2);
      System.out.println(x.mmul(x).add(1).sumNumber());
    }
  }
}
