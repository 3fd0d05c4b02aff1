#include "jit/x64/emitter.h"

#include <algorithm>
#include <cstring>

#include "base/code_space.h"
#include "base/pages.h"
#include "runtime/value.h"

namespace retrace::jit::x64 {

namespace {

bool is_tight(const NaturalLoop& loop) {
  return std::ranges::none_of(std::array{loop.header, loop.latch()}, [](const Block* block) {
    return std::ranges::any_of(block->nodes, [](const Node* node) { return node->has(kRunsUserCode); });
  });
}

}  // namespace

Emitter::Emitter(std::span<uint8_t> buffer, Graph& graph, const BackendOptions& options, Placements placements,
                 MachineCode& code)
    : CodeGenerator(buffer.size(), buffer.data()),
      graph_(graph),
      options_(options),
      placements_(placements),
      code_(code),
      targets_(graph.blocks.size() + code.exits.size(), graph.memory()),
      fixups_(graph.memory()),
      slow_paths_(graph.memory()) {}

bool Emitter::run() {
  Xbyak::ClearError();
  code_.exit_slots = options_.links_exits ? static_cast<uint32_t>(code_.exits.size()) : 0;
  emit_prologue();

  std::erase_if(graph_.blocks, [&](const Block* block) { return destination(block) != block; });
  std::ranges::sort(graph_.blocks, {},
                    [](const Block* block) { return std::pair(block->is_cold && block->index != 0, block->index); });
  for (size_t index = 0; index < graph_.blocks.size(); ++index) {
    next_block_ = index + 1 < graph_.blocks.size() ? graph_.blocks[index + 1] : nullptr;
    emit_block(graph_.blocks[index]);
  }
  // A slow path may have slow paths of its own.
  for (size_t index = 0; index < slow_paths_.size(); ++index) {
    SlowPath path = std::move(slow_paths_[index]);
    node_ = path.node;
    placement_ = &placements_[node_->id];
    bind(path.entry);
    note_site();
    path.body(path.resume);
    jump(Flag::Always, path.resume);
  }
  emit_binder();
  emit_exits();

  if (Xbyak::GetError() == Xbyak::ERR_CODE_IS_TOO_BIG) return false;
  CHECK(Xbyak::GetError() == 0);
  for (const Fixup& fixup : fixups_) {
    auto distance = static_cast<int32_t>(targets_[static_cast<size_t>(fixup.target)] - fixup.end);
    std::memcpy(top_ + fixup.end - sizeof distance, &distance, sizeof distance);
  }
  code_.bytes = {getCode(), getSize()};
  return true;
}

// A block that does nothing but jump is skipped.
const Block* Emitter::destination(const Block* block) const {
  while (block->index != 0 && !block->is_loop_header() && block->phis.empty() && block->nodes.front()->op == Op::Jump &&
         placements_[block->nodes.front()->id].moves.empty()) {
    block = block->successors[0];
  }
  return block;
}

void Emitter::go_to(const Block* block) {
  block = destination(block);
  if (block != next_block_) jump(Flag::Always, Target{block->index});
}

void Emitter::emit_block(const Block* block) {
  if (block->is_loop_header() && is_tight(*block->loop)) nop(round_up(getSize(), 32) - getSize());
  bind(Target{block->index});
  for (const Node* phi : block->phis) spill_if_needed(phi);
  for (const Node* node : block->nodes) {
    node_ = node;
    placement_ = &placements_[node->id];
    note_site();
    for (const Move& step : placement_->moves) move(step.to, step.from);
    emit_node(node);
    spill_if_needed(node);
  }
}

void Emitter::note_site() {
  std::vector<SiteRun>& runs = code_.site_runs;
  if (node_->site == kNoSite) return;
  if (!runs.empty() && runs.back().offset == getSize()) runs.pop_back();
  if (runs.empty() || runs.back().site != node_->site) runs.push_back({static_cast<uint32_t>(getSize()), node_->site});
}

void Emitter::spill_if_needed(const Node* value) {
  const Placement& placement = placements_[value->id];
  if (placement.stack_slot != Placement::kNotSpilled) move(Location::on_stack(placement.stack_slot), placement.result);
}

void Emitter::emit_node(const Node* node) {
  switch (node->op) {
    case Op::Parameter:
      return;
    case Op::Jump:
      return go_to(node->block->successors[0]);
    case Op::Branch:
      return emit_branch();
    case Op::Exit:
      return exit_if(Flag::Always);
    case Op::Switch:
      return emit_switch();
    default:
      CHECK(emit_memory_access() || emit_test_or_guard() || emit_call_or_return() || emit_arithmetic() ||
            emit_conversion() || emit_property_access());
  }
}

void Emitter::emit_branch() {
  const Block* if_true = destination(node_->block->successors[0]);
  const Block* if_false = destination(node_->block->successors[1]);
  bool outcome = if_true != next_block_;
  jump_on_test(placement_->test, outcome, Target{(outcome ? if_true : if_false)->index});
  go_to(outcome ? if_false : if_true);
}

// The table follows the jump, and each entry counts from its own end.
void Emitter::emit_switch() {
  Target first_end = make_target();
  Reg64 index = gpr(0, rax);
  for (int code : {0x4c, 0x8d, 0x1d}) db(code);  // lea r11, [rip + ...]
  dd(0);
  fixups_.push_back({getSize(), first_end});
  lea(r11, ptr[r11 + index * sizeof(int32_t)]);
  movsxd(rax, dword[r11 - sizeof(int32_t)]);
  add(rax, r11);
  jmp(rax);
  targets_[static_cast<size_t>(first_end)] = getSize() + sizeof(int32_t);
  for (uint32_t successor : node_->block->table) {
    dd(0);
    fixups_.push_back({getSize(), Target{destination(node_->block->successors[successor])->index}});
  }
}

// Called like the preserving stub, with a word and then a link's number pushed.
void Emitter::emit_binder() {
  if (!binder_) return;
  bind(*binder_);
  mov(rax, qword[rsp + 8]);
  lea(r11, ptr[table_slot(0)]);
  cmp(qword[r11 + rax * 8], static_cast<uint32_t>(kUnboundLink));
  ShortJump is_unbound = skip(Flag::Equal);
  ret(16);
  land(is_unbound);
  shl(rax, kLinkShift);
  or_(rax, r11);
  mov(qword[rsp + 8], rax);
  mov(r11, qword[table_slot(FixedSlot::BindLink)]);
  jmp(qword[table_slot(FixedSlot::PreservingStub)]);
}

void Emitter::emit_exits() {
  if (rethrow_) {
    bind(*rethrow_);
    mov(eax, Value::kThrown);
    emit_epilogue();
  }
  emit_prologue_failure();
  // Unlinked exits come in groups, so that each can reach a common jump with a short one.
  constexpr size_t kGroupSize = 18;
  Target leave_code = make_target();
  std::pmr::vector<ShortJump> group(graph_.memory());
  for (uint32_t exit = 0; exit < code_.exits.size(); ++exit) {
    bind(static_cast<Target>(first_exit_target_ + exit));
    mov(eax, exit);
    if (options_.links_exits) {
      jmp(qword[table_slot(options_.link_count + exit)]);
    } else if (group.size() + 1 < kGroupSize) {
      group.push_back(skip(Flag::Always));
    } else {
      for (ShortJump from : std::exchange(group, {})) land(from);
      jump(Flag::Always, leave_code);
    }
  }
  for (ShortJump from : group) land(from);
  bind(leave_code);
  code_.leave_offset = static_cast<uint32_t>(getSize());
  lea(r11, ptr[table_slot(0)]);
  jmp(qword[table_slot(FixedSlot::ExitStub)]);
}

Emitter::Target Emitter::make_target() {
  targets_.push_back(0);
  return static_cast<Target>(targets_.size() - 1);
}

void Emitter::bind(Target target) { targets_[static_cast<size_t>(target)] = getSize(); }

void Emitter::jump(Flag flag, Target target) {
  if (flag == Flag::Always) {
    db(0xe9);
  } else {
    db(0x0f);
    db(0x80 | static_cast<int>(flag));
  }
  dd(0);
  fixups_.push_back({getSize(), target});
}

void Emitter::call_local(Target target) {
  db(0xe8);
  dd(0);
  fixups_.push_back({getSize(), target});
}

Emitter::ShortJump Emitter::skip(Flag flag) {
  db(flag == Flag::Always ? 0xeb : 0x70 | static_cast<int>(flag));
  db(0);
  return {getSize()};
}

void Emitter::land(ShortJump from) {
  ASSERT(getSize() - from.end <= INT8_MAX);
  top_[from.end - 1] = static_cast<uint8_t>(getSize() - from.end);
}

Emitter::Target Emitter::slow_path(Flag flag, std::function<void(Target)> body) {
  Target entry = make_target();
  jump(flag, entry);
  return rare_path(entry, std::move(body));
}

Emitter::Target Emitter::rare_path(Target entry, std::function<void(Target)> body) {
  Target resume = make_target();
  slow_paths_.push_back({node_, entry, resume, std::move(body)});
  return resume;
}

void Emitter::call_preserving(FixedSlot function, const Reg64& first, const Reg64& second) {
  push(second);
  push(first);
  mov(r11, qword[table_slot(function)]);
  call(qword[table_slot(FixedSlot::PreservingStub)]);
}

Xbyak::RegRip Emitter::table_slot(size_t slot) const {
  return rip + reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(top_) + CodeSpace::kTableDistance +
                                             slot * sizeof(uint64_t));
}

Xbyak::Address Emitter::literal(uint64_t bits) {
  auto index = static_cast<size_t>(std::ranges::find(code_.literals, bits) - code_.literals.begin());
  if (index == code_.literals.size()) code_.literals.push_back(bits);
  return qword[table_slot(options_.link_count + code_.exit_slots + index)];
}

// Leaves the flags alone.
void Emitter::materialize(const Reg64& to, const Node* floating) {
  switch (floating->op) {
    case Op::Constant:
      return mov(to, static_cast<uint64_t>(floating->immediate));
    case Op::Link:
      return mov(to, qword[table_slot(static_cast<size_t>(floating->immediate))]);
    case Op::LinkOffset:
      mov(to, qword[table_slot(static_cast<size_t>(floating->immediate) % kMaxLinks)]);
      return lea(to, ptr[to + static_cast<size_t>(floating->immediate >> kLinkBits)]);
    case Op::VmPointer:
      return mov(to, r14);
    case Op::RootFrame:
      return mov(to, qword[rbp + kArgumentOffset]);
    case Op::StackArea:
      return lea(to, ptr[rsp + static_cast<size_t>(floating->immediate)]);
    default:
      UNREACHABLE();
  }
}

// May use rax.
void Emitter::move(const Location& to, const Location& from) {
  if (to == from) return;
  auto general = [](const Location& location) { return Reg64(static_cast<int>(location.index)); };
  auto xmm = [](const Location& location) { return Xmm(static_cast<int>(location.index - kXmm0)); };
  auto stack = [&](const Location& location) { return qword[rbp + stack_slot_offset(location.index)]; };
  if (to.is_xmm()) {
    if (from.is_xmm()) return movaps(xmm(to), xmm(from));
    if (from.is_register()) return movq(xmm(to), general(from));
    return movsd(xmm(to), from.is_constant() ? literal(static_cast<uint64_t>(from.node->immediate)) : stack(from));
  }
  if (to.is_register()) {
    if (from.is_xmm()) return movq(general(to), xmm(from));
    if (from.is_register()) return mov(general(to), general(from));
    return from.node != nullptr ? materialize(general(to), from.node) : mov(general(to), stack(from));
  }
  if (from.is_xmm()) return movsd(stack(to), xmm(from));
  if (!from.is_register()) move(Location::in_register(kRax), from);
  mov(stack(to), from.is_register() ? general(from) : rax);
}

Xbyak::Reg64 Emitter::gpr(size_t index, const Reg64& scratch) {
  if (input(index).is_register()) return Reg64(static_cast<int>(input(index).index));
  load_input(scratch, index);
  return scratch;
}

Xbyak::Xmm Emitter::real(size_t index) {
  if (input(index).is_register()) return Xmm(static_cast<int>(input(index).index - kXmm0));
  load_input(xmm15, index);
  return xmm15;
}

Xbyak::RegExp Emitter::address(size_t index, const Reg64& scratch) {
  const Node* floating = input(index).node;
  if (floating != nullptr && floating->op == Op::VmPointer) return r14;
  if (floating != nullptr && floating->op == Op::StackArea) return rsp + static_cast<size_t>(floating->immediate);
  return gpr(index, scratch);
}

}  // namespace retrace::jit::x64
