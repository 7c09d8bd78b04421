package org.nd4jrust.differential;

import static org.nd4jrust.differential.Catalogue.FLOATING;
import static org.nd4jrust.differential.Catalogue.NUMERIC;
import static org.nd4jrust.differential.Catalogue.REAL;
import static org.nd4jrust.differential.Catalogue.SIGNED;
import static org.nd4jrust.differential.Catalogue.WIDE;

import java.util.List;
import java.util.function.Consumer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Broadcast;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.BooleanIndexing;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Arithmetic, comparisons, {@code Transforms} and conditions. */
final class ElementwisePrograms {
  private ElementwisePrograms() {}

  static void addTo(Catalogue all) {
    arithmetic(all);
    comparisons(all);
    functions(all);
    conditions(all);
  }

  private static void arithmetic(Catalogue all) {
    all.add("add", NUMERIC, d -> d.any().add(d.same()));
    all.add("mul", NUMERIC, d -> d.any().mul(d.same()));
    all.add("div", NUMERIC, d -> d.any().div(d.same()));
    all.add("rdiv", NUMERIC, d -> d.any().rdiv(d.same()));
    all.add("addi", NUMERIC, d -> d.any().addi(d.same()));
    all.add("muli", NUMERIC, d -> d.any().muli(d.same()));
    all.add("divi", NUMERIC, d -> d.any().divi(d.same()));
    // Stock reads a UINT64 that has wrapped as a negative number.
    all.add("sub", SIGNED, d -> d.any().sub(d.same()));
    all.add("rsub", SIGNED, d -> d.any().rsub(d.same()));
    all.add("subi", SIGNED, d -> d.any().subi(d.same()));
    all.add("add number", NUMERIC, d -> d.any().add(d.operand()));
    all.add("mul number", NUMERIC, d -> d.any().mul(d.operand()));
    all.add("div number", NUMERIC, d -> d.any().div(d.operand()));
    all.add("rdiv number", NUMERIC, d -> d.any().rdiv(d.operand()));
    all.add("muli number", NUMERIC, d -> d.any().muli(d.operand()));
    all.add("sub number", SIGNED, d -> d.any().sub(d.operand()));
    all.add("rsub number", SIGNED, d -> d.any().rsub(d.operand()));
    all.add("rsubi number", SIGNED, d -> d.any().rsubi(d.operand()));
    all.add("add into", NUMERIC, d -> d.any().add(d.same(), d.same()));
    all.add("mul broadcast", NUMERIC, d -> d.ofRank(3).mul(d.view(d.size(1), 1)));
    all.add("sub outer", SIGNED, d -> d.view(d.size(), 1).sub(d.view(1, d.size())));
    all.add("add scalar array", NUMERIC, d -> d.any().add(Nd4j.scalar(d.type, d.number())));
    all.add("neg", SIGNED, d -> d.signed().neg());
    all.add("fmodi", REAL, d -> d.any().fmodi(d.same()));
    all.add("fmod number", REAL, d -> d.signed().fmod(d.number()));
    all.add("remainder", REAL, d -> d.any().remainder(d.same()));
    all.add("addRowVector", NUMERIC, d -> d.matrix().addRowVector(d.view(d.size(1))));
    all.add("diviRowVector", NUMERIC, d -> d.matrix().diviRowVector(d.view(d.size(1))));
    all.add("mulRowVector", NUMERIC, d -> d.matrix().mulRowVector(d.view(d.size(1))));
    all.add("mulColumnVector", NUMERIC, d -> d.matrix().mulColumnVector(d.view(d.size(0), 1)));
    all.add("addiColumnVector", NUMERIC, d -> d.matrix().addiColumnVector(d.view(d.size(0), 1)));
    all.add("rdivColumnVector", NUMERIC, d -> d.matrix().rdivColumnVector(d.view(d.size(0), 1)));
    all.add("Broadcast.mul", NUMERIC, d -> multiplyAlongAxis(d));
  }

  private static void comparisons(Catalogue all) {
    all.add("gt", NUMERIC, d -> d.any().gt(d.same()));
    all.add("lt", NUMERIC, d -> d.any().lt(d.same()));
    all.add("eq", NUMERIC, d -> d.any().eq(d.same()));
    all.add("neq", NUMERIC, d -> d.any().neq(d.same()));
    all.add("gt number", NUMERIC, d -> d.any().gt(d.number()));
    all.add("gte number", NUMERIC, d -> d.any().gte(d.number()));
    all.add("lt number", NUMERIC, d -> d.any().lt(d.number()));
    all.add("lte number", NUMERIC, d -> d.any().lte(d.number()));
    all.add("eq number", NUMERIC, d -> d.any().eq(d.number()));
    all.add("neq number", NUMERIC, d -> d.any().neq(d.number()));
    all.add("and", NUMERIC, d -> Transforms.and(d.any().gt(d.number()), d.mask()));
    all.add("or", NUMERIC, d -> Transforms.or(d.any().gt(d.number()), d.mask()));
    all.add("xor", NUMERIC, d -> Transforms.xor(d.any().gt(d.number()), d.mask()));
    all.add("not", NUMERIC, d -> Transforms.not(d.any().gt(d.number())));
    all.add("isNaN", REAL, d -> Transforms.sqrt(d.signed()).isNaN());
    all.add("isInfinite", REAL, d -> d.any().div(d.same().sub(1)).isInfinite());
  }

  private static void functions(Catalogue all) {
    all.add("abs", SIGNED, d -> Transforms.abs(d.signed(), d.flag()));
    all.add("sign", SIGNED, d -> Transforms.sign(d.signed(), d.flag()));
    all.add("floor", FLOATING, d -> Transforms.floor(d.signed(), d.flag()));
    all.add("ceil", FLOATING, d -> Transforms.ceil(d.signed(), d.flag()));
    all.add("round", FLOATING, d -> Transforms.round(d.signed(), d.flag()));
    all.add("exp", FLOATING, d -> Transforms.exp(d.signed(), d.flag()));
    all.add("sin", FLOATING, d -> Transforms.sin(d.signed(), d.flag()));
    all.add("cos", FLOATING, d -> Transforms.cos(d.signed(), d.flag()));
    all.add("atan", FLOATING, d -> Transforms.atan(d.signed(), d.flag()));
    all.add("tanh", FLOATING, d -> Transforms.tanh(d.signed(), d.flag()));
    all.add("sigmoid", FLOATING, d -> Transforms.sigmoid(d.signed(), d.flag()));
    all.add("softPlus", FLOATING, d -> Transforms.softPlus(d.signed(), d.flag()));
    all.add("softsign", FLOATING, d -> Transforms.softsign(d.signed(), d.flag()));
    all.add("relu", FLOATING, d -> Transforms.relu(d.signed(), d.flag()));
    all.add("relu6", FLOATING, d -> Transforms.relu6(d.signed(), d.flag()));
    all.add("leakyRelu", FLOATING, d -> Transforms.leakyRelu(d.signed(), d.flag()));
    all.add("elu", FLOATING, d -> Transforms.elu(d.signed(), d.flag()));
    all.add("hardTanh", FLOATING, d -> Transforms.hardTanh(d.signed(), d.flag()));
    all.add("sinh", REAL, d -> Transforms.sinh(d.signed(), d.flag()));
    all.add("cosh", REAL, d -> Transforms.cosh(d.signed(), d.flag()));
    all.add("expm1", REAL, d -> Transforms.expm1(d.signed(), d.flag()));
    all.add("sigmoidDerivative", REAL, d -> Transforms.sigmoidDerivative(d.signed(), d.flag()));
    all.add("hardTanhDerivative", REAL, d -> Transforms.hardTanhDerivative(d.signed(), d.flag()));
    all.add("log", FLOATING, d -> Transforms.log(d.any(), d.flag()));
    all.add("log1p", FLOATING, d -> Transforms.log1p(d.any(), d.flag()));
    all.add("sqrt", FLOATING, d -> Transforms.sqrt(d.any(), d.flag()));
    all.add("asin", REAL, d -> Transforms.asin(d.signed().div(2)));
    all.add("acos", REAL, d -> Transforms.acos(d.signed().div(2)));
    all.add("atanh", REAL, d -> Transforms.atanh(d.signed().div(2)));
    all.add("max of two", NUMERIC, d -> Transforms.max(d.any(), d.same()));
    all.add("max with number", NUMERIC, d -> Transforms.max(d.any(), d.number()));
    all.add("min of two", NUMERIC, d -> Transforms.min(d.any(), d.same()));
    all.add("min with number", NUMERIC, d -> Transforms.min(d.any(), d.number()));
    all.add("pow", REAL, d -> Transforms.pow(d.any(), d.same()));
    all.add("pow number", REAL, d -> Transforms.pow(d.any(), d.number()));
    all.add("atan2", REAL, d -> Transforms.atan2(d.signed(), d.same()));
    all.add("softmax", REAL, d -> Transforms.softmax(d.matrix()));
    all.add("unitVec", REAL, d -> Transforms.unitVec(d.line(d.size())));
  }

  private static void conditions(Catalogue all) {
    all.add(
        "match",
        WIDE,
        d -> {
          // Stock ignores the number, so it must be the condition's own.
          Condition test = condition(d);
          return d.dense('c', d.size(), d.size()).match(test.getValue(), test);
        });
    all.add("cond", WIDE, d -> d.any().cond(condition(d)));
    all.add("scan", WIDE, d -> d.any().scan(condition(d)));
    all.add(
        "BooleanIndexing.and",
        REAL,
        d -> BooleanIndexing.and(d.dense('c', d.size(), d.size()), condition(d)));
    all.add(
        "BooleanIndexing.or",
        REAL,
        d -> BooleanIndexing.or(d.dense('c', d.size(), d.size()), condition(d)));
    all.add(
        "BooleanIndexing.firstIndex",
        REAL,
        d -> BooleanIndexing.firstIndex(d.dense('c', d.size(), d.size()), condition(d)));
    all.add(
        "BooleanIndexing.lastIndex",
        REAL,
        d -> BooleanIndexing.lastIndex(d.dense('c', d.size(), d.size()), condition(d)));
    all.add(
        "replaceWhere number",
        REAL,
        d -> after(d.any(), x -> BooleanIndexing.replaceWhere(x, d.number(), condition(d))));
    all.add(
        "replaceWhere",
        REAL,
        d -> after(d.any(), x -> BooleanIndexing.replaceWhere(x, d.same(), condition(d))));
    all.add(
        "assignIf",
        REAL,
        d -> after(d.any(), x -> BooleanIndexing.assignIf(x, d.same(), condition(d))));
  }

  private static INDArray multiplyAlongAxis(Draw d) {
    INDArray x = d.ofRank(3);
    INDArray z = d.same();
    int axis = d.axis();
    return Broadcast.mul(x, d.view(x.size(axis)), z, axis);
  }

  private static Condition condition(Draw d) {
    double bound = d.number();
    return List.of(
            Conditions.greaterThan(bound),
            Conditions.lessThanOrEqual(bound),
            Conditions.equals(bound),
            Conditions.notEquals(bound),
            Conditions.absLessThan(bound))
        .get(d.below(5));
  }

  private static INDArray after(INDArray array, Consumer<INDArray> change) {
    change.accept(array);
    return array;
  }
}
