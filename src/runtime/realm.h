// A global object and its built-ins.
#pragma once

#include <array>

#include "runtime/global_object.h"
#include "runtime/intrinsics.h"

namespace retrace {

class Realm : public Record {
 public:
  static Realm* create(Vm& vm);

  Object* intrinsic(Vm& vm, Intrinsic id) {
    Object* object = intrinsics_[static_cast<size_t>(id)];
    return object != nullptr ? object : create_intrinsic(vm, id);
  }
  Object* existing_intrinsic(Intrinsic id) const { return intrinsics_[static_cast<size_t>(id)]; }  // Or null.
  void register_intrinsic(Vm& vm, Intrinsic id, Object* object);

  // The root shape of the built-in instances whose prototype is an intrinsic. One class per prototype.
  Shape* shape_for(Vm& vm, const ObjectClass& object_class, Intrinsic prototype) {
    Shape* shape = shapes_[static_cast<size_t>(prototype)];
    return shape != nullptr ? shape : create_shape(vm, object_class, prototype);
  }

  Field<GlobalObject*> global;

  // State that a family of built-ins keeps per realm, such as ready-made shapes and watchpoints: a record of its own.
  enum class State : uint8_t {
    Function,
    Arguments,
    Array,
    Iterator,
    Promise,
    RegExp,
    Json,
    Date,
    Error,
    Module,
    Host,
    Count
  };
  template <typename T>
  T& state(gc::Heap& heap, State family) {
    Field<Record*>& record = states_[static_cast<size_t>(family)];
    if (record.get() == nullptr) [[unlikely]]
      record.set(heap, this, make_cell<T>(heap));
    return *static_cast<T*>(record.get());
  }

 private:
  static constexpr size_t kIntrinsicCount = static_cast<size_t>(Intrinsic::Count);

  Object* create_intrinsic(Vm& vm, Intrinsic id);
  Shape* create_shape(Vm& vm, const ObjectClass& object_class, Intrinsic prototype);

  std::array<Field<Object*>, kIntrinsicCount> intrinsics_;
  std::array<Field<Shape*>, kIntrinsicCount> shapes_;
  std::array<Field<Record*>, static_cast<size_t>(State::Count)> states_;
};

}  // namespace retrace
