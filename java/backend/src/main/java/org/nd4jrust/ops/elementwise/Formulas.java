package org.nd4jrust.ops.elementwise;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.nd4jrust.array.Formula;
import org.nd4jrust.ops.Unsupported;

/** Finds an op's formula by name, because op numbers collide. Most share their formula's name. */
final class Formulas {
  /** Marks a formula whose operands are exchanged. */
  private static final String REVERSED = "~";

  private static final Map<String, String> OTHER_NAMES = new HashMap<>();
  private static final Map<String, Formula> FOUND = new ConcurrentHashMap<>();

  static {
    name("add", "add_scalar broadcastadd");
    name("subtract", "sub_scalar broadcastsub");
    name("~subtract", "rsub_scalar broadcastrsub");
    name("multiply", "mul_scalar broadcastmul");
    name("divide", "div_scalar broadcastdiv");
    name("~divide", "rdiv_scalar broadcastrdiv");
    name("remainder", "remainder_scalar");
    name("fmod", "fmod_scalar");
    name("pow", "pow_pairwise");
    name("maximum", "max_scalar setvalorless_scalar max_pairwise broadcast_max");
    name("minimum", "scalar_min min_pairwise broadcast_min");
    name("amax_pairwise", "broadcast_amax");
    name("amin_pairwise", "broadcast_amin");
    name("equals", "equals_scalar broadcast_equalto");
    name("not_equals", "notequals_scalar broadcast_notequal");
    name("less", "lessthan_scalar broadcast_lessthan");
    name("~less", "greaterthan_scalar broadcast_greaterthan");
    name("less_equal", "lessthanorequal_scalar broadcast_lessthanorequal");
    name("~less_equal", "greaterthanorequal_scalar broadcast_greaterthanorequal");
    name("eps", "eps_scalar");
    name("and", "and_scalar");
    name("or", "or_scalar");
    name("xor", "xor_scalar");
    name("not", "bool_not");
    // "Not" holds where x is the value that stands for false, which here is the scalar.
    name("equals", "not_scalar");
    name("second", "set_scalar broadcastcopy copy set");
  }

  private Formulas() {}

  private static void name(String formula, String ops) {
    for (String op : ops.split(" ")) {
      OTHER_NAMES.put(op, formula);
    }
  }

  static Formula of(String opName) {
    Formula known = FOUND.get(opName);
    return known != null ? known : FOUND.computeIfAbsent(opName, Formulas::find);
  }

  private static Formula find(String opName) {
    String name = OTHER_NAMES.getOrDefault(opName, opName);
    Formula formula = Formula.find(name.replace(REVERSED, ""));
    if (formula == null) {
      throw Unsupported.operation("the op " + opName);
    }
    return name.startsWith(REVERSED) ? formula.reversed() : formula;
  }
}
