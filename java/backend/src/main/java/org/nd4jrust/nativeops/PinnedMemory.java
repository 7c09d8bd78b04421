package org.nd4jrust.nativeops;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4jrust.jni.NativeDevices;
import org.nd4jrust.memory.Pointers;
import org.nd4jrust.memory.Span;

/**
 * Page-locked memory of the host. A program may free it and still hold a cast, an NIO buffer or an
 * array over it, so it goes back to the driver only when all of those are unreachable.
 */
final class PinnedMemory {
  /** So much may be freed and still pinned before a collection is asked for. */
  private static final long ALLOWANCE = 256 << 20;

  /** A small allocation still costs the driver this much, or its equal in bookkeeping. */
  private static final long LEAST_COST = 64 << 10;

  private final Map<Long, Live> live = new HashMap<>();
  private final List<Allocation> retired = new ArrayList<>();
  private long retiredCost;
  private long threshold = ALLOWANCE;

  /** It refers to the object that every view of the memory keeps reachable. */
  private static final class Allocation extends WeakReference<Object> {
    final long address;
    final long cost;

    Allocation(Object owner, long address, long bytes) {
      super(owner);
      this.address = address;
      this.cost = Math.max(bytes, LEAST_COST);
    }
  }

  private static final class Live {
    final Allocation allocation;
    final Pointer pointer;

    Live(long address, long bytes) {
      Object owner = new Object();
      allocation = new Allocation(owner, address, bytes);
      pointer = Pointers.pointer(Span.foreign(address, DataType.UINT8, bytes, owner));
    }
  }

  synchronized Pointer allocate(int device, long bytes) {
    if (retiredCost > threshold) {
      collect();
    }
    long address;
    try {
      address = NativeDevices.allocate(device, true, bytes);
    } catch (OutOfMemoryError exhausted) {
      collect();
      address = NativeDevices.allocate(device, true, bytes);
    }
    Live made = new Live(address, bytes);
    live.put(address, made);
    return made.pointer;
  }

  /** Says whether an allocation began at the address. Its pointer becomes null. */
  synchronized boolean free(long address) {
    Live found = live.remove(address);
    if (found != null) {
      NativeDevices.retire(address);
      found.pointer.setNull();
      retired.add(found.allocation);
      retiredCost += found.allocation.cost;
    }
    return found != null;
  }

  private void collect() {
    System.gc();
    for (int k = retired.size() - 1; k >= 0; k--) {
      if (retired.get(k).get() == null) {
        Allocation dead = retired.remove(k);
        retiredCost -= dead.cost;
        NativeDevices.free(dead.address, true);
      }
    }
    threshold = retiredCost + Math.max(retiredCost, ALLOWANCE);
  }
}
