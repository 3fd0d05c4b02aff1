// Builds a FunctionBody: instructions, forward jumps, constants and positions. It knows whether control can reach the
// next instruction, and drops those that it cannot, so the generator never has to ask.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "bytecode/control_flow.h"
#include "bytecode/function.h"
#include "bytecode/ops.h"
#include "syntax/names.h"

namespace retrace::bytecode {

// A place further on. Until it is bound, the jumps to it form a list through their targets.
struct Label {
  static constexpr uint32_t kUnused = UINT32_MAX;
  uint32_t last_jump = kUnused;
};

class Emitter {
 public:
  explicit Emitter(syntax::NameTable& names);

  FunctionBody& body() { return *body_; }
  std::unique_ptr<FunctionBody> finish();

  uint32_t offset() const { return size_; }
  bool is_reachable() const { return is_reachable_; }

  template <typename Op, typename... Operands>
  void emit(Operands... operands) {
    static_assert(sizeof...(Operands) == kInfoOf<Op>.operand_count);
    if (!is_reachable_) return;
    Op instruction(Op::kOpcode, encode(operands)...);
    __builtin_memcpy(extend(sizeof(Op)), &instruction, sizeof(Op));
    is_reachable_ = falls_through(Op::kOpcode);
  }

  // The target, which is every jump's last operand, is left out.
  template <typename Op = op::Jump, typename... Operands>
  void jump(Label& label, Operands... operands) {
    if (!is_reachable_) return;
    uint32_t previous = std::exchange(label.last_jump, size_);
    emit<Op>(operands..., previous);
  }
  void bind(Label& label);

  void move(Register result, Register source) {
    if (result != source) emit<op::Move>(result, source);
  }

  // Gives the loop's index, unless it cannot be reached.
  std::optional<uint32_t> begin_loop(uint32_t position);
  void end_loop(std::optional<uint32_t> loop);

  // Starts the handler of [start, end) here, with the exception in `result`.
  void begin_handler(uint32_t start, uint32_t end, Register result);
  // Says that a switch table leads here.
  void mark_reachable() { is_reachable_ = true; }

  // What an error in the next instructions points at, and the expression that it names.
  void mark(uint32_t position, uint32_t subject_start = 0, uint32_t subject_end = 0);

  uint32_t name(syntax::Name* name);
  uint32_t string(std::string_view text);
  uint32_t number(double value);
  uint32_t cache() { return body_->cache_count++; }

 private:
  template <typename T>
  static auto encode(T operand) {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<operand::Small>(operand);
    } else {
      return operand;
    }
  }
  uint8_t* extend(size_t bytes) {
    if (size_ + bytes > body_->code.size()) [[unlikely]] {
      grow();
    }
    return body_->code.data() + std::exchange(size_, size_ + bytes);
  }
  void grow();
  uint32_t add_string(std::string_view text);

  syntax::NameTable& names_;
  uint32_t stamp_;
  std::unique_ptr<FunctionBody> body_;
  uint32_t size_ = 0;
  bool is_reachable_ = true;
};

}  // namespace retrace::bytecode
