// What bytecode/ops.h promises to every tier.
#include <algorithm>
#include <map>
#include <set>

#include "bytecode/compiled.h"
#include "bytecode/control_flow.h"
#include "bytecode/printer.h"

namespace retrace::bytecode {
namespace {

TEST(Invariants, AnOpWritesAtMostOneRegisterAndReadsAtMostThreeOperands) {
  for (const OpInfo& info : kOpInfo) {
    auto count = [&](OperandKind kind) { return std::ranges::count(info.operands(), kind, &OperandInfo::kind); };
    EXPECT_EQ(count(OperandKind::Out), info.operand_array[0].kind == OperandKind::Out ? 1 : 0) << info.name;
    EXPECT_LE(count(OperandKind::In) + count(OperandKind::Range), 3) << info.name;
  }
}

TEST(Invariants, OperandsAreInRange) {
  for_each_function_in_the_tests([](const FunctionInfo& function) {
    const FunctionBody& body = *function.body;
    std::vector<uint32_t> offsets = instruction_offsets(body);
    std::set<uint32_t> caches;
    for (uint32_t offset : offsets) {
      const Instruction& instruction = *body.at(offset);
      for (Register reg : inputs_of(instruction)) ASSERT_LT(reg, body.register_count);
      for (Register reg : registers_of(instruction, OperandKind::Out)) {
        ASSERT_TRUE(reg != kCalleeRegister && reg < body.register_count);
      }
      for (uint32_t target : jump_targets(body, offset)) ASSERT_TRUE(std::ranges::binary_search(offsets, target));
      for (OperandInfo info : instruction.info().operands()) {
        if (info.kind != OperandKind::Name && info.kind != OperandKind::Cache) continue;
        auto index = instruction.read<uint32_t>(info);
        ASSERT_TRUE(info.kind == OperandKind::Name ? index < body.strings.size()
                                                   : index < body.cache_count && caches.insert(index).second);
      }
    }
    ASSERT_FALSE(falls_through(body.at(offsets.back())->opcode));
    ASSERT_TRUE(std::ranges::is_sorted(body.positions, {}, &PositionEntry::offset));
  });
}

void check_edge(const FunctionBody& body, uint32_t from, uint32_t to) {
  ASSERT_EQ(to <= from, body.at(from)->opcode == Opcode::JumpBack) << print(body, from);
  for (Loop loop : body.loops) {
    ASSERT_FALSE(from < loop.header && to > loop.header && to < loop.end) << "into a loop: " << print(body, from);
  }
}

TEST(Invariants, LoopsNestAndAreEnteredAtTheirHeaders) {
  for_each_function_in_the_tests([](const FunctionInfo& function) {
    const FunctionBody& body = *function.body;
    std::vector<Loop> open;
    for (uint32_t offset : instruction_offsets(body)) {
      const Instruction& instruction = *body.at(offset);
      for (uint32_t target : jump_targets(body, offset)) check_edge(body, offset, target);
      if (instruction.opcode == Opcode::LoopHeader) {
        open.push_back(body.loops.at(instruction.as<op::LoopHeader>().loop));
        ASSERT_EQ(open.back().header, offset);
      } else if (instruction.opcode == Opcode::JumpBack) {
        ASSERT_FALSE(open.empty());
        ASSERT_EQ(jump_targets(body, offset)[0], open.back().header);
        ASSERT_EQ(offset + sizeof(op::JumpBack), open.back().end);
        open.pop_back();
      }
    }
    ASSERT_TRUE(open.empty());
  });
}

TEST(Invariants, AHandlerFollowsWhatItCovers) {
  for_each_function_in_the_tests([](const FunctionInfo& function) {
    const FunctionBody& body = *function.body;
    ASSERT_TRUE(std::ranges::is_sorted(body.handlers, {}, &Handler::target));
    for (Handler handler : body.handlers) {
      ASSERT_TRUE(handler.start < handler.end && handler.end <= handler.target);
      ASSERT_EQ(body.at(handler.target)->opcode, Opcode::Catch);
      check_edge(body, handler.start, handler.target);
    }
  });
}

// Follows every path, keeping the worst that each register may hold. What a scope's slot holds is not known here.
class RegisterFlow {
 public:
  enum Content : uint8_t { kValue, kEmpty, kUnwritten };
  using State = std::vector<Content>;

  explicit RegisterFlow(const FunctionBody& body) : body_(body) {
    State entry(body.register_count, kUnwritten);
    std::fill_n(entry.begin(), kFirstParameter + body.parameter_count, kValue);
    reach(0, entry);
    while (!pending_.empty()) step(pending_.extract(pending_.begin()).value());
  }

  std::map<uint32_t, State> before;

 private:
  void reach(uint32_t offset, const State& state) {
    auto [known, is_new] = before.emplace(offset, state);
    State merged = state;
    for (size_t reg = 0; reg < state.size(); ++reg) merged[reg] = std::max(state[reg], known->second[reg]);
    if (std::exchange(known->second, merged) != merged || is_new) pending_.insert(offset);
  }

  static Content result_of(const Instruction& instruction, const State& state) {
    switch (instruction.opcode) {
      case Opcode::Move:
        return state[instruction.as<op::Move>().source];
      case Opcode::LoadEmpty:
      case Opcode::ForInNext:
      case Opcode::IteratorStep:
      case Opcode::IteratorSkip:
        return kEmpty;
      default:
        return kValue;
    }
  }

  void step(uint32_t offset) {
    const Instruction& instruction = *body_.at(offset);
    State state = before[offset];
    if (std::optional<uint32_t> handler = body_.handler_for(offset)) reach(*handler, state);
    Content result = result_of(instruction, state);
    for (Register reg : registers_of(instruction, OperandKind::Range)) state[reg] = kUnwritten;
    for (Register reg : registers_of(instruction, OperandKind::Out)) state[reg] = result;
    if (instruction.opcode == Opcode::CheckInitialized) state[instruction.as<op::CheckInitialized>().value] = kValue;
    State taken = state;
    if (instruction.opcode == Opcode::JumpIfEmpty) {
      const auto& test = instruction.as<op::JumpIfEmpty>();
      (test.when != 0 ? state : taken)[test.value] = kValue;
    }
    for (uint32_t target : jump_targets(body_, offset)) reach(target, taken);
    if (falls_through(instruction.opcode)) reach(offset + instruction.info().size, state);
  }

  const FunctionBody& body_;
  std::set<uint32_t> pending_;
};

TEST(Invariants, RegistersAreWrittenBeforeTheyAreReadAndEmptyStaysWhereItBelongs) {
  const std::set<Opcode> take_empty{Opcode::Move,   Opcode::JumpIfEmpty, Opcode::CheckInitialized, Opcode::NewArray,
                                    Opcode::Append, Opcode::DefineClass, Opcode::DerivedResult};
  for_each_function_in_the_tests([&](const FunctionInfo& function) {
    const FunctionBody& body = *function.body;
    for (const auto& [offset, state] : RegisterFlow(body).before) {
      auto worst = take_empty.contains(body.at(offset)->opcode) ? RegisterFlow::kEmpty : RegisterFlow::kValue;
      for (Register reg : inputs_of(*body.at(offset))) {
        ASSERT_LE(state[reg], worst) << 'r' << reg << " at " << offset << " in " << print(function);
      }
    }
  });
}

}  // namespace
}  // namespace retrace::bytecode
