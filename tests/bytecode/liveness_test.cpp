#include "bytecode/liveness.h"

#include <algorithm>
#include <map>
#include <set>

#include "bytecode/compiled.h"
#include "bytecode/control_flow.h"

namespace retrace::bytecode {
namespace {

using Registers = std::set<Register>;

Registers live_in(const Liveness& liveness, uint32_t offset) {
  Registers live;
  liveness.live_in(offset).for_each([&](Register reg) { live.insert(reg); });
  return live;
}

// The parameters, counted from 0, that are live at the function's first instruction of this kind.
Registers parameters_live_at(const char* source, Opcode opcode) {
  std::unique_ptr<FunctionInfo> function = compile_function(source);
  const FunctionBody& body = *function->body;
  uint32_t offset = 0;
  while (body.at(offset)->opcode != opcode) offset += body.at(offset)->info().size;
  Registers parameters;
  for (uint32_t index = 0; index < body.parameter_count; ++index) {
    if (Liveness(body).is_live_in(offset, kFirstParameter + index)) parameters.insert(index);
  }
  return parameters;
}

TEST(Liveness, EndsAtTheLastReadAndAtAWrite) {
  EXPECT_EQ(parameters_live_at("function f(a, b, c) { a.x; g(); b = 1; return b + c }", Opcode::Call), Registers{2});
}

TEST(Liveness, GoesRoundALoop) {
  EXPECT_EQ(parameters_live_at("function f(a, b) { b.x; while (a) g() }", Opcode::Call), Registers{0});
}

TEST(Liveness, AHandlerNeedsTheValueFromBeforeAWriteThatFails) {
  EXPECT_EQ(parameters_live_at("function f(a, b) { try { a = g(); b = 1 } catch { return a } }", Opcode::Call),
            Registers{0});
}

// The equations as a textbook has them, an instruction at a time.
std::map<uint32_t, Registers> solve_plainly(const FunctionBody& body) {
  std::map<uint32_t, Registers> live;
  std::vector<uint32_t> offsets = instruction_offsets(body);
  std::ranges::reverse(offsets);
  for (bool changed = true; std::exchange(changed, false);) {
    for (uint32_t offset : offsets) {
      const Instruction& instruction = *body.at(offset);
      Registers set;
      auto add = [&](const auto& registers) { set.insert(registers.begin(), registers.end()); };
      for (uint32_t target : jump_targets(body, offset)) add(live[target]);
      if (falls_through(instruction.opcode)) add(live[offset + instruction.info().size]);
      for (Register reg : registers_of(instruction, OperandKind::Out)) set.erase(reg);
      add(inputs_of(instruction));
      if (std::optional<uint32_t> handler = body.handler_for(offset)) add(live[*handler]);
      changed |= std::exchange(live[offset], set) != set;
    }
  }
  return live;
}

TEST(Liveness, AgreesWithThePlainSolutionEverywhere) {
  for_each_function_in_the_tests([](const FunctionInfo& function) {
    Liveness liveness(*function.body);
    for (const auto& [offset, expected] : solve_plainly(*function.body)) {
      ASSERT_EQ(live_in(liveness, offset), expected) << "at " << offset;
    }
  });
}

}  // namespace
}  // namespace retrace::bytecode
