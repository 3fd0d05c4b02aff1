#include "bytecode/liveness.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>

#include "bytecode/control_flow.h"

namespace retrace::bytecode {

namespace {

constexpr uint32_t kLongestBlock = 32;  // In instructions. It bounds the cost of a query.

template <typename Callback>
void for_each_jump_target(const FunctionBody& body, uint32_t offset, Callback callback) {
  const Instruction& instruction = *body.at(offset);
  for (OperandInfo info : instruction.info().operands()) {
    if (info.kind == OperandKind::Jump) callback(offset + instruction.read<operand::Jump>(info));
  }
  if (instruction.opcode != Opcode::Switch) return;
  for (uint32_t target : body.switch_tables[instruction.as<op::Switch>().table].targets) callback(target);
}

// Turns the set after an instruction into the set before it. `Out` comes first among the operands.
void step_back(const Instruction& instruction, std::span<uint64_t> live) {
  auto add = [live](uint32_t reg) { live[reg / 64] |= uint64_t{1} << reg % 64; };
  for (OperandInfo info : instruction.info().operands()) {
    if (info.kind == OperandKind::Out) {
      auto reg = instruction.read<Register>(info);
      live[reg / 64] &= ~(uint64_t{1} << reg % 64);
    } else if (info.kind == OperandKind::In) {
      add(instruction.read<Register>(info));
    } else if (info.kind == OperandKind::Range) {
      auto [first, count] = instruction.read<operand::Range>(info);
      for (uint32_t i = 0; i < count; ++i) add(first + i);
    }
  }
}

}  // namespace

Liveness::Liveness(const FunctionBody& body)
    : body_(body), words_per_set_((body.register_count + 63) / 64), sets_(words_per_set_) {
  find_blocks();
  solve();
}

void Liveness::find_blocks() {
  auto size = static_cast<uint32_t>(body_.code.size());
  std::vector<uint32_t> starts{0, size};
  for (const Handler& handler : body_.handlers)
    starts.insert(starts.end(), {handler.start, handler.end, handler.target});
  uint32_t length = 0;
  for (uint32_t offset = 0; offset < size;) {
    size_t known = starts.size();
    for_each_jump_target(body_, offset, [&](uint32_t target) { starts.push_back(target); });
    bool ends_block = starts.size() > known || !falls_through(body_.at(offset)->opcode) || ++length == kLongestBlock;
    offset += body_.at(offset)->info().size;
    if (!ends_block) continue;
    starts.push_back(offset);
    length = 0;
  }
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  for (uint32_t start : starts) blocks_.push_back({start});

  for (const Handler& handler : body_.handlers) {
    uint32_t target = block_at(handler.target);
    for (uint32_t block = block_at(handler.start); blocks_[block].start < handler.end; ++block) {
      if (blocks_[block].handler == kNone) blocks_[block].handler = target;
    }
  }
}

// Backwards, until nothing changes. Only JumpBack looks at a block that the pass has not reached yet.
void Liveness::solve() {
  std::unordered_multimap<size_t, uint32_t> stored;
  Words live(words_per_set_);
  auto is_at = [&](uint32_t place) { return std::equal(live.begin(), live.end(), sets_.begin() + place); };
  auto store = [&]() -> uint32_t {
    if (words_per_set_ > 1) {
      size_t hash = std::hash<std::string_view>()({reinterpret_cast<const char*>(live.data()), live.size() * 8});
      for (auto [entry, last] = stored.equal_range(hash); entry != last; ++entry) {
        if (is_at(entry->second)) return entry->second;
      }
      stored.emplace(hash, sets_.size());
    }
    sets_.insert(sets_.end(), live.begin(), live.end());
    return sets_.size() - live.size();
  };
  for (bool is_stale = true; is_stale;) {
    is_stale = false;
    for (auto block = static_cast<uint32_t>(blocks_.size() - 1); block-- > 0;) {
      compute(block, blocks_[block].start, live);
      if (is_at(blocks_[block].live)) continue;
      blocks_[block].live = store();
      is_stale |= body_.at(blocks_[block].start)->opcode == Opcode::LoopHeader;
    }
  }
}

uint32_t Liveness::block_at(uint32_t offset) const {
  auto after =
      std::partition_point(blocks_.begin(), blocks_.end(), [offset](const Block& b) { return b.start <= offset; });
  return static_cast<uint32_t>(after - blocks_.begin() - 1);
}

void Liveness::add_live_in(uint32_t block, Words& live) const {
  for (size_t i = 0; i < live.size(); ++i) live[i] |= sets_[blocks_[block].live + i];
}

// The set before the instruction at `offset`, which is in the block.
void Liveness::compute(uint32_t block, uint32_t offset, Words& live) const {
  std::array<uint32_t, kLongestBlock> offsets;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  size_t count = 0;
  for (; offset < blocks_[block + 1].start; offset += body_.at(offset)->info().size) offsets[count++] = offset;
  std::fill(live.begin(), live.end(), 0);
  if (count == 0) return;
  if (falls_through(body_.at(offsets[count - 1])->opcode)) add_live_in(block + 1, live);
  for_each_jump_target(body_, offsets[count - 1], [&](uint32_t target) { add_live_in(block_at(target), live); });
  while (count > 0) {
    step_back(*body_.at(offsets[--count]), live);
    if (blocks_[block].handler != kNone) add_live_in(blocks_[block].handler, live);
  }
}

RegisterSet Liveness::live_in(uint32_t offset) const {
  Words live(words_per_set_);
  uint32_t block = block_at(offset);
  blocks_[block].start == offset ? add_live_in(block, live) : compute(block, offset, live);
  return RegisterSet(std::move(live));
}

bool Liveness::is_live_in(uint32_t offset, Register reg) const { return live_in(offset).contains(reg); }

}  // namespace retrace::bytecode
