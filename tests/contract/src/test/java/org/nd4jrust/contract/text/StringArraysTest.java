package org.nd4jrust.contract.text;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4jrust.contract.support.Checks.assertRefused;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class StringArraysTest {
  private final INDArray table = Nd4j.create(List.of("a", "bb", "", "dddd", "e", "ff"), 2, 3);

  private static void assertStrings(INDArray array, String... expected) {
    INDArray rowMajor = array.dup('c');
    String[] found = new String[(int) array.length()];
    Arrays.setAll(found, rowMajor::getString);
    assertArrayEquals(expected, found);
  }

  private static byte[] storage(String text, long... offsets) {
    ByteBuffer bytes = ByteBuffer.allocate(offsets.length * Long.BYTES + text.length());
    Arrays.stream(offsets).forEach(bytes.order(ByteOrder.nativeOrder())::putLong);
    text.chars().forEach(c -> bytes.put((byte) c));
    return bytes.array();
  }

  @Test
  void theBufferHoldsOffsetsAndThenUtf8() {
    INDArray array = Nd4j.create("\u00e9", "", "\ud834\udd1e!");
    byte[] expected = storage("\u00c3\u00a9\u00f0\u009d\u0084\u009e!", 0, 2, 2, 7);
    assertArrayEquals(expected, array.data().asBytes());
    assertEquals(expected.length, array.data().length());
    assertEquals("\ud834\udd1e!", array.getString(2));
  }

  @Test
  void viewsHaveTheirOwnStrings() throws IOException {
    assertStrings(table.getRow(1), "dddd", "e", "ff");
    assertStrings(table.getColumn(1), "bb", "e");
    assertStrings(table.getRow(1).getScalar(2), "ff");
    assertStrings(table.transpose(), "a", "dddd", "bb", "e", "", "ff");
    assertStrings(table.transpose().reshape('c', new long[] {6}), "a", "dddd", "bb", "e", "", "ff");
    assertStrings(Nd4j.fromByteArray(Nd4j.toByteArray(table.getRow(0))), "a", "bb", "");
    assertTrue(table.toString().matches("(?s).*\"bb\".*\"dddd\".*"), table.toString());
  }

  @Test
  void anIndexCountsInTheArraysOrder() {
    INDArray columns = Nd4j.create(List.of("a", "b", "c", "d"), new long[] {2, 2}, 'f');
    assertEquals("b", columns.getString(1));
    assertStrings(columns, "a", "c", "b", "d");
  }

  @Test
  void equalityIsByPosition() {
    assertEquals(table, table.dup('f'));
    assertEquals(table.hashCode(), table.dup('f').hashCode());
    assertNotEquals(table.getRow(0), table.getRow(1));
    assertNotEquals(table, Nd4j.create(DataType.FLOAT, 2, 3));
  }

  @Test
  void assignmentReachesEveryView() {
    INDArray copy = table.dup();
    INDArray row = table.getRow(1);
    table.getColumn(0).assign(Nd4j.scalar("longer than before"));
    assertStrings(row, "longer than before", "e", "ff");
    table.getRow(0).assign(row);
    assertStrings(table.getColumn(2), "ff", "ff");
    assertEquals("a", copy.getString(0));
    assertStrings(Nd4j.create(DataType.UTF8, 2), "", "");
  }

  @Test
  void stringsAreNotNumbers() {
    assertRefused(UnsupportedOperationException.class, () -> table.getDouble(0), "UTF8");
    assertRefused(UnsupportedOperationException.class, () -> table.putScalar(0, 1), "UTF8");
    assertRefused(UnsupportedOperationException.class, () -> Nd4j.ones(1).getString(0), "FLOAT");
    assertRefused(IllegalArgumentException.class, () -> table.assign(Nd4j.ones(2, 3)), "FLOAT");
    assertThrows(IllegalArgumentException.class, () -> table.castTo(DataType.FLOAT));
    assertThrows(IllegalArgumentException.class, () -> table.assign(1));
    for (Executable op :
        List.<Executable>of(
            () -> table.addi(1),
            () -> table.mul(table),
            () -> table.sum(0),
            () -> table.mmul(table.transpose()),
            () -> Nd4j.sort(table, true))) {
      assertRefused(RuntimeException.class, op);
    }
    assertStrings(table, "a", "bb", "", "dddd", "e", "ff");
  }

  @Test
  void badArgumentsAreNamed() {
    assertRefused(IllegalArgumentException.class, () -> table.getString(6), "6", "[2, 3]");
    assertRefused(IllegalArgumentException.class, () -> Nd4j.create(List.of("a"), 2), "[2]");
    assertRefused(IllegalArgumentException.class, () -> Nd4j.create("a", null), "1 is null");
    for (byte[] bad :
        List.of(
            storage("abc", 0, 1, 4),
            storage("abc", 0, 5, 3),
            storage("abc", 1, 2, 3),
            storage("abc", 0, -1, 3),
            storage("", 0, 0))) {
      assertRefused(
          IllegalArgumentException.class,
          () -> Nd4j.getDataBufferFactory().createUtf8Buffer(bad, 2),
          "offsets");
    }
  }

  @Test
  void aViewOfAClosedArrayIsRefused() {
    INDArray row = table.getRow(1);
    table.close();
    assertRefused(IllegalStateException.class, () -> row.getString(0), "closed");
  }
}
