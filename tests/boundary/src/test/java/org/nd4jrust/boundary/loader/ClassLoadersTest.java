package org.nd4jrust.boundary.loader;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.VectorMath;

/** Applications that share a JVM and nothing else, as in a servlet container. */
class ClassLoadersTest {
  private static URLClassLoader isolated() throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(path.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
  }

  private static Void runIn(ClassLoader loader, Class<?> main) throws Exception {
    Thread.currentThread().setContextClassLoader(loader);
    loader.loadClass(main.getName()).getMethod("main", String[].class).invoke(null, (Object) null);
    Thread.currentThread().setContextClassLoader(null);
    return null;
  }

  public static final class UsesNd4j {
    private UsesNd4j() {}

    public static void main(String[] unused) {
      INDArray x = Nd4j.createFromArray(1f, 2f, 3f, 4f).reshape(2, 2);
      assertEquals(7 + 10 + 15 + 22, x.mmul(x).sumNumber().intValue());
    }
  }

  static final class SideBySide {
    public static void main(String[] unused) throws Exception {
      List<Callable<Void>> applications = new ArrayList<>();
      for (ClassLoader loader : List.of(isolated(), isolated())) {
        applications.add(() -> runIn(loader, UsesNd4j.class));
      }
      ExecutorService threads = Executors.newFixedThreadPool(applications.size());
      try {
        for (int round = 0; round < 2; round++) {
          for (Future<Void> result : threads.invokeAll(applications)) {
            result.get();
          }
        }
      } finally {
        threads.shutdown();
      }
    }
  }

  @Test
  void twoIsolatedClassLoadersBothCompute(@TempDir Path root) throws Exception {
    new Machine(root).start(SideBySide.class).succeeds();
  }

  static final class Redeploys {
    public static void main(String[] unused) throws Exception {
      for (int round = 0; round < 3; round++) {
        WeakReference<ClassLoader> undeployed = deploy();
        while (undeployed.get() != null) {
          System.gc();
        }
      }
    }

    private static WeakReference<ClassLoader> deploy() throws Exception {
      try (URLClassLoader loader = isolated()) {
        runIn(loader, Computes.class);
        return new WeakReference<>(loader);
      }
    }
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void aClassLoaderIsCollectedAndTheNextComputes(@TempDir Path root) throws Exception {
    Machine machine = new Machine(root);
    machine.start(Redeploys.class, "-XX:ActiveProcessorCount=2").succeeds();
    Machine.onlyFileIn(machine.temporary);
  }

  static final class Interrupted {
    public static void main(String[] unused) throws Exception {
      Thread.currentThread().interrupt();
      assertEquals(1000, VectorMath.sumSquares(1, new float[1000]));
      assertTrue(Thread.interrupted());
    }
  }

  /** A class that fails to initialise never gets a second try. */
  @Test
  void anInterruptedThreadCanLoadTheLibrary(@TempDir Path root) throws Exception {
    new Machine(root).start(Interrupted.class).succeeds();
  }
}
