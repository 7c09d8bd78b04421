package org.nd4jrust.differential;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.nd4j.linalg.api.buffer.DataType;

/** A few calls on drawn inputs, which return an array, a number or a truth value. */
final class Program {
  /** Set it to look further than {@code make test} does. */
  private static final long SEED = Long.getLong("nd4jrust.seed", 0);

  private static final int RUNS = 26;

  final String name;
  private final List<DataType> types;
  private final Function<Draw, Object> body;

  Program(String name, List<DataType> types, Function<Draw, Object> body) {
    this.name = name;
    this.types = types;
    this.body = body;
  }

  /** What one run did. */
  static final class Outcome implements Serializable {
    private static final long serialVersionUID = 1;

    /** The result, then the arrays behind the inputs. */
    final ArrayList<Snapshot> snapshots = new ArrayList<>();

    String inputs;

    /** Null unless the run threw. */
    String failure;
  }

  /** Runs on this JVM's backend, with each type in turn. */
  Outcome[] run() {
    SplittableRandom seeds = new SplittableRandom(SEED << 32 ^ name.hashCode());
    Outcome[] outcomes = new Outcome[RUNS];
    for (int i = 0; i < RUNS; i++) {
      outcomes[i] = run(new Draw(types.get(i % types.size()), seeds.nextLong()));
    }
    return outcomes;
  }

  private Outcome run(Draw draw) {
    Outcome outcome = new Outcome();
    try {
      outcome.snapshots.add(Snapshot.of(body.apply(draw), draw.type));
      draw.roots.forEach(root -> outcome.snapshots.add(Snapshot.of(root, draw.type)));
    } catch (RuntimeException e) {
      outcome.failure = e.toString();
    }
    outcome.inputs = draw.toString();
    return outcome;
  }

  @Override
  public String toString() {
    return name;
  }
}
