package org.nd4jrust.jni;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;

/**
 * Short reductions through the foreign-function API of Java 22, which is reached by reflection.
 *
 * <p>Its critical calls take arrays as they lie. JNI's call and pins cost more than the reduction
 * of a thousand elements does.
 */
final class Downcall {
  private static final MethodHandle REDUCE = link();
  static final boolean EXISTS = REDUCE != null;

  private Downcall() {}

  /** The ranges must have been checked. The collector waits until it returns. */
  static float reduce(int routine, int n, float centre, float[] x, int xAt, float[] y, int yAt) {
    try {
      return (float) REDUCE.invokeExact(routine, n, centre, x, xAt, y, yAt);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Null where the JVM lacks the API, or would warn of its use. */
  private static MethodHandle link() {
    if (Runtime.version().feature() < 22) {
      return null;
    }
    try {
      long address = NativeVectors.addressOfReduce();
      Module module = Downcall.class.getModule();
      if (!(boolean) Module.class.getMethod("isNativeAccessEnabled").invoke(module)) {
        return null;
      }
      Class<?> segment = foreign("MemorySegment");
      Object function = segment.getMethod("ofAddress", long.class).invoke(null, address);
      Class<?> option = foreign("Linker$Option");
      Object options =
          arrayOf(option, option.getMethod("critical", boolean.class).invoke(null, true));
      Class<?> linker = foreign("Linker");
      MethodHandle call =
          (MethodHandle)
              linker
                  .getMethod(
                      "downcallHandle", segment, foreign("FunctionDescriptor"), options.getClass())
                  .invoke(
                      linker.getMethod("nativeLinker").invoke(null),
                      function,
                      signature(),
                      options);
      MethodHandle ofArray =
          MethodHandles.publicLookup()
              .findStatic(segment, "ofArray", methodType(segment, float[].class));
      return MethodHandles.filterArguments(call, 3, ofArray, null, ofArray);
    } catch (ReflectiveOperationException | SecurityException unavailable) {
      return null;
    }
  }

  private static Object signature() throws ReflectiveOperationException {
    Class<?> values = foreign("ValueLayout");
    Object integer = values.getField("JAVA_INT").get(null);
    Object real = values.getField("JAVA_FLOAT").get(null);
    Object array = values.getField("ADDRESS").get(null);
    Class<?> layout = foreign("MemoryLayout");
    Object parameters = arrayOf(layout, integer, integer, real, array, integer, array, integer);
    return foreign("FunctionDescriptor")
        .getMethod("of", layout, parameters.getClass())
        .invoke(null, real, parameters);
  }

  private static Class<?> foreign(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }

  private static Object arrayOf(Class<?> type, Object... elements) {
    Object array = Array.newInstance(type, elements.length);
    System.arraycopy(elements, 0, array, 0, elements.length);
    return array;
  }
}
