#include "jit/link/slow_paths.h"

#include <algorithm>

#include "interpreter/execute.h"
#include "jit/link/linker.h"
#include "runtime/comparison.h"
#include "runtime/conversions.h"
#include "runtime/elements.h"
#include "runtime/vm.h"

namespace retrace::jit {

namespace {

void* allocate(Vm& vm, size_t size) { return vm.allocate(size); }
void remember(Vm& vm, const Cell* owner, const void* slot) { vm.remember(owner, slot); }
void flatten(Vm& vm, String* rope) { rope->flatten(vm); }
uint64_t are_strictly_equal(Vm& vm, Value left, Value right) {
  return vm.without_collecting([&] { return strictly_equal(vm, left, right) ? 1 : 0; });
}
uint64_t is_truthy(Vm&, Value value) { return to_boolean(value) ? 1 : 0; }
Value load_property(Vm& vm, Cell* base, uint64_t tag) { return Linker::of(vm).accesses.load(base, tag); }
uint64_t prepare_store(Vm& vm, Cell* base, uint64_t tag) { return Linker::of(vm).accesses.prepare_store(base, tag); }
int32_t truncate_double(Vm&, uint64_t bits) { return double_to_int32(std::bit_cast<double>(bits)); }
void grow_overflow(Vm& vm, Object* object) { object->grow_overflow(vm); }

Value* extend_elements(Vm& vm, Object* object, uint32_t index) {
  if (!can_extend_elements(*object, index)) return nullptr;
  object->set_dense_length(vm, index + 1);
  return object->elements_;
}

Result<Value> enter_slowly(Vm& vm, const Call& call) {
  Code& code = *static_cast<Closure*>(call.callee())->code;
  TRY(vm.poll());
  if (code.realm == vm.realm) return vm.stack_overflow();
  RealmScope realm(vm, code.realm);
  return code.entry(vm, call);
}

Result<Value> call_other(Vm& vm, const Call& call) {
  Value callee = call.slots[Call::kCalleeSlot];
  if (callee.is_kind(CellKind::NativeFunction) && callee.as<NativeFunction>()->realm == vm.realm) [[likely]]
    return callee.as<NativeFunction>()->entry(vm, call);
  if (is_callable(callee)) return invoke(vm, call);
  auto [code, offset] = walk_stack(vm.top_frame, 1).front();
  return execute(vm, *code, code->body->at(offset)->as<bytecode::op::Call>(), call.slots);
}

}  // namespace

bool can_extend_elements(const Object& object, uint32_t index) {
  constexpr uint32_t kLargestGap = 8;
  return index <
             std::max({kAlwaysDenseLength, object.elements_header().capacity, object.dense_length() + kLargestGap}) &&
         index < Object::kMaxDenseLength;
}

void bind_slow_paths(uint64_t* table) {
  auto bind = [&](FixedSlot slot, auto* target) {
    table[static_cast<size_t>(slot)] = reinterpret_cast<uintptr_t>(target);
  };
  bind(FixedSlot::ExitStub, retrace_exit_stub);
  bind(FixedSlot::PreservingStub, retrace_preserving_stub);
  bind(FixedSlot::Allocate, allocate);
  bind(FixedSlot::Remember, remember);
  bind(FixedSlot::Flatten, flatten);
  bind(FixedSlot::StrictlyEqual, are_strictly_equal);
  bind(FixedSlot::IsTruthy, is_truthy);
  bind(FixedSlot::LoadProperty, load_property);
  bind(FixedSlot::PrepareStore, prepare_store);
  bind(FixedSlot::EnterSlowly, enter_slowly);
  bind(FixedSlot::CallOther, call_other);
  bind(FixedSlot::TruncateDouble, truncate_double);
  bind(FixedSlot::GrowOverflow, grow_overflow);
  bind(FixedSlot::ExtendElements, extend_elements);
}

}  // namespace retrace::jit
