// What the compilers derive from a function's bytecode, and where its loops' machine code is entered.
#pragma once

#include <memory>
#include <vector>

#include "bytecode/liveness.h"
#include "runtime/code.h"
#include "runtime/frame.h"

namespace retrace::jit {

using bytecode::Opcode;
using bytecode::Register;

// Calls `visit(reg, is_written)` with each register that an instruction names.
template <typename Visitor>
void for_each_register(const bytecode::Instruction& instruction, Visitor&& visit) {
  using bytecode::OperandKind;
  for (bytecode::OperandInfo operand : instruction.info().operands()) {
    if (operand.kind == OperandKind::In || operand.kind == OperandKind::Out) {
      visit(instruction.read<Register>(operand), operand.kind == OperandKind::Out);
    } else if (operand.kind == OperandKind::Range) {
      auto range = instruction.read<bytecode::operand::Range>(operand);
      for (uint16_t index = 0; index < range.count; ++index) visit(static_cast<Register>(range.first + index), false);
    }
  }
}

// False if that threw, which the function's call will do again.
bool prepare_quietly(Vm& vm, Code& code);

// Code that runs on a frame of the interpreter leaves these to it.
constexpr bool ends_frame(Opcode opcode) { return opcode >= Opcode::Return && opcode <= Opcode::Await; }

inline std::optional<Register> result_of(const bytecode::Instruction& instruction) {
  std::span<const bytecode::OperandInfo> operands = instruction.info().operands();
  if (operands.empty() || operands[0].kind != bytecode::OperandKind::Out) return std::nullopt;
  return instruction.read<Register>(operands[0]);
}

// Where control ends up from an offset, once it has followed any unconditional jumps.
uint32_t skip_jumps(const bytecode::FunctionBody& body, uint32_t offset);

inline bool is_coroutine(const Code& code) { return code.info->is_async || code.info->is_generator; }
// Whether a call of it can do without a frame of its own.
bool can_be_inlined(const Code& callee, const Code& root, size_t argument_count);

class LoopFacts {
 public:
  LoopFacts(const bytecode::FunctionBody& body, uint32_t index);

  uint32_t header() const { return range_.header; }
  uint32_t first_offset() const { return range_.header + sizeof(bytecode::op::LoopHeader); }
  // Compiled code for the loop gives the frame back at such an offset: outside the loop, or where the frame ends.
  bool is_left_at(uint32_t offset) const;
  const std::vector<uint32_t>& leave_points() const { return leave_points_; }
  const std::vector<Register>& written() const { return written_; }

  const uint8_t* entry;      // Of the first of its trees. Other trees call through this.
  bool is_untraced = false;  // It was blacklisted, or handed to the function compiler.
  std::unique_ptr<CompilerData> trees;
  std::optional<std::vector<Register>> carried;

 private:
  const bytecode::FunctionBody& body_;
  bytecode::Loop range_;
  std::vector<uint32_t> leave_points_;
  std::vector<Register> written_;
};

class FunctionFacts final : public CompilerData {
 public:
  // The code is prepared.
  static FunctionFacts& of(Code& code) {
    if (code.compiler_data == nullptr) [[unlikely]]
      code.compiler_data = std::make_unique<FunctionFacts>(*code.body);
    return static_cast<FunctionFacts&>(*code.compiler_data);
  }
  explicit FunctionFacts(const bytecode::FunctionBody& body) : body_(body), loops_(body.loops.size()) {}

  bytecode::RegisterSet live_in(uint32_t offset) {
    if (!liveness_) liveness_.emplace(body_);
    return liveness_->live_in(offset);
  }

  LoopFacts& loop(uint32_t index) {
    if (loops_[index] == nullptr) [[unlikely]]
      loops_[index] = std::make_unique<LoopFacts>(body_, index);
    return *loops_[index];
  }
  const LoopFacts* existing_loop(uint32_t index) const { return loops_[index].get(); }  // Or null.
  // The registers that the loop writes, and that are live at its header.
  const std::vector<Register>& carried_by(uint32_t loop);
  bool has_untraced_loop() const;
  // Past the last instruction that reads the actual arguments.
  uint32_t end_of_argument_reads();
  void trace(gc::Marker& marker) override;
  void sweep_old(const gc::Marker& marker) override;

  bool is_on_stack = false;             // During a full collection: its code may be running.
  std::unique_ptr<CompilerData> tiers;  // What the function compiler keeps.

 private:
  const bytecode::FunctionBody& body_;
  std::optional<bytecode::Liveness> liveness_;
  std::optional<uint32_t> end_of_argument_reads_;
  std::vector<std::unique_ptr<LoopFacts>> loops_;
};

}  // namespace retrace::jit
