// What is done for an object of any shape: probing the AccessTable, and walking up its prototypes.
#include "jit/x64/emitter.h"
#include "runtime/object.h"

namespace retrace::jit::x64 {

bool Emitter::emit_property_access() {
  switch (node_->op) {
    case Op::LoadProperty:
      emit_load_property();
      break;
    case Op::StoreProperty:
      emit_store_property();
      break;
    case Op::InheritsFrom:
      emit_inherits_from();
      break;
    default:
      return false;
  }
  return true;
}

// Leaves the entry's payload in rax, and the flags equal if it is the right entry.
void Emitter::emit_probe() {
  mov(eax, int32(1, rax));
  xor_(rax, qword[table_slot(static_cast<size_t>(input(2).node->immediate))]);
  imul(r11d, eax, sizeof(AccessEntry));
  and_(r11d, (AccessEntry::kCount - 1) * sizeof(AccessEntry));
  add(r11, qword[table_slot(FixedSlot::Accesses)]);
  cmp(rax, qword[r11 + offsetof(AccessEntry, key)]);
  mov(rax, qword[r11 + offsetof(AccessEntry, payload)]);
}

void Emitter::emit_load_property() {
  emit_probe();
  Target missed = slow_path(Flag::NotEqual, [this](Target) {
    call_preserving(FixedSlot::LoadProperty, gpr(0, rax), gpr(2, r11));
    mov(result(), rax);
  });
  cmp(rax, AccessEntry::kOverflowBias);
  Target elsewhere = slow_path(Flag::AboveEqual, [this](Target resume) {
    mov(r11d, eax);
    cmp(r11, rax);
    ShortJump is_slot = skip(Flag::Equal);
    not_(rax);
    mov(result(), rax);
    jump(Flag::Always, resume);
    land(is_slot);
    mov(r11, qword[gpr(0, r11) + offsetof(Object, overflow_)]);
    mov(result(), qword[r11 + rax - AccessEntry::kOverflowBias]);
  });
  mov(result(), qword[gpr(0, r11) + rax]);
  bind(missed);
  bind(elsewhere);
}

void Emitter::emit_store_property() {
  Target done = make_target();
  emit_probe();
  bind(slow_path(Flag::NotEqual, [=, this](Target resume) {
    call_preserving(FixedSlot::PrepareStore, gpr(0, rax), gpr(2, r11));
    test(rax, rax);
    jump(Flag::NotEqual, resume);
    xor_(result32(), result32());
    jump(Flag::Always, done);
  }));
  Reg64 object = gpr(0, r11);
  rol(rax, 32);
  mov(dword[object + offsetof(Cell, shape_id)], eax);
  shr(rax, 32);
  cmp(eax, AccessEntry::kOverflowBias);
  Target addressed = slow_path(Flag::AboveEqual, [=, this](Target) {
    add(rax, qword[object + offsetof(Object, overflow_)]);
    sub(rax, AccessEntry::kOverflowBias);
  });
  add(rax, object);
  bind(addressed);
  mov(qword[rax], gpr(3, r11));
  mov(result32(), 1);
  bind(done);
}

void Emitter::emit_inherits_from() {
  Target next = make_target(), done = make_target();
  load_input(r11, 0);
  Target primitive = make_target();
  jump_unless_cell(r11, node_->input_types, primitive);
  bind(next);
  cmp(byte[r11 + offsetof(Cell, kind)], static_cast<uint32_t>(CellKind::Proxy));
  exit_if(Flag::Equal);
  mov(eax, dword[r11 + offsetof(Cell, shape_id)]);
  imul(rax, rax, gc::kGranule);
  test(rax, rax);
  jump(Flag::Equal, primitive);
  add(rax, qword[table_slot(static_cast<size_t>(input(2).node->immediate))]);
  mov(r11, qword[rax + Shape::prototype_offset()]);
  cmp(r11, gpr(1, rax));
  mov(eax, 1);
  jump(Flag::Equal, done);
  test(r11, r11);
  jump(Flag::NotEqual, next);
  bind(primitive);
  xor_(eax, eax);
  bind(done);
  mov(result32(), eax);
}

}  // namespace retrace::jit::x64
