package org.nd4jrust.differential;

import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4j.linalg.api.buffer.DataType.INT8;
import static org.nd4j.linalg.api.buffer.DataType.UINT16;
import static org.nd4j.linalg.api.buffer.DataType.UINT32;
import static org.nd4j.linalg.api.buffer.DataType.UINT64;
import static org.nd4j.linalg.api.buffer.DataType.UINT8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.nd4j.linalg.api.buffer.DataType;

/** Every program, and the sets of types that they run on. */
final class Catalogue {
  /** Stock's sums are too coarse to compare in the shorter floating types. */
  static final List<DataType> REAL = List.of(FLOAT, DOUBLE);

  static final List<DataType> WIDE = with(REAL, INT32, INT64);
  static final List<DataType> FLOATING = with(REAL, FLOAT16, BFLOAT16);
  static final List<DataType> SIGNED = with(FLOATING, INT8, INT16, INT32, INT64);
  static final List<DataType> NUMERIC = with(SIGNED, UINT8, UINT16, UINT32, UINT64);
  static final List<DataType> ALL = with(NUMERIC, BOOL);

  private final Map<String, Program> programs = new LinkedHashMap<>();

  private Catalogue() {}

  static List<Program> programs() {
    Catalogue catalogue = new Catalogue();
    ElementwisePrograms.addTo(catalogue);
    ReductionPrograms.addTo(catalogue);
    MovementPrograms.addTo(catalogue);
    AlgebraPrograms.addTo(catalogue);
    ChainPrograms.addTo(catalogue);
    return List.copyOf(catalogue.programs.values());
  }

  /** The second JVM: for each program, its outcomes. */
  public static void main(String[] arguments) throws IOException {
    Stock.serve(arguments, programs(), Program::run);
  }

  void add(String name, List<DataType> types, Function<Draw, Object> body) {
    if (programs.put(name, new Program(name, types, body)) != null) {
      throw new IllegalArgumentException("two programs are named " + name);
    }
  }

  private static List<DataType> with(List<DataType> types, DataType... more) {
    List<DataType> all = new ArrayList<>(types);
    all.addAll(List.of(more));
    return List.copyOf(all);
  }
}
