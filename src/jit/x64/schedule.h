// The two steps between the optimizer and the emitter, and what they decide about each node.
#pragma once

#include "jit/x64/backend.h"
#include "jit/x64/registers.h"

namespace retrace::jit::x64 {

struct Placement {
  static constexpr uint32_t kNotSpilled = UINT32_MAX, kRethrow = UINT32_MAX;

  const Node* test = nullptr;  // Of a guard or a branch, whose inputs are now the test's.
  Location result;
  std::span<Location> inputs;
  std::span<Move> moves;              // Made first, in order.
  uint32_t exit = 0;                  // Or kRethrow.
  uint32_t stack_slot = kNotSpilled;  // If the value is ever out of registers, it is stored here as soon as it is made.
};

using Placements = std::span<Placement>;  // By node id.

struct Schedule {
  Placements placements;
  uint32_t shared_count;  // Values with a lower id are used outside their own block. Floating nodes all have id zero.
};

// Removes aliases, which have done their work of keeping things in order, fuses tests into their users, and numbers
// what is left.
Schedule select_instructions(Graph& graph);

// Fills in the rest, and the code's exits and stack size.
void allocate_registers(Graph& graph, const BackendOptions& options, const Schedule& schedule, MachineCode& code);

}  // namespace retrace::jit::x64
