package org.nd4jrust.nativeops;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import org.nd4jrust.memory.Residence;

/**
 * Defines {@code RustNativeOps}: {@link HostOps} or {@link CudaOps}, with each missing method
 * throwing {@link Refusals#of} its name. A {@code Proxy} would not do, since ND4J wants a class
 * that it can load by name and construct. The layout is that of chapter 4 of the Java Virtual
 * Machine Specification.
 */
public final class RefusingSubclass {
  private static final String PACKAGE = "org/nd4jrust/nativeops/";
  private static final int JAVA_11 = 55;
  private static final int ACC_SUPER = 0x20;

  private static final int UTF8 = 1;
  private static final int CLASS = 7;
  private static final int STRING = 8;
  private static final int METHOD = 10;
  private static final int NAME_AND_TYPE = 12;

  private static final byte ALOAD_0 = 0x2a;
  private static final byte LDC_W = 0x13;
  private static final byte INVOKESPECIAL = (byte) 0xb7;
  private static final byte INVOKESTATIC = (byte) 0xb8;
  private static final byte RETURN = (byte) 0xb1;
  private static final byte ATHROW = (byte) 0xbf;

  private static boolean defined;

  private final Section constants = new Section();
  private final Section methods = new Section();

  private RefusingSubclass() {}

  /** Makes the class loadable, if it is not yet. */
  public static synchronized void define() {
    try {
      if (!defined) {
        MethodHandles.lookup().defineClass(new RefusingSubclass().assemble());
        defined = true;
      }
    } catch (IOException | IllegalAccessException cause) {
      throw new IllegalStateException("cannot define the NativeOps class", cause);
    }
  }

  private byte[] assemble() throws IOException {
    short self = constant(CLASS, text(PACKAGE + "RustNativeOps"));
    Class<?> working = Residence.ON_GPU ? CudaOps.class : HostOps.class;
    short parent = constant(CLASS, text(working.getName().replace('.', '/')));
    short code = text("Code");
    short construct = methodOf(parent, "<init>", "()V");
    short refuse =
        methodOf(
            constant(CLASS, text(PACKAGE + "Refusals")),
            "of",
            "(Ljava/lang/String;)Ljava/lang/RuntimeException;");

    ByteBuffer body = ByteBuffer.allocate(5);
    body.put(ALOAD_0).put(INVOKESPECIAL).putShort(construct).put(RETURN);
    method(text("<init>"), MethodType.methodType(void.class), code, body.array());
    for (Method missing : working.getMethods()) {
      if (Modifier.isAbstract(missing.getModifiers())) {
        short name = text(missing.getName());
        body = ByteBuffer.allocate(7);
        body.put(LDC_W).putShort(constant(STRING, name));
        body.put(INVOKESTATIC).putShort(refuse).put(ATHROW);
        MethodType type =
            MethodType.methodType(missing.getReturnType(), missing.getParameterTypes());
        method(name, type, code, body.array());
      }
    }

    Section file = new Section();
    file.out.writeInt(0xcafebabe);
    file.shorts(0, JAVA_11, constants.count + 1);
    constants.bytes.writeTo(file.out);
    int flags = Modifier.PUBLIC | Modifier.FINAL | ACC_SUPER;
    file.shorts(flags, self, parent, /* interfaces */ 0, /* fields */ 0, methods.count);
    methods.bytes.writeTo(file.out);
    file.shorts(/* attributes */ 0);
    return file.bytes.toByteArray();
  }

  private short text(String value) throws IOException {
    constants.out.writeByte(UTF8);
    constants.out.writeUTF(value);
    return ++constants.count;
  }

  private short constant(int tag, int... references) throws IOException {
    constants.out.writeByte(tag);
    constants.shorts(references);
    return ++constants.count;
  }

  private short methodOf(short owner, String name, String type) throws IOException {
    return constant(METHOD, owner, constant(NAME_AND_TYPE, text(name), text(type)));
  }

  private void method(short name, MethodType type, short code, byte[] body) throws IOException {
    methods.shorts(Modifier.PUBLIC, name, text(type.toMethodDescriptorString()));
    methods.shorts(/* attributes */ 1, code);
    methods.out.writeInt(body.length + 4 * Short.BYTES + Integer.BYTES);
    // A parameter takes at most two local slots.
    methods.shorts(/* stack */ 1, 1 + 2 * type.parameterCount());
    methods.out.writeInt(body.length);
    methods.out.write(body);
    methods.shorts(/* handlers */ 0, /* attributes */ 0);
    methods.count++;
  }

  private static final class Section {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final DataOutputStream out = new DataOutputStream(bytes);
    short count;

    void shorts(int... values) throws IOException {
      for (int value : values) {
        out.writeShort(value);
      }
    }
  }
}
