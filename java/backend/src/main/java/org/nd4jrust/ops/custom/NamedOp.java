package org.nd4jrust.ops.custom;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.nd4jrust.jni.NativeCustom;
import org.nd4jrust.ops.Unsupported;

/** A row of the native op table. */
public final class NamedOp {
  private static final Map<String, NamedOp> TABLE = new HashMap<>();
  private static final Map<String, NamedOp> SYNONYMS = new ConcurrentHashMap<>();

  static {
    String[] names = NativeCustom.names().split(" ");
    for (int number = 0; number < names.length; number++) {
      if (TABLE.put(names[number], new NamedOp(names[number], number)) != null) {
        throw new IllegalStateException("two ops are named " + names[number]);
      }
    }
  }

  final String name;
  final int number;

  private NamedOp(String name, int number) {
    this.name = name;
    this.number = number;
  }

  /**
   * The op with this name or synonym.
   *
   * @throws UnsupportedOperationException if there is none
   */
  public static NamedOp of(String name) {
    NamedOp op = TABLE.get(name);
    return op != null ? op : SYNONYMS.computeIfAbsent(String.valueOf(name), NamedOp::bySynonym);
  }

  private static NamedOp bySynonym(String name) {
    return Descriptors.synonyms(name)
        .filter(TABLE::containsKey)
        .findFirst()
        .map(TABLE::get)
        .orElseThrow(() -> Unsupported.operation("the op " + name));
  }

  /** Starts a call, which the same thread must close. */
  public Call call() {
    return Call.open(this);
  }
}
