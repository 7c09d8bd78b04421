package org.nd4jrust.contract.custom;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.random.impl.Range;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.util.HashUtil;

/** What holds for every named op: how it is found, and where its outputs come from. */
class NamedOpCallsTest {
  @Test
  void missingOutputsAreAllocatedAndGivenToTheOp() {
    Range op = new Range(2, 11, 3, DataType.INT16);
    INDArray[] outputs = Nd4j.exec(op);
    assertEquals(Nd4j.createFromArray(new short[] {2, 5, 8}), outputs[0]);
    assertEquals(1, op.numOutputArguments());
    assertSame(outputs[0], op.getOutputArgument(0));
  }

  @Test
  void anOutputMayBeAView() {
    INDArray matrix = Nd4j.create(DataType.DOUBLE, 3, 2);
    Range op = new Range(1, 4, 1, DataType.DOUBLE);
    op.addOutputArgument(matrix.slice(1, 1));
    Nd4j.exec(op);
    assertEquals(Nd4j.createFromArray(new double[][] {{0, 1}, {0, 2}, {0, 3}}), matrix);
  }

  @Test
  void anOutputOfAnotherShapeIsRefusedAndUnchanged() {
    INDArray target = Nd4j.create(DataType.FLOAT, 5);
    Range op = new Range(1, 4, 1, DataType.FLOAT);
    op.addOutputArgument(target);
    String message = assertThrows(RuntimeException.class, () -> Nd4j.exec(op)).getMessage();
    assertTrue(message.matches("range: .*\\[5].*\\[3].*"), message);
    assertArrayEquals(new float[5], target.toFloatVector());
  }

  @Test
  void aContextSuppliesArgumentsAndReceivesOutputs() {
    OpContext context = Nd4j.getExecutioner().buildContext();
    context.setIArguments(5, 0, -2);
    Range op = new Range();
    assertArrayEquals(new long[] {3}, op.calculateOutputShape(context).get(0).getShape());
    INDArray result = Nd4j.exec(op, context)[0];
    assertEquals(Nd4j.createFromArray(5, 3, 1), result);
    assertSame(result, context.getOutputArray(0));
    assertEquals(0, op.numOutputArguments());
  }

  @Test
  void aCallMayHaveThousandsOfArguments() {
    DynamicCustomOp op = DynamicCustomOp.builder("range").addIntegerArguments(1, 3, 1).build();
    op.addIArgument(new long[5000]);
    assertEquals(Nd4j.createFromArray(1, 2), Nd4j.exec(op)[0]);
    assertEquals(Nd4j.createFromArray(0f, 1f), Nd4j.arange(2));
  }

  @Test
  void aClosedArrayIsRefusedAndLaterCallsWork() {
    INDArray limit = Nd4j.scalar(3);
    DynamicCustomOp op = DynamicCustomOp.builder("range").addInputs(limit).build();
    limit.close();
    assertThrows(IllegalStateException.class, () -> Nd4j.exec(op));
    assertEquals(Nd4j.createFromArray(0f, 1f), Nd4j.arange(2));
  }

  @Test
  void anUnknownOpIsRefusedByName() {
    DynamicCustomOp op = new DynamicCustomOp("no_such_op", new INDArray[0], null);
    String message =
        assertThrows(UnsupportedOperationException.class, () -> Nd4j.exec(op)).getMessage();
    assertTrue(message.contains("no_such_op"), message);
  }

  @Test
  void everyOpOfNd4jHasADescriptorWithItsHash() {
    Map<String, CustomOpDescriptor> table = Nd4j.getExecutioner().getCustomOperations();
    assertEquals(652, table.size());
    for (String name : List.of("add", "concat", "conv2d", "skipgram")) {
      assertEquals(HashUtil.getLongHash(name), table.get(name).getHash(), name);
    }
  }

  @Test
  void aRangeExcludesItsLimit() {
    assertEquals(3, Nd4j.arange(1, 1.3, 0.1).length());
    assertEquals(Nd4j.createFromArray(-3f, -2f), Nd4j.arange(-3, -1.5));
    assertEquals(0, Nd4j.arange(3, 1).length());
    assertThrows(IllegalArgumentException.class, () -> Nd4j.arange(0, 1, 0));
  }

  @Test
  void integerProgressionsAreExactBeyondDoubles() {
    long start = (1L << 60) + 1;
    assertArrayEquals(
        new long[] {start, start + 3}, Nd4j.linspace(DataType.INT64, start, 2, 3).toLongVector());
    assertEquals(Nd4j.createFromArray(1, 4, 7), Nd4j.linspace(1, 7, 3, DataType.INT32));
  }

  @Test
  void aContextWithGeneratorStatesHasItsOwnStream() {
    DynamicCustomOp op = DynamicCustomOp.builder("random_exponential").build();
    OpContext context = Nd4j.getExecutioner().buildContext();
    context.setInputArray(0, Nd4j.createFromArray(8L));
    context.setTArguments(1);
    Nd4j.getRandom().setStates(5, 7);
    INDArray expected = Nd4j.exec(op, context)[0].dup();

    Nd4j.getRandom().setStates(1, 2);
    context.setRngStates(5, 7);
    assertEquals(expected, Nd4j.exec(op, context)[0]);
    assertEquals(Pair.makePair(5L, 8L), context.getRngStates());
    assertEquals(2, Nd4j.getRandom().nodeState());
  }
}
