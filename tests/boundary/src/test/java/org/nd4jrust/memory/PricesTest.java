package org.nd4jrust.memory;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** It lives in this package to set the times that the allocator would measure. */
class PricesTest {
  private static final long SECOND = SECONDS.toNanos(1);

  private final Prices prices = new Prices();

  private void letCollectionsTake(long nanos) {
    for (int round = 0; round < 20; round++) {
      prices.collected(nanos);
    }
  }

  @Test
  void newPagesAreTakenUntilTheyHaveCostAsMuchAsACollection() {
    letCollectionsTake(3 * SECOND);
    prices.touched(2 * SECOND);
    assertFalse(prices.favourCollection(4 * SECOND));
    prices.touched(2 * SECOND);
    assertTrue(prices.favourCollection(4 * SECOND));
    prices.collected(3 * SECOND);
    assertFalse(prices.favourCollection(4 * SECOND));
  }

  @Test
  void pagesThatTakeLittleOfTheTimeAreNoReasonToCollect() {
    letCollectionsTake(SECOND);
    prices.touched(2 * SECOND);
    assertFalse(prices.favourCollection(100 * SECOND));
  }

  @Test
  void growthFollowsACollectionIfTheLastIsLongPast() {
    assertFalse(prices.favourCollection(SECOND));
    prices.collected(HOURS.toNanos(1));
    assertTrue(prices.favourCollection(60 * SECOND), "one slow collection sets no price");
    letCollectionsTake(SECOND);
    assertFalse(prices.favourCollection(60 * SECOND));
    assertTrue(prices.favourCollection(HOURS.toNanos(1)));
  }
}
