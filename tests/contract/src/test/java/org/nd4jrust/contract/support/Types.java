package org.nd4jrust.contract.support;

import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.buffer.DataType;

/** The element types by kind. The strings are for {@code @MethodSource}. */
public final class Types {
  public static final String FLOATING = "org.nd4jrust.contract.support.Types#floating";
  public static final String NUMERIC = "org.nd4jrust.contract.support.Types#numeric";
  public static final String ALL = "org.nd4jrust.contract.support.Types#all";

  private Types() {}

  public static List<DataType> floating() {
    return List.of(DOUBLE, FLOAT, FLOAT16, BFLOAT16);
  }

  public static List<DataType> numeric() {
    return all().stream().filter(type -> type != BOOL).collect(Collectors.toList());
  }

  /** The twelve numeric types and BOOL. */
  public static List<DataType> all() {
    return Arrays.stream(DataType.values())
        .filter(type -> type.isFPType() || type.isIntType() || type == BOOL)
        .collect(Collectors.toList());
  }

  /** The greatest relative error of one rounding to a floating type. */
  public static double rounding(DataType type) {
    return Math.scalb(1.0, type == DOUBLE ? -53 : type == FLOAT ? -24 : type == FLOAT16 ? -11 : -8);
  }
}
