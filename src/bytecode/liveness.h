// Which registers may be read before they are next written. An instruction that a handler covers also keeps alive
// whatever the handler needs.
//
// Only the set at the start of each block is stored, and equal sets are stored once; blocks are short, so the set at
// any other instruction is a few steps away.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "bytecode/function.h"

namespace retrace::bytecode {

class RegisterSet {
 public:
  bool contains(Register reg) const { return reg / 64U < words_.size() && (words_[reg / 64] >> reg % 64 & 1) != 0; }

  // In increasing order.
  template <typename Callback>
  void for_each(Callback&& callback) const {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t word = words_[i]; word != 0; word &= word - 1) {
        callback(static_cast<Register>(i * 64 + std::countr_zero(word)));
      }
    }
  }

 private:
  friend class Liveness;
  explicit RegisterSet(std::vector<uint64_t> words) : words_(std::move(words)) {}

  std::vector<uint64_t> words_;
};

class Liveness {
 public:
  // The body must outlive it.
  explicit Liveness(const FunctionBody& body);

  bool is_live_in(uint32_t offset, Register reg) const;
  RegisterSet live_in(uint32_t offset) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  using Words = std::vector<uint64_t>;

  // A run of instructions that is entered at its top, jumps only at its end, and has one handler.
  struct Block {
    uint32_t start;
    uint32_t handler = kNone;  // A block.
    uint32_t live = 0;         // Where its set is in `sets_`.
  };

  void find_blocks();
  void solve();
  uint32_t block_at(uint32_t offset) const;
  void add_live_in(uint32_t block, Words& live) const;
  void compute(uint32_t block, uint32_t offset, Words& live) const;

  const FunctionBody& body_;
  size_t words_per_set_;
  std::vector<Block> blocks_;  // Ends with one that marks the end of the code.
  Words sets_;
};

}  // namespace retrace::bytecode
