#include "jit/x64/emitter.h"

#include <algorithm>
#include <cstring>

#include "base/code_space.h"
#include "base/pages.h"

namespace retrace::jit::x64 {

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
  push(rbp);
  mov(rbp, rsp);
  push(rdi);
  ASSERT(getSize() == kJumpEntryOffset);
  size_t frame_size = static_cast<size_t>(-stack_slot_offset(code_.stack_slots)) + graph_.stack_area_size;
  lea(rsp, ptr[rbp - round_up(frame_size, 16)]);

  std::erase_if(graph_.blocks, [&](const Block* block) { return destination(block) != block; });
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
  while (block->index != 0 && block != graph_.loop_header && block->phis.empty() &&
         block->nodes.front()->op == Op::Jump && placements_[block->nodes.front()->id].moves.empty()) {
    block = block->targets[0];
  }
  return block;
}

void Emitter::go_to(const Block* block) {
  block = destination(block);
  if (block != next_block_) jump(Flag::Always, Target{block->index});
}

void Emitter::emit_block(const Block* block) {
  if (block == graph_.loop_header) nop(round_up(getSize(), 32) - getSize());
  bind(Target{block->index});
  for (const Node* phi : block->phis) spill_if_needed(phi);
  for (const Node* node : block->nodes) {
    node_ = node;
    placement_ = &placements_[node->id];
    for (const Move& step : placement_->moves) move(step.to, step.from);
    emit_node(node);
    spill_if_needed(node);
  }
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
      return go_to(node->block->targets[0]);
    case Op::Branch:
      return emit_branch();
    case Op::Exit:
      return exit_if(Flag::Always);
    case Op::Return:
      load_input(rax, 0);
      leave();
      return ret();
    case Op::JumpToTree:
      mov(rax, qword[address(0, rax)]);
      add(rax, kJumpEntryOffset);
      return jmp(rax);
    case Op::CallTree:
      load_input(rax, 0);
      load_input(rdi, 1);
      call(qword[rax]);
      return mov(result32(), eax);
    case Op::CallPure:
    case Op::CallQuiet:
    case Op::CallGeneric:
      return emit_call();
    default:
      CHECK(emit_memory_access() || emit_test_or_guard() || emit_arithmetic() || emit_conversion());
  }
}

void Emitter::emit_branch() {
  const Block* if_true = destination(node_->block->targets[0]);
  const Block* if_false = destination(node_->block->targets[1]);
  bool outcome = if_true != next_block_;
  jump_on_test(placement_->test, outcome, Target{(outcome ? if_true : if_false)->index});
  go_to(outcome ? if_false : if_true);
}

void Emitter::emit_call() {
  std::pmr::vector<Move> moves(graph_.memory());
  moves.reserve(node_->inputs.size());
  size_t words = 0;
  Register next_real = kXmm0;
  for (size_t index = 1; index < node_->inputs.size(); ++index) {
    Register reg = node_->inputs[index]->rep == Rep::Double ? next_real++ : kArgumentRegisters[words++];
    moves.push_back({Location::in_register(reg), input(index)});
  }
  bool is_linked = node_->inputs[0]->op == Op::Link;
  if (!is_linked) moves.push_back({Location::in_register(kR10), input(0)});
  sequence_moves(moves, [&](const Move& step) { move(step.to, step.from); });
  if (is_linked) {
    call(qword[table_slot(static_cast<size_t>(node_->inputs[0]->immediate))]);
  } else {
    call(r10);
  }

  switch (node_->rep) {
    case Rep::None:
      return;
    case Rep::Bool:
      return movzx(result32(), al);
    case Rep::Int32:
      return mov(result32(), eax);
    default:
      return move(placement_->result, Location::in_register(node_->rep == Rep::Double ? kXmm0 : kRax));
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
  for (uint32_t exit = 0; exit < code_.exits.size(); ++exit) {
    bind(static_cast<Target>(first_exit_target_ + exit));
    mov(eax, exit);
    jmp(qword[table_slot(options_.link_count + exit)]);
  }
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
  Target resume = make_target();
  jump(flag, entry);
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
  return qword[table_slot(options_.link_count + code_.exits.size() + index)];
}

// Leaves the flags alone.
void Emitter::materialize(const Reg64& to, const Node* floating) {
  switch (floating->op) {
    case Op::Constant:
      return mov(to, static_cast<uint64_t>(floating->immediate));
    case Op::Link:
      return mov(to, qword[table_slot(static_cast<size_t>(floating->immediate))]);
    case Op::VmPointer:
      return mov(to, r14);
    case Op::RootFrame:
      return mov(to, qword[rbp + kRootFrameOffset]);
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
