package org.nd4jrust.array;

import java.util.function.Supplier;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.executioner.DefaultOpExecutioner;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarDivision;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarMultiplication;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarReverseDivision;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarReverseSubtraction;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarSubtraction;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarEquals;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarGreaterThan;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarGreaterThanOrEqual;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarLessThan;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarLessThanOrEqual;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarNotEquals;
import org.nd4j.linalg.factory.Nd4j;

/** The formulas that arrays have methods for, each with the op that a profiler sees instead. */
enum Arithmetic {
  ADD(Formula.find("add"), ScalarAdd::new),
  SUBTRACT(Formula.find("subtract"), ScalarSubtraction::new),
  MULTIPLY(Formula.find("multiply"), ScalarMultiplication::new),
  DIVIDE(Formula.find("divide"), ScalarDivision::new),
  SUBTRACT_FROM(Formula.find("subtract").reversed(), ScalarReverseSubtraction::new),
  DIVIDE_INTO(Formula.find("divide").reversed(), ScalarReverseDivision::new),
  EQUAL(Formula.find("equals"), ScalarEquals::new),
  NOT_EQUAL(Formula.find("not_equals"), ScalarNotEquals::new),
  LESS(Formula.find("less"), ScalarLessThan::new),
  LESS_OR_EQUAL(Formula.find("less_equal"), ScalarLessThanOrEqual::new),
  GREATER(Formula.find("less").reversed(), ScalarGreaterThan::new),
  GREATER_OR_EQUAL(Formula.find("less_equal").reversed(), ScalarGreaterThanOrEqual::new);

  static final Formula NEGATION = Formula.find("neg");

  /** The letters by which {@code BaseNDArray} names the first six. */
  private static final String LETTERS = "asmdht";

  private static final Arithmetic[] ALL = values();

  final Formula formula;
  private final Supplier<ScalarOp> scalarOp;

  Arithmetic(Formula formula, Supplier<ScalarOp> scalarOp) {
    this.formula = formula;
    this.scalarOp = scalarOp;
  }

  /** The one with this letter, or null. */
  static Arithmetic lettered(char letter) {
    int index = LETTERS.indexOf(letter);
    return index < 0 ? null : ALL[index];
  }

  /** z = f(x, value), with the same result whether or not ops are being watched. */
  INDArray apply(INDArray x, Number value, INDArray z) {
    return Shortcuts.allowed() ? formula.apply(x, value, z) : applyWatched(x, value, z);
  }

  private INDArray applyWatched(INDArray x, Number value, INDArray z) {
    DefaultOpExecutioner watcher = (DefaultOpExecutioner) Nd4j.getExecutioner();
    ScalarOp op = scalarOp.get();
    op.setX(x);
    op.setZ(z);
    long start = watcher.profilingConfigurableHookIn(op);
    formula.apply(x, value, z);
    watcher.profilingConfigurableHookOut(op, null, start);
    return z;
  }
}
