// Loads, stores, allocation and write barriers.
#include "jit/x64/emitter.h"
#include "runtime/object.h"
#include "runtime/typed_array.h"

namespace retrace::jit::x64 {

namespace {

constexpr int kValueSize = sizeof(Value);

}  // namespace

bool Emitter::emit_memory_access() {
  auto field = [&] { return address(0, r11) + static_cast<size_t>(node_->immediate); };
  switch (node_->op) {
    case Op::LoadFixed:
    case Op::LoadFresh:
    case Op::LoadRegister:
    case Op::LoadShape:
    case Op::LoadOverflow:
    case Op::LoadSlot:
    case Op::LoadField:
    case Op::LoadScoped:
    case Op::LoadGlobal:
    case Op::LoadElements:
    case Op::LoadLength:
    case Op::LoadTypedData:
      node_->rep == Rep::Int32 ? mov(result32(), dword[field()]) : mov(result(), qword[field()]);
      break;
    case Op::Initialize:
    case Op::StoreRegister:
    case Op::StoreShape:
    case Op::StoreSlot:
    case Op::StoreField:
    case Op::StoreScoped:
    case Op::StoreGlobal:
    case Op::StoreLength:
      emit_store(field(), 1);
      break;
    case Op::AddOffset:
      lea(result(), ptr[field()]);
      break;
    case Op::LoadElement:
      mov(result(), qword[element(0, 1, kValueSize)]);
      break;
    case Op::StoreElement:
      emit_store(element(0, 1, kValueSize), 2);
      break;
    case Op::LoadElementOrUndefined: {
      mov(eax, Value::kUndefined);
      Reg32 index = int32(1, r11);
      with_int32(2, [&](const auto& length) { cmp(index, length); });
      ShortJump beyond = skip(Flag::AboveEqual);
      mov(r11, qword[element(0, 1, kValueSize)]);
      test(r11, r11);
      cmovnz(rax, r11);
      land(beyond);
      mov(result(), rax);
      break;
    }
    case Op::ExtendElements:
      emit_extend_elements();
      break;
    case Op::GrowOverflow:
      call_preserving(FixedSlot::GrowOverflow, gpr(0, rax), rax);
      break;
    case Op::LoadTypedLength:
      mov(rax, qword[field()]);
      cmp(rax, INT32_MAX);
      exit_if(Flag::Above);
      mov(result32(), eax);
      break;
    case Op::LoadTyped:
      emit_load_typed();
      break;
    case Op::StoreTyped:
      emit_store_typed();
      break;
    case Op::WriteBarrier:
    case Op::ElementBarrier:
      emit_barrier();
      break;
    case Op::Allocate:
      emit_allocate();
      break;
    case Op::Flatten:
      test(byte[gpr(0, rax) + offsetof(Cell, flags)], String::kRope);
      bind(slow_path(Flag::NotEqual, [this](Target) { call_preserving(FixedSlot::Flatten, gpr(0, rax), rax); }));
      break;
    case Op::LoadCodeUnit:
      emit_load_code_unit();
      break;
    case Op::CharacterString:
      imul(eax, int32(1, rax), sizeof(String));
      lea(result(), ptr[gpr(0, r11) + rax]);
      break;
    default:
      return false;
  }
  return true;
}

// May use rax.
void Emitter::emit_store(const Xbyak::RegExp& where, size_t value) {
  const Node* node = node_->inputs[value];
  if (node->rep == Rep::Int32) return mov(dword[where], int32(value, rax));
  if (node->is_constant() && node->immediate == node->int32())
    return mov(qword[where], static_cast<uint64_t>(node->immediate));
  mov(qword[where], gpr(value, rax));
}

// May use r11. The base is never floating.
Xbyak::RegExp Emitter::element(size_t base, size_t index, int scale) {
  constexpr int64_t kMaxFoldedIndex = 1 << 24;
  if (input(index).is_constant() && input(index).node->immediate <= kMaxFoldedIndex) {
    return gpr(base, r11) + static_cast<size_t>(input(index).node->immediate * scale);
  }
  return gpr(base, r11) + gpr(index, r11) * scale;
}

void Emitter::emit_extend_elements() {
  mov(rax, qword[gpr(0, rax) + offsetof(Object, elements_)]);
  Reg64 index = gpr(1, r11);
  cmp(index.cvt32(), dword[rax + ElementsHeader::kLengthOffset]);
  ShortJump within = skip(Flag::Below);
  cmp(index.cvt32(), dword[rax + ElementsHeader::kCapacityOffset]);
  Target grown = slow_path(Flag::AboveEqual, [=, this](Target) {
    call_preserving(FixedSlot::ExtendElements, gpr(0, rax), index);
    test(rax, rax);
    exit_if(Flag::Equal);
  });
  lea(r11d, ptr[index + 1]);
  mov(dword[rax + ElementsHeader::kLengthOffset], r11d);
  land(within);
  bind(grown);
  mov(result(), rax);
}

void Emitter::emit_load_typed() {
  auto type = static_cast<ElementType>(node_->immediate);
  Xbyak::RegExp where = element(0, 1, static_cast<int>(element_size(type)));
  switch (type) {
    case ElementType::Int8:
      return movsx(result32(), byte[where]);
    case ElementType::Uint8:
    case ElementType::Uint8Clamped:
      return movzx(result32(), byte[where]);
    case ElementType::Int16:
      return movsx(result32(), word[where]);
    case ElementType::Uint16:
      return movzx(result32(), word[where]);
    case ElementType::Int32:
    case ElementType::Uint32:
      return mov(result32(), dword[where]);
    case ElementType::Float32:
      movss(result_real(), dword[where]);
      cvtss2sd(result_real(), result_real());
      break;
    default:
      movsd(result_real(), qword[where]);
  }
  // Some NaNs would look like other values once boxed.
  ucomisd(result_real(), result_real());
  bind(slow_path(Flag::Parity, [this](Target) { movsd(result_real(), literal(Value::kCanonicalNan)); }));
}

void Emitter::emit_store_typed() {
  auto type = static_cast<ElementType>(node_->immediate);
  Xbyak::RegExp where = element(0, 1, static_cast<int>(element_size(type)));
  if (type == ElementType::Float64) return movsd(qword[where], real(2));
  if (type == ElementType::Float32) {
    load_input(xmm15, 2);
    cvtsd2ss(xmm15, xmm15);
    return movss(dword[where], xmm15);
  }
  Reg32 value = int32(2, rax);
  switch (element_size(type)) {
    case 1:
      return mov(byte[where], value.cvt8());
    case 2:
      return mov(word[where], value.cvt16());
    default:
      return mov(dword[where], value);
  }
}

void Emitter::emit_barrier() {
  test(byte[gpr(0, rax) + offsetof(Cell, gc_state)], gc::kNeedsBarrier);
  bind(slow_path(Flag::NotEqual, [this](Target resume) {
    Reg64 value = gpr(1, r11);
    jump_unless_type(value, types::kCell, node_->inputs[1]->types, resume);
    cmp(byte[value + offsetof(Cell, gc_state)], 0);
    jump(Flag::NotEqual, resume);
    Reg64 owner = gpr(0, rax);
    if (node_->op == Op::ElementBarrier) lea(r11, ptr[element(2, 3, kValueSize)]);
    call_preserving(FixedSlot::Remember, owner, node_->op == Op::ElementBarrier ? r11 : owner);
  }));
}

void Emitter::emit_allocate() {
  auto size_class = static_cast<size_t>(node_->immediate);
  Xbyak::RegExp run = r14 + (static_cast<size_t>(options_.free_runs_offset) + size_class * sizeof(gc::FreeRun));
  mov(rax, qword[run + offsetof(gc::FreeRun, next)]);
  cmp(rax, qword[run + offsetof(gc::FreeRun, end)]);
  Target allocated = slow_path(Flag::Equal, [=, this](Target) {
    mov(eax, gc::kCellSizes[size_class]);
    call_preserving(FixedSlot::Allocate, rax, rax);
  });
  lea(r11, ptr[rax + gc::kCellSizes[size_class]]);
  mov(qword[run + offsetof(gc::FreeRun, next)], r11);
  bind(allocated);
  mov(qword[rax], gpr(0, r11));
  mov(result(), rax);
}

void Emitter::emit_load_code_unit() {
  Reg64 string = gpr(0, rax);
  test(byte[string + offsetof(Cell, flags)], String::kWide);
  mov(rax, qword[string + offsetof(String, characters_)]);
  Reg64 index = gpr(1, r11);
  Target loaded = slow_path(Flag::NotEqual, [=, this](Target) { movzx(result32(), word[rax + index * 2]); });
  movzx(result32(), byte[rax + index]);
  bind(loaded);
}

}  // namespace retrace::jit::x64
