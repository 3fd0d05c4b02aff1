#include "jit/link/slow_paths.h"

#include <algorithm>

#include "jit/x64/backend.h"
#include "runtime/conversions.h"
#include "runtime/vm.h"

namespace retrace::jit {

namespace {

void* allocate(Vm& vm, size_t size) { return vm.allocate(size); }
void remember(Vm& vm, const Cell* owner, const void* slot) { vm.remember(owner, slot); }
void flatten(Vm& vm, String* rope) { rope->flatten(vm); }
uint64_t strings_equal(Vm& vm, String* left, String* right) { return String::equals(vm, left, right) ? 1 : 0; }
int32_t truncate_double(Vm&, uint64_t bits) { return double_to_int32(std::bit_cast<double>(bits)); }
void grow_overflow(Vm& vm, Object* object) { object->grow_overflow(vm); }

Value* extend_elements(Vm& vm, Object* object, uint32_t index) {
  if (!can_extend_elements(*object, index)) return nullptr;
  object->set_dense_length(vm, index + 1);
  return object->elements_;
}

}  // namespace

bool can_extend_elements(const Object& object, uint32_t index) {
  constexpr uint32_t kAlwaysDense = 1024, kLargestGap = 8;
  return index < std::max({kAlwaysDense, object.elements_header().capacity, object.dense_length() + kLargestGap}) &&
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
  bind(FixedSlot::StringsEqual, strings_equal);
  bind(FixedSlot::TruncateDouble, truncate_double);
  bind(FixedSlot::GrowOverflow, grow_overflow);
  bind(FixedSlot::ExtendElements, extend_elements);
}

}  // namespace retrace::jit
