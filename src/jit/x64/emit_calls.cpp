// Entering and leaving the code, and the calls that it makes.
#include "base/pages.h"
#include "jit/x64/emitter.h"
#include "runtime/vm.h"

namespace retrace::jit::x64 {

namespace {

constexpr int kFrameOffset = -static_cast<int>(sizeof(Frame));
constexpr uint32_t kMaxUncheckedSlots = 256;

static_assert(kFrameOffset + static_cast<int>(offsetof(Frame, call)) == kArgumentOffset &&
              kFrameOffset == stack_slot_offset(kFrameSlots - 1) && sizeof(Call) == kCallRecordSize);

// Stack traces and the collector look for frames, and only such ops can lead to either.
bool can_be_seen(const Graph& graph) {
  return std::ranges::any_of(graph.blocks, [](const Block* block) {
    return std::ranges::any_of(block->nodes, [](const Node* node) { return node->has(kMayCollect); });
  });
}

}  // namespace

void Emitter::emit_prologue() {
  push(rbp);
  mov(rbp, rsp);
  push(rsi);
  ASSERT(getSize() == kJumpEntryOffset);
  size_t frame_size = static_cast<size_t>(-stack_slot_offset(code_.stack_slots)) - 8 + graph_.stack_area_size;
  lea(rsp, ptr[rbp - round_up(frame_size, 16)]);
  code_.pushes_frame = graph_.is_called && (code_.stack_slots > kMaxUncheckedSlots || can_be_seen(graph_));
  if (!code_.pushes_frame) return;

  Target failure = prologue_failure_.emplace(make_target());
  cmp(rsp, qword[r14 + offsetof(Vm, stack_limit) + offsetof(StackLimit, address)]);
  jump(Flag::Below, failure);
  mov(rax, qword[r14 + offsetof(Vm, realm)]);
  xor_(rax, qword[table_slot(FixedSlot::Realm)]);
  or_(al, byte[r14 + offsetof(Vm, interrupt)]);
  test(rax, rax);
  jump(Flag::NotEqual, failure);

  mov(rax, qword[r14 + offsetof(Vm, top_frame)]);
  lea(r11, ptr[rbp + kFrameOffset]);
  mov(qword[r11 + offsetof(Frame, caller)], rax);
  static_assert(offsetof(Frame, compiled) == offsetof(Frame, code) + sizeof(Code*));
  movups(xmm15, ptr[table_slot(FixedSlot::Code)]);
  movups(ptr[r11 + offsetof(Frame, code)], xmm15);
  mov(qword[r14 + offsetof(Vm, top_frame)], r11);
  if (!graph_.has_call_record) return;
  lea(rax, ptr[rsp + kCallSlotsOffset]);
  mov(qword[rsp + offsetof(Call, slots)], rax);
  mov(qword[rsp + offsetof(Call, new_target)], Value::kUndefined);
}

void Emitter::emit_prologue_failure() {
  if (!prologue_failure_) return;
  bind(*prologue_failure_);
  leave();
  mov(rdi, r14);
  jmp(qword[table_slot(FixedSlot::EnterSlowly)]);
}

void Emitter::emit_epilogue() {
  if (code_.pushes_frame) {
    mov(rcx, qword[rbp + kFrameOffset + offsetof(Frame, caller)]);
    mov(qword[r14 + offsetof(Vm, top_frame)], rcx);
  }
  leave();
  ret();
}

bool Emitter::emit_call_or_return() {
  switch (node_->op) {
    case Op::Return:
    case Op::ReturnValue:
      load_input(rax, 0);
      emit_epilogue();
      break;
    case Op::JumpToTree:
      mov(rax, qword[address(0, rax)]);
      add(rax, kJumpEntryOffset);
      jmp(rax);
      break;
    case Op::Publish:
      if (graph_.is_called) {
        mov(dword[rbp + kFrameOffset + offsetof(Frame, site)], static_cast<uint32_t>(node_->immediate));
        break;
      }
      mov(r11, qword[rbp + kArgumentOffset]);
      mov(rax, qword[table_slot(FixedSlot::Sites)]);
      mov(qword[r11 + offsetof(Frame, compiled)], rax);
      mov(dword[r11 + offsetof(Frame, site)], static_cast<uint32_t>(node_->immediate));
      break;
    case Op::LoadArgument: {
      auto index = static_cast<uint32_t>(node_->immediate);
      mov(eax, Value::kUndefined);
      cmp(int32(1, r11), index);
      cmova(rax, qword[address(0, r11) + (Call::kFirstArgument + index) * sizeof(Value)]);
      mov(result(), rax);
      break;
    }
    case Op::CallTree:
      load_input(rax, 0);
      load_input(rsi, 1);
      call(qword[rax]);
      mov(result32(), eax);
      break;
    case Op::CallCode:
    case Op::CallValue:
      emit_call_value();
      break;
    case Op::CallPure:
    case Op::CallQuiet:
    case Op::CallGeneric:
      emit_c_call();
      break;
    default:
      return false;
  }
  return true;
}

void Emitter::emit_call_value() {
  load_input(r11, 0);
  load_input(rsi, 1);
  mov(rdi, r14);
  std::optional<Target> returned;
  if (node_->op == Op::CallValue) {
    Target other = make_target();
    jump_unless_cell(r11, node_->input_types, other);
    cmp(byte[r11 + offsetof(Cell, kind)], static_cast<uint32_t>(CellKind::Closure));
    jump(Flag::NotEqual, other);
    returned = rare_path(other, [this](Target) { call(qword[table_slot(FixedSlot::CallOther)]); });
    mov(r11, qword[r11 + offsetof(Closure, code)]);
  }
  call(qword[r11 + static_cast<size_t>(node_->immediate)]);
  if (returned) bind(*returned);
  mov(result(), rax);
}

void Emitter::emit_c_call() {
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

}  // namespace retrace::jit::x64
