package org.nd4jrust.nativeops;

/** What to tell a program that calls one of libnd4j's own entries. */
final class Refusals {
  /** Part of a method's name, and the public way to do its job. The first match counts. */
  private static final String[][] ALTERNATIVES = {
    {"Random|RootState|reSeed|refreshBuffer", "Nd4j.getRandom() and Nd4j.rand"},
    {"GraphContext|^ctx", "Nd4j.getExecutioner().buildContext()"},
    {"Graph|Variable|ResultWrapper|execCustomOpWithScope", "SameDiff"},
    {"^exec", "Nd4j.exec with the op's class"},
    {"Npy|Npz|NPArray|[Nn]umpy", "Nd4j.createFromNpyFile, createFromNpzFile and writeAsNumpy"},
    {"OutputShapes|ShapeList|^getShape$", "Nd4j.getExecutioner().calculateOutputShape"},
    {"^getAll", "Nd4j.getExecutioner().getCustomOperations()"},
    {
      "^tad|Tad(s|Pack)|(Primary|Special)(ShapeInfo|Offsets)|^tear", "INDArray.tensorAlongDimension"
    },
    {"[Ss]hape(Buffer|Info)", "Nd4j.getShapeInfoProvider()"},
    {"^db|DataBuffer|^constantBuffer", "Nd4j.createBuffer and DataBuffer"},
    {"Utf8", "Nd4j.create(String...) and INDArray.getString"},
    {"mapFile", "a workspace with LocationPolicy.MMAP"},
    {"^sort", "Nd4j.sort and Nd4j.sortWithIndices"},
    {"[Rr]avel", "Shape.sub2Ind and Shape.ind2subC"},
    {"^convertTypes", "INDArray.castTo"},
    {"Concat", "Nd4j.concat"},
    {"^average", "Nd4j.averageAndPropagate"},
    {"^(pullRows|accumulate|shuffle|scatterUpdate)", "the method of that name in Nd4j"},
    {"Constant|Context|^lc|Grid|Veda", "INDArray, whose ops the backend launches itself"},
    {"Device|Stream|[Ee]vent|^stream|P2P", "host memory, or a GPU with -Dnd4jrust.device=cuda"},
  };

  private Refusals() {}

  /** Called by the generated class. */
  static RuntimeException of(String method) {
    String advice = "Nd4j, INDArray and Nd4j.getEnvironment()";
    for (String[] alternative : ALTERNATIVES) {
      if (method.matches(".*(" + alternative[0] + ").*")) {
        advice = alternative[1];
        break;
      }
    }
    return new UnsupportedOperationException(
        "nd4j-rust does not implement NativeOps." + method + ". Instead, use " + advice);
  }
}
