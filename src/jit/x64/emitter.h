// Turns placed nodes into instructions: the blocks in order, then the cold ones, the slow paths, then the exits.
#pragma once

#include <xbyak/xbyak.h>

#include <functional>
#include <optional>
#include <vector>

#include "jit/x64/schedule.h"

namespace retrace::jit::x64 {

// The condition codes, by their encoding.
enum class Flag : uint8_t {
  Overflow = 0,
  Below = 2,
  AboveEqual,
  Equal,
  NotEqual,
  BelowEqual,
  Above,
  Sign,
  NotSign,
  Parity,
  NoParity,
  Less,
  GreaterEqual,
  LessEqual,
  Greater,
  Always,
};
constexpr Flag operator!(Flag flag) { return static_cast<Flag>(static_cast<uint8_t>(flag) ^ 1); }

class Emitter : private Xbyak::CodeGenerator {
 public:
  Emitter(std::span<uint8_t> buffer, Graph& graph, const BackendOptions& options, Placements placements,
          MachineCode& code);

  bool run();  // False if the buffer was too small.

 private:
  using Reg64 = Xbyak::Reg64;
  using Reg32 = Xbyak::Reg32;
  using Xmm = Xbyak::Xmm;
  using Address = Xbyak::Address;

  // Xbyak's own labels are kept in hash tables, which cost more than encoding does.
  enum class Target : uint32_t {};
  struct ShortJump {
    size_t end;
  };

  // emitter.cpp: layout, control flow, and operands.
  void emit_block(const Block* block);
  void emit_node(const Node* node);
  void emit_branch();
  void emit_switch();
  void emit_exits();
  void emit_binder();
  void note_site();
  void spill_if_needed(const Node* value);
  const Block* destination(const Block* block) const;
  void go_to(const Block* block);

  Target make_target();
  void bind(Target target);
  void jump(Flag flag, Target target);
  void call_local(Target target);
  ShortJump skip(Flag flag);
  void land(ShortJump from);
  Target exit_target() {
    if (placement_->exit != Placement::kRethrow) return static_cast<Target>(first_exit_target_ + placement_->exit);
    return rethrow_ ? *rethrow_ : rethrow_.emplace(make_target());
  }
  void exit_if(Flag flag) { jump(flag, exit_target()); }
  // Runs `body` out of line if the flag holds, with the same operands, and comes back to where the result is bound.
  [[nodiscard]] Target slow_path(Flag flag, std::function<void(Target resume)> body);
  [[nodiscard]] Target rare_path(Target entry, std::function<void(Target resume)> body);  // The same, from any jumps.
  void call_preserving(FixedSlot function, const Reg64& first, const Reg64& second);

  Xbyak::RegRip table_slot(size_t slot) const;
  Xbyak::RegRip table_slot(FixedSlot slot) const { return table_slot(static_cast<size_t>(slot)); }
  Address literal(uint64_t bits);
  void move(const Location& to, const Location& from);
  void materialize(const Reg64& to, const Node* floating);
  const Location& input(size_t index) const { return placement_->inputs[index]; }
  // The input's register or, for a floating one, `scratch` with the value in it.
  Reg64 gpr(size_t index, const Reg64& scratch);
  Reg32 int32(size_t index, const Reg64& scratch) { return gpr(index, scratch).cvt32(); }
  Xmm real(size_t index);
  void load_input(const Xbyak::Reg& to, size_t index) { move(location_of(to), input(index)); }
  Xbyak::RegExp address(size_t index, const Reg64& scratch);
  static Location location_of(const Xbyak::Reg& reg) {
    return Location::in_register(static_cast<Register>(reg.getIdx() + (reg.isXMM() ? kXmm0 : 0)));
  }
  Reg64 result() const { return Reg64(static_cast<int>(placement_->result.index)); }
  Reg32 result32() const { return result().cvt32(); }
  Xmm result_real() const { return Xmm(static_cast<int>(placement_->result.index - kXmm0)); }

  // Calls `use` with the input as a register, an immediate or a table slot.
  template <typename Use>
  void with_int32(size_t index, Use&& use) {
    const Location& location = input(index);
    if (location.is_constant()) return use(static_cast<uint32_t>(location.node->int32()));
    if (location.is_register()) return use(Reg32(static_cast<int>(location.index)));
    use(dword[table_slot(static_cast<size_t>(location.node->immediate))]);
  }
  template <typename Use>
  void with_real(size_t index, Use&& use) {
    if (input(index).is_register()) return use(real(index));
    use(literal(static_cast<uint64_t>(input(index).node->immediate)));
  }

  // emit_calls.cpp. Like those below, `emit_call_or_return` gives false for an op that is not its own.
  bool emit_call_or_return();
  void emit_prologue();
  void emit_epilogue();
  void emit_prologue_failure();
  void emit_c_call();
  void emit_call_value();

  // emit_properties.cpp
  bool emit_property_access();
  void emit_probe();
  void emit_load_property();
  void emit_store_property();
  void emit_inherits_from();

  // emit_arithmetic.cpp
  bool emit_arithmetic();
  void emit_wrapping();
  void emit_checked_sum();
  void emit_checked_product();
  void emit_signed_division();
  void emit_quotient();
  void emit_remainder();
  void emit_shift();
  void emit_double_arithmetic();
  bool emit_conversion();
  void emit_int32_test();
  void emit_double_to_int32();
  void emit_truncation(const Xmm& value);
  void emit_unbox_number();
  void emit_truncate_number();

  // emit_tests.cpp
  bool emit_test_or_guard();
  void jump_on_test(const Node* test, bool outcome, Target target);
  void jump_on_link(const Node* test, bool outcome, Target target);
  Flag emit_comparison(const Node* test);
  void jump_unless_type(const Reg64& value, TypeSet wanted, TypeSet possible, Target target);
  void emit_test_result();
  void jump_unless_cell(const Reg64& value, TypeSet possible, Target target);
  // These go to one of the two targets, or else fall through with a flag that means true.
  Flag emit_truthiness(const Node* test, Target if_true, Target if_false);
  Flag emit_object_type_test(const Node* test, Target if_true, Target if_false);
  Flag emit_equality(const Node* test, Target if_true, Target if_false);

  // emit_memory.cpp
  bool emit_memory_access();
  void emit_store(const Xbyak::RegExp& where, size_t value);
  Xbyak::RegExp element(size_t base, size_t index, int scale);
  void emit_extend_elements();
  void emit_load_typed();
  void emit_store_typed();
  void emit_barrier();
  void emit_allocate();
  void emit_load_code_unit();

  struct SlowPath {
    const Node* node;
    Target entry, resume;
    std::function<void(Target)> body;
  };
  struct Fixup {
    size_t end;
    Target target;
  };

  Graph& graph_;
  const BackendOptions& options_;
  Placements placements_;
  MachineCode& code_;
  size_t first_exit_target_ = graph_.blocks.size();
  const Node* node_ = nullptr;
  const Placement* placement_ = nullptr;
  const Block* next_block_ = nullptr;
  std::optional<Target> binder_, rethrow_, prologue_failure_;
  std::pmr::vector<size_t> targets_;  // Those of the blocks, of the exits, and then the rest.
  std::pmr::vector<Fixup> fixups_;
  std::pmr::vector<SlowPath> slow_paths_;
};

}  // namespace retrace::jit::x64
