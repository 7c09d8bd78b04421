package org.nd4jrust.ops;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** Refusals that name what is missing. */
public final class Unsupported {
  private Unsupported() {}

  /** The exception for one operation. */
  public static UnsupportedOperationException operation(String name) {
    return new UnsupportedOperationException("nd4j-rust does not implement " + name);
  }

  /** An object that refuses every method of an interface. */
  public static <T> T all(Class<T> api) {
    Object identity = new Object();
    InvocationHandler refusal =
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() != Object.class) {
            throw operation(api.getSimpleName() + "." + method.getName());
          }
          return method.getName().equals("equals")
              ? proxy == arguments[0]
              : method.invoke(identity);
        };
    return api.cast(Proxy.newProxyInstance(api.getClassLoader(), new Class<?>[] {api}, refusal));
  }
}
