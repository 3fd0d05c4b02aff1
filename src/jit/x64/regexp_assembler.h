// The vocabulary of the regular expression compiler: its registers, reading the subject, testing a character against a
// set, calling a helper. It knows nothing of programs or of backtracking.
#pragma once

#include <xbyak/xbyak.h>

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "regexp/program.h"

namespace retrace::jit::x64 {

class RegExpAssembler : public Xbyak::CodeGenerator {
 public:
  RegExpAssembler(std::span<uint8_t> buffer, const regexp::Program& program, bool is_wide);

 protected:
  using Label = Xbyak::Label;

  // These survive calls.
  static constexpr Xbyak::Reg64 kState{Xbyak::Operand::RBX};
  static constexpr Xbyak::Reg64 kRegisters{Xbyak::Operand::RBP};
  static constexpr Xbyak::Reg64 kText{Xbyak::Operand::R12};
  static constexpr Xbyak::Reg64 kTop{Xbyak::Operand::R13};  // The newest entry of the backtrack stack.
  static constexpr Xbyak::Reg64 kLength{Xbyak::Operand::R14};
  static constexpr Xbyak::Reg64 kPosition{Xbyak::Operand::R15};
  // These are saved around calls. The rest, rax, rcx and rdx, are scratch.
  static constexpr Xbyak::Reg64 kFrom{Xbyak::Operand::R8};
  static constexpr Xbyak::Reg64 kLast{Xbyak::Operand::R9};
  static constexpr Xbyak::Reg64 kInterrupt{Xbyak::Operand::R10};
  static constexpr Xbyak::Reg64 kTables{Xbyak::Operand::R11};
  static constexpr Xbyak::Reg64 kFloor{Xbyak::Operand::RSI};  // Where the current run began.
  static constexpr Xbyak::Reg64 kStop{Xbyak::Operand::RDI};   // Where it must end.

  Label& new_label() { return labels_.emplace_back(); }
  Xbyak::RegExp unit_address(int32_t offset) const { return kText + kPosition * unit_size_ + offset * unit_size_; }
  void load_unit(const Xbyak::Reg32& into, int32_t offset);

  // Each tests the character in eax, which it may change, and jumps to `target` if membership equals `when`.
  void branch_on_filter(const regexp::Filter& filter, bool when, Label& target);
  void branch_on_set(int32_t set, bool code_points, bool when, Label& target);

  // Each reads the character beside the position into eax and moves past it. There must be one.
  void read_code_point();
  void read_code_point_backward();
  void jump_if_splits_pair(Label& target);

  // Advances by whole vectors over members of the set, and jumps to `found` at the first unit that is none. Falls
  // through near the end of the subject. Emits nothing unless the set leaves out only a few units.
  void skip_by_vectors(const regexp::CharSet& set, Label& found);

  // Calls the helper at that offset in the MatchState, with the state and two numbers. The result is in eax.
  void call_helper(size_t helper, int32_t first, const Xbyak::Reg32& second);

  void load_tables() { lea(kTables, ptr[rip + tables_label_]); }
  void emit_stubs_and_tables();

  const regexp::Program& program_;
  const bool is_wide_;
  const int unit_size_;

 private:
  // Decides a character above Latin-1, out of line.
  struct WideTest {
    Label* entry;
    int32_t set;
    char32_t limit;
    Label* member;
    Label* other;
  };

  void branch_on_bitmap(const regexp::CharSet::Bitmap& bitmap, Label* if_wide, bool when, Label& target);
  void branch_on_range(char32_t first, char32_t last, bool when, Label& target);
  void emit_wide_test(const WideTest& test);
  void combine_surrogates(const Xbyak::Reg32& lead, const Xbyak::Reg32& trail);
  void jump_unless_surrogate(const Xbyak::Reg32& unit, char16_t first, Label& target);
  int32_t vector_of(char32_t unit);

  std::deque<Label> labels_;
  std::vector<WideTest> wide_tests_;
  Label tables_label_;
  std::vector<uint8_t> tables_;
  // Eight bitmaps share a table of 256 bytes, one bit each.
  struct TableBit {
    int32_t table;
    uint8_t mask;
  };
  std::map<regexp::CharSet::Bitmap, TableBit> bitmaps_;
  TableBit next_bit_{0, 0};
};

}  // namespace retrace::jit::x64
