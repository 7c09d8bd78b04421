// Shares a block among outputs. The threads of one output, its lanes, then pool what they found.
#pragma once

#include "operand.cuh"

// An array that is cut into tensors, one for each output.
struct Tensors {
  Operand terms;
  Walk<1> starts;
};

struct Teams {
  i64 outputs, terms;
  // A power of two that divides the block.
  i64 lanes;
  // Whether neighbouring threads are lanes of one output, and not the same lane of several.
  i64 lanes_are_adjacent;
};

struct Member {
  i64 output;
  int lane, lanes;
  // How many threads on the next lane is.
  int spacing;
  // The last block may have teams to spare. They must still reach every barrier.
  bool has_output;
};

INLINE Member member_of(const Teams& teams) {
  const int thread = threadIdx.x, lanes = int(teams.lanes), count = blockDim.x / lanes;
  const bool adjacent = teams.lanes_are_adjacent;
  const i64 output = i64(blockIdx.x) * count + (adjacent ? thread / lanes : thread % count);
  const int lane = adjacent ? thread % lanes : thread / count;
  return {output, lane, lanes, adjacent ? 1 : count, output < teams.outputs};
}

// Merges the states of a team in a fixed tree, and gives the result to every lane.
template <class Fold>
INLINE Fold pooled(const Member& self, Fold own) {
  __shared__ Fold states[MOST_THREADS];
  if (self.lanes == 1) return own;
  const int thread = threadIdx.x;
  states[thread] = own;
#pragma unroll 1
  for (int half = self.lanes / 2; half > 0; half /= 2) {
    __syncthreads();
    if (self.lane < half) {
      states[thread] = states[thread].merged(states[thread + half * self.spacing]);
    }
  }
  __syncthreads();
  return states[thread - self.lane * self.spacing];
}
