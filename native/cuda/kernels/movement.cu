// Kernels that move or convert elements of any type.
#include "condition.cuh"
#include "operand.cuh"

struct Copy {
  i64 len;
  Operand x, z;
};

KERNEL(copy, Copy) {
  const auto items = own_items(p.len);
  if (items.count == 0) return;
  u64 bits[ITEMS];
  p.x.fetch(items, bits);
  const DType from = p.x.elements.dtype, to = p.z.elements.dtype;
  if (from != to) {
    EACH(k, ITEMS) bits[k] = converted(bits[k], from, to);
  }
  p.z.store(items, bits);
}

struct Choose {
  i64 len;
  Condition condition;
  Operand tested, failed, passed, z;
};

KERNEL(choose, Choose) {
  const i64 number = thread_number();
  if (number >= p.len) return;
  const Operand& chosen = p.condition.holds(p.tested.at<double>(number)) ? p.passed : p.failed;
  const u64 bits = chosen.elements.bits_at(offset_of(chosen.walk, number));
  const Elements& z = p.z.elements;
  z.set_bits(offset_of(p.z.walk, number), converted(bits, chosen.elements.dtype, z.dtype));
}

struct Gather {
  i64 len;
  // Moves in the target, within a tensor of the source, and in the indices.
  Walk<3> walk;
  // From an index to the start of its tensor.
  Walk<1> tensors;
  const i64* indices;
  Elements x, z;
};

KERNEL(gather, Gather) {
  if (thread_number() >= p.len) return;
  i64 at[3];
  locate(p.walk, thread_number(), at);
  p.z.set_bits(at[0], p.x.bits_at(at[1] + offset_of(p.tensors, p.indices[at[2]])));
}
