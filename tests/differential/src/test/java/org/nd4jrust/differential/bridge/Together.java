package org.nd4jrust.differential.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.Loader;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.differential.SecondJvm;
import org.nd4jrust.ops.OtherOp;
import org.nd4jrust.ops.Request;
import org.nd4jrust.ops.bridge.Bridge;

/** Checks that run in order, in a JVM that has both backends. */
enum Together {
  OURS_IS_THE_BACKEND_AND_LIBND4J_WAITS_UNTIL_NEEDED {
    @Override
    void check() {
      assertEquals("org.nd4jrust.RustBackend", Nd4j.getBackend().getClass().getName());
      SameDiff graph = SameDiff.create();
      assertEquals(15, graph.constant(matrix()).sum().eval().getDouble(0));
      assertFalse(isLoaded());
      Nd4j.exec(op(LACKED, matrix(), matrix()));
      assertTrue(isLoaded());
    }
  },

  AN_OP_THAT_WE_LACK_TAKES_ANY_VIEWS {
    @Override
    void check() {
      INDArray[] results = Nd4j.exec(op(LACKED, matrix(), matrix().transpose()));
      assertEquals(matrix().add(1), results[0]);
      assertEquals(matrix().transpose().add(2), results[1]);

      INDArray whole = matrix();
      DynamicCustomOp op = op(LACKED, whole.getRow(1), whole.getRow(1));
      INDArray columns = Nd4j.zeros(DataType.FLOAT, 3, 2);
      op.addOutputArgument(whole.getRow(1), columns.getColumn(1));
      Nd4j.exec(op);
      assertEquals(Nd4j.createFromArray(new double[][] {{0, 1, 2}, {4, 5, 6}}), whole);
      assertEquals(Nd4j.createFromArray(new float[][] {{0, 5}, {0, 6}, {0, 7}}), columns);
    }
  },

  IT_RUNS_INSIDE_A_GRAPH {
    @Override
    void check() {
      SameDiff graph = SameDiff.create();
      SDVariable x = graph.constant(matrix()).mul(2);
      SDVariable[] results =
          new DynamicCustomOp(graph, new SDVariable[] {x, x}) {
            @Override
            public String opName() {
              return LACKED;
            }

            @Override
            public List<DataType> calculateOutputDataTypes(List<DataType> inputs) {
              return inputs;
            }
          }.outputVariables();
      assertEquals(matrix().mul(4).add(3), results[0].add(results[1]).eval());
    }
  },

  EVERY_KIND_OF_ARGUMENT_ARRIVES {
    @Override
    void check() {
      DynamicCustomOp sum = op("reduce_sum", matrix());
      sum.addIArgument(1);
      sum.addBArgument(true);
      assertEquals(Nd4j.createFromArray(new double[][] {{3}, {12}}), bridged(sum));

      DynamicCustomOp range = op("range");
      range.addTArgument(0.5, 2, 0.5);
      range.addDArgument(DataType.DOUBLE);
      assertEquals(Nd4j.createFromArray(0.5, 1, 1.5), bridged(range));
    }
  },

  RANDOM_OPS_FOLLOW_THE_SEED {
    @Override
    void check() {
      DynamicCustomOp op = op("random_exponential", Nd4j.createFromArray(8L));
      op.addTArgument(1);
      Nd4j.getRandom().setSeed(3);
      INDArray first = bridged(op);
      assertNotEquals(first, bridged(op));
      Nd4j.getRandom().setSeed(3);
      assertEquals(first, bridged(op));
    }
  },

  BAD_CALLS_ARE_REFUSED_AND_LEAVE_NO_ERROR_BEHIND {
    @Override
    void check() {
      assertThrows(IllegalArgumentException.class, () -> Nd4j.exec(op(LACKED, matrix())));
      assertThrows(IllegalArgumentException.class, () -> bridged(op("matmul", matrix(), matrix())));
      DynamicCustomOp tooSmall = op(LACKED, matrix(), matrix());
      tooSmall.addOutputArgument(matrix(), Nd4j.scalar(0.0));
      assertThrows(IllegalArgumentException.class, () -> Nd4j.exec(tooSmall));
      assertEquals(matrix(), tooSmall.getOutputArgument(0));
      INDArray closed = matrix().dup();
      closed.close();
      assertThrows(IllegalStateException.class, () -> Nd4j.exec(op(LACKED, closed, matrix())));
      assertThrows(UnsupportedOperationException.class, () -> Nd4j.exec(op("size_list", matrix())));
      assertEquals(matrix().add(1), Nd4j.exec(op(LACKED, matrix(), matrix()))[0]);
    }
  };

  /** A demonstration op of libnd4j, which adds 1 to its first input and 2 to its second. */
  static final String LACKED = "testop2i2o";

  abstract void check();

  public static void main(String[] arguments) throws IOException {
    SecondJvm.serve(
        arguments,
        List.of(values()),
        task -> {
          task.check();
          return null;
        });
  }

  static DynamicCustomOp op(String name, INDArray... inputs) {
    return new DynamicCustomOp(name, inputs, null);
  }

  private static INDArray matrix() {
    return Nd4j.createFromArray(new double[][] {{0, 1, 2}, {3, 4, 5}});
  }

  private static boolean isLoaded() {
    return Loader.getLoadedLibraries().keySet().stream().anyMatch(name -> name.contains("nd4jcpu"));
  }

  /** Sends an op that we have over the bridge all the same. */
  private static INDArray bridged(DynamicCustomOp op) {
    OtherOp theirs = Bridge.op(op.opName(), op.getDescriptor());
    Request request = new Request(op, null);
    List<INDArray> outputs = new ArrayList<>();
    theirs.shapes(request).forEach(shape -> outputs.add(Nd4j.create(shape)));
    theirs.run(request, outputs);
    return outputs.get(0);
  }
}
