// The conventions of compiled code.
//
//   r14               the Vm                rbp - 8         the argument
//   r15               Value::kNumberTag     below that      stack slots
//   rax, r11, xmm15   scratch               from rsp up     the stack area
//
// In code that is called, the argument is the last field of its Frame, and the first stack slots are the others.
//
// A unit preserves only r14, r15 and rbp. Every instruction reads all its inputs, and takes any exit, before it writes
// its result, so the result may have the register of anything that dies there.
#pragma once

#include <cstdint>
#include <span>

#include "jit/ir/graph.h"

namespace retrace::jit::x64 {

using Register = uint8_t;  // General registers by their encoding, then xmm0 to xmm15.
using RegisterSet = uint32_t;

inline constexpr Register kRax = 0, kRcx = 1, kRdx = 2, kRbx = 3, kRbp = 5, kRsi = 6, kRdi = 7, kR8 = 8, kR9 = 9,
                          kR10 = 10, kR11 = 11, kR12 = 12, kR13 = 13, kXmm0 = 16, kRegisterCount = 32;

constexpr RegisterSet bit(Register reg) { return RegisterSet{1} << reg; }

inline constexpr RegisterSet kCalleeSaved = bit(kRbx) | bit(kR12) | bit(kR13);
inline constexpr RegisterSet kGeneral =
    kCalleeSaved | bit(kRcx) | bit(kRdx) | bit(kRsi) | bit(kRdi) | bit(kR8) | bit(kR9) | bit(kR10);
inline constexpr RegisterSet kFloatingPoint = RegisterSet{0x7fff} << kXmm0;
inline constexpr Register kArgumentRegisters[]{kRdi, kRsi, kRdx, kRcx, kR8, kR9};

inline constexpr int32_t kArgumentOffset = -8;
inline constexpr uint32_t kFrameSlots = 4;
constexpr int32_t stack_slot_offset(uint32_t slot) { return -16 - 8 * static_cast<int32_t>(slot); }

struct Location {
  enum class Kind : uint8_t { None, Register, Stack, Floating };

  static Location in_register(Register reg) { return {Kind::Register, reg}; }
  static Location on_stack(uint32_t slot) { return {Kind::Stack, slot}; }
  static Location of(const Node* floating) { return {Kind::Floating, 0, floating}; }

  bool is_register() const { return kind == Kind::Register; }
  bool is_xmm() const { return is_register() && index >= kXmm0; }
  bool is_constant() const { return node != nullptr && node->is_constant(); }
  bool operator==(const Location&) const = default;

  Kind kind = Kind::None;
  uint32_t index = 0;
  const Node* node = nullptr;
};

struct Move {
  Location to, from;
};

// Orders moves that happen all at once so that none overwrites what another has yet to read, breaking each cycle
// through r11. Empties `moves`.
template <typename Moves, typename Emit>
void sequence_moves(Moves& moves, Emit&& emit) {
  std::erase_if(moves, [](const Move& move) { return move.to == move.from; });
  while (!moves.empty()) {
    size_t remaining = moves.size();
    for (size_t index = moves.size(); index-- > 0;) {
      bool is_still_read = false;
      for (const Move& other : moves) is_still_read |= other.from == moves[index].to;
      if (is_still_read) continue;
      emit(moves[index]);
      moves[index] = moves.back();
      moves.pop_back();
    }
    if (moves.size() < remaining) continue;
    Location blocked = moves.back().to;
    emit(Move{Location::in_register(kR11), blocked});
    for (Move& move : moves) {
      if (move.from == blocked) move.from = Location::in_register(kR11);
    }
  }
}

}  // namespace retrace::jit::x64
