package org.nd4jrust.memory;

import java.lang.ref.Reference;
import org.nd4jrust.jni.NativeCuda;

/**
 * Whether arrays may live on a GPU, and what that must be told about the host's use of them.
 *
 * <p>Native code knows which copy of each byte is current. It hears from here when memory changes
 * hands, and when a program gets a way to reach it that no op sees.
 */
public final class Residence {
  private static final String DEVICE = "nd4jrust.device";

  /** A launch takes about as long as the CPU needs for this much. */
  private static final long LEAST_BYTES = 128 << 10;

  /** The driver's number for the GPU, or -1 for none. */
  public static final int ORDINAL = ordinalOf(System.getProperty(DEVICE, "cpu"));

  /** A constant, so that compiled code for the CPU has no trace of the GPU. */
  public static final boolean ON_GPU = ORDINAL >= 0;

  static {
    if (ON_GPU) {
      NativeCuda.start(
          ORDINAL,
          Sizes.ofProperty(LEAST_BYTES, "nd4jrust.cuda.leastBytes"),
          Boolean.parseBoolean(System.getProperty("nd4jrust.cuda.cublas", "true")),
          Boolean.getBoolean("nd4jrust.cuda.audit"),
          () -> Allocator.get().collectNow());
    }
  }

  private Residence() {}

  private static int ordinalOf(String device) {
    if (device.equalsIgnoreCase("cpu")) {
      return -1;
    } else if (device.equalsIgnoreCase("cuda")) {
      return 0;
    } else if (device.matches("(?i)cuda:\\d{1,4}")) {
      return Integer.parseInt(device.substring("cuda:".length()));
    }
    throw new IllegalArgumentException(
        DEVICE + " must be cpu, cuda, or such as cuda:1, but is '" + device + "'");
  }

  /** Lets a block that has just been issued live on the GPU. */
  static void adopt(long address, long bytes) {
    if (ON_GPU) {
      NativeCuda.adopt(address, bytes);
    }
  }

  /** Drops the GPU's copy of a block, which from now on is the host's alone. */
  static void release(long address) {
    if (ON_GPU) {
      NativeCuda.release(address);
    }
  }

  /** Forgets what some memory held for its last owner. Zeros are written when they are needed. */
  static void renew(long address, long bytes, boolean zeroed) {
    if (ON_GPU && bytes > 0) {
      NativeCuda.renew(address, bytes, zeroed);
    }
  }

  /** Keeps a span's values on the host for as long as {@code user} is reachable. */
  static void exposeTo(Object user, Span span) {
    if (ON_GPU && span.length > 0) {
      long handle = NativeCuda.expose(span.address, span.bytes());
      Holds.after(user, () -> NativeCuda.conceal(handle));
    }
  }

  /** Keeps a span mapped and its values on the host during an action, and leaves them there. */
  public static void whileOnHost(Span span, Runnable action) {
    long handle = ON_GPU && span.length > 0 ? NativeCuda.expose(span.address, span.bytes()) : 0;
    try {
      action.run();
    } finally {
      if (handle != 0) {
        NativeCuda.conceal(handle);
      }
      Reference.reachabilityFence(span);
    }
  }
}
