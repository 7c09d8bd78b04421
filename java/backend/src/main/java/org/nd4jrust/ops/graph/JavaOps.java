package org.nd4jrust.ops.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.shape.CreateView;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.cuda.Cuda;
import org.nd4jrust.ops.OtherOp;
import org.nd4jrust.ops.Request;

/** The named ops that read strings, print, or only take a view. */
public final class JavaOps {
  private static final Map<String, OtherOp> TABLE =
      Map.of(
          "Assert", new Copying(JavaOps::firstInput, JavaOps::checkTrue),
          "check_numerics", new Copying(JavaOps::firstInput, JavaOps::checkFinite),
          "compat_string_split", new Copying(JavaOps::split, request -> {}),
          "create_view", new Copying(JavaOps::view, request -> {}),
          "print_affinity", new Copying(JavaOps::zero, JavaOps::printPlace),
          "print_variable", new Copying(JavaOps::zero, JavaOps::print));

  private JavaOps() {}

  /** The op with this name, or null. */
  public static OtherOp find(String name) {
    return TABLE.get(name);
  }

  /** The names of them all. */
  public static Set<String> names() {
    return TABLE.keySet();
  }

  private static List<INDArray> firstInput(Request request) {
    return List.of(request.input(0));
  }

  private static List<INDArray> zero(Request request) {
    return List.of(Nd4j.scalar(0));
  }

  private static void checkTrue(Request request) {
    INDArray condition = request.input(0);
    if (condition.isS() || condition.isEmpty() || !condition.castTo(DataType.BOOL).all()) {
      throw request.refusal("the condition does not hold");
    }
  }

  private static void checkFinite(Request request) {
    INDArray x = request.input(0);
    if (x.isR() && !x.isEmpty() && (x.isNaN().any() || x.isInfinite().any())) {
      throw request.refusal(label(request) + "the array holds NaN or an infinity");
    }
  }

  private static void print(Request request) {
    System.out.println(label(request) + request.input(0).toStringFull());
  }

  private static void printPlace(Request request) {
    String place = Cuda.isActive() ? " moves between the host and the GPU" : " is in host memory";
    System.out.println(describe(request.input(0)) + place);
  }

  /** The message in the second input, if there is one. */
  private static String label(Request request) {
    return request.inputs.size() > 1 ? text(request, 1).getString(0) + ": " : "";
  }

  private static INDArray text(Request request, int index) {
    INDArray input = request.input(index);
    if (!input.isS() || input.isEmpty()) {
      throw request.refusal("input " + index + " is " + describe(input) + ", but must be strings");
    }
    return input;
  }

  /** Each piece's indices, which are its string's and then its own number, and the pieces. */
  private static List<INDArray> split(Request request) {
    INDArray strings = text(request, 0).dup('c');
    Pattern delimiter = Pattern.compile(text(request, 1).getString(0), Pattern.LITERAL);
    if (delimiter.pattern().isEmpty()) {
      throw request.refusal("the delimiter is empty");
    }
    List<Long> indices = new ArrayList<>();
    List<String> pieces = new ArrayList<>();
    for (long i = 0; i < strings.length(); i++) {
      long[] place = strings.rank() == 0 ? new long[0] : Shape.ind2subC(strings.shape(), i);
      long number = 0;
      for (String piece : delimiter.split(strings.getString(i), -1)) {
        Arrays.stream(place).forEach(indices::add);
        indices.add(number++);
        pieces.add(piece);
      }
    }
    return List.of(
        Nd4j.createFromArray(indices.toArray(new Long[0])),
        Nd4j.create(pieces.toArray(new String[0])));
  }

  /** Outside a graph the result is a copy, as an op's output must be. */
  private static List<INDArray> view(Request request) {
    INDArray whole = request.input(0);
    INDArray[] indices = request.inputs.subList(1, request.inputs.size()).toArray(new INDArray[0]);
    try {
      return List.of(CreateView.createFrom(whole, indices));
    } catch (RuntimeException e) {
      throw request.refusal("the indices do not fit " + describe(whole) + ": " + e.getMessage());
    }
  }

  private static String describe(INDArray array) {
    return array.dataType() + " " + Arrays.toString(array.shape());
  }

  private static List<LongShapeDescriptor> shapesOf(List<INDArray> arrays) {
    return arrays.stream()
        .map(
            array ->
                array.isEmpty()
                    ? array.shapeDescriptor()
                    : LongShapeDescriptor.fromShape(array.shape().clone(), array.dataType()))
        .collect(Collectors.toList());
  }

  /** An op whose results are cheap to make, and whose effect comes only when it runs. */
  private static final class Copying implements OtherOp {
    private final Function<Request, List<INDArray>> results;
    private final Consumer<Request> effect;

    Copying(Function<Request, List<INDArray>> results, Consumer<Request> effect) {
      this.results = results;
      this.effect = effect;
    }

    @Override
    public List<LongShapeDescriptor> shapes(Request request) {
      return shapesOf(results.apply(request));
    }

    @Override
    public void run(Request request, List<INDArray> outputs) {
      List<INDArray> values = results.apply(request);
      request.expectOutputs(values.size(), outputs);
      for (int i = 0; i < values.size(); i++) {
        INDArray value = values.get(i);
        INDArray output = outputs.get(i);
        if (!Arrays.equals(value.shape(), output.shape())
            || value.length() != output.length()
            || value.isS() != output.isS()) {
          throw request.refusal("the output is " + describe(output) + ", not " + describe(value));
        }
      }
      effect.accept(request);
      for (int i = 0; i < values.size(); i++) {
        if (!values.get(i).isEmpty()) {
          outputs.get(i).assign(values.get(i));
        }
      }
    }
  }
}
