package org.nd4jrust.differential;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.nd4j.linalg.factory.Nd4j;

/** A {@link SecondJvm} whose backend is {@code nd4j-native}. */
public final class Stock {
  private static final String BACKEND = "org.nd4j.linalg.cpu.nativecpu.CpuBackend";

  private Stock() {}

  /** The answers of a class whose {@code main} calls {@link #serve} with this many tasks. */
  public static List<Object> run(Class<?> main, int tasks, Path directory)
      throws IOException, InterruptedException, ClassNotFoundException {
    String classPath =
        Objects.requireNonNull(System.getProperty("stock.path"), "stock.path is not set");
    return SecondJvm.run(main, classPath, tasks, directory);
  }

  /** In the second JVM, runs the tasks. On our own backend they would prove nothing. */
  public static <T> void serve(String[] arguments, List<T> tasks, Function<T, Serializable> body)
      throws IOException {
    String backend = Nd4j.getBackend().getClass().getName();
    if (!backend.equals(BACKEND)) {
      throw new IllegalStateException("the backend is " + backend);
    }
    SecondJvm.serve(arguments, tasks, body);
  }
}
