package org.nd4jrust.ops.movement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4jrust.ops.custom.Call;
import org.nd4jrust.ops.custom.NamedOp;

/** Shuffles the tensors of several arrays in step. */
public final class Shuffles {
  private static final NamedOp SHUFFLE = NamedOp.of("Nd4j.shuffle");

  private Shuffles() {}

  /** The tensors span one list of axes for all arrays, or one each. A vector's are its elements. */
  public static void shuffle(List<INDArray> arrays, Random random, List<int[]> axes) {
    if (arrays.isEmpty() || (axes.size() != 1 && axes.size() != arrays.size())) {
      throw new IllegalStateException(
          "shuffle: there are " + arrays.size() + " arrays and " + axes.size() + " lists of axes");
    }
    try (Call call = SHUFFLE.call()) {
      long count = 0;
      for (int i = 0; i < arrays.size(); i++) {
        INDArray array = arrays.get(i);
        int[] spanned = array.rank() <= 1 ? new int[0] : axes.get(i % axes.size());
        long own = spanned.length == 0 ? array.length() : array.tensorsAlongDimension(spanned);
        if (i > 0 && own != count) {
          throw new ND4JIllegalStateException(
              String.format(
                  "shuffle: shape %s has %d tensors along %s, but the first array has %d",
                  Arrays.toString(array.shape()), own, Arrays.toString(spanned), count));
        }
        count = own;
        call.output(array).integer(spanned.length).integers(spanned);
      }
      if (count > Integer.MAX_VALUE) {
        throw new IllegalArgumentException("shuffle: " + count + " tensors are too many");
      }
      call.input(partners((int) count, random)).run();
    }
  }

  /**
   * For each even place, the odd place with which it is exchanged; -1 elsewhere. {@code DataSet}
   * moves its metadata by {@code ArrayUtil.buildInterleavedVector}, so the draws must be the same.
   * That method takes quadratic time.
   */
  private static int[] partners(int count, Random random) {
    List<Integer> odd = new ArrayList<>(count / 2);
    for (int pair = 0; pair < count / 2; pair++) {
      odd.add(2 * pair + 1);
    }
    Collections.shuffle(odd, random);
    int[] partners = new int[count];
    Arrays.fill(partners, -1);
    for (int pair = 0; pair < odd.size(); pair++) {
      partners[2 * pair] = odd.get(pair);
    }
    if (count % 2 == 1 && count > 1) {
      int displaced = 2 * random.nextInt(odd.size());
      partners[count - 1] = partners[displaced];
      partners[displaced] = -1;
    }
    return partners;
  }
}
