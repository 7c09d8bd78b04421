package org.nd4jrust.boundary.vectors;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Method;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.nd4jrust.jni.NativeVectors;
import org.nd4jrust.jni.NativeVectors.Reduction;

/** From Java 24 on, loading the library gives native access, so the foreign route must be there. */
@EnabledForJreRange(minVersion = 24)
class DowncallTest {
  @Test
  void givesTheBitsOfJni() throws ReflectiveOperationException {
    Method foreign = reduction(Class.forName("org.nd4jrust.jni.Downcall"), "reduce");
    Method jni = reduction(NativeVectors.class, "reduceShort");
    Random random = new Random(5);
    float[] x = Floats.random(random, 5000);
    float[] y = Floats.random(random, 5000);
    for (Reduction routine : Reduction.values()) {
      for (int n = 0; n < 4900; n += 1 + n / 5) {
        Object[] arguments = {routine.ordinal(), n, 0.5f, x, n % 17, y, n % 13};
        assertEquals(
            jni.invoke(null, arguments), foreign.invoke(null, arguments), routine + " of " + n);
      }
    }
  }

  private static Method reduction(Class<?> owner, String name) throws NoSuchMethodException {
    Method method =
        owner.getDeclaredMethod(
            name,
            int.class,
            int.class,
            float.class,
            float[].class,
            int.class,
            float[].class,
            int.class);
    method.setAccessible(true);
    return method;
  }
}
