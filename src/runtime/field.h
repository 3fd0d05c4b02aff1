// References from one cell to another, and the cells that hold nothing else.
//
// Records and objects need no tracing code: each of their words that points into the heap is taken for a cell. So a
// member is a Field, a pointer to something outside the heap, or a scalar that cannot look like a heap address: a size,
// a boxed Value, or at most 32 bits of small things in one word. Never pack two 32-bit numbers into a word.
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "gc/heap.h"
#include "runtime/value.h"

namespace retrace {

// A Vm is a Heap, so `vm` is what to pass wherever one is wanted.
inline void write_barrier(gc::Heap& heap, const Cell* owner, const void* slot, Value stored) {
  if ((owner->gc_state & gc::kNeedsBarrier) != 0 && stored.is_cell() && !stored.is_empty()) {
    heap.write_barrier(owner, slot, stored.as_cell());
  }
}

// T is Value, or a pointer to a cell (which may be null).
template <typename T>
class Field {
 public:
  T get() const { return value_; }
  operator T() const { return value_; }
  auto operator->() const {
    if constexpr (std::is_pointer_v<T>) {
      return value_;
    } else {
      return &value_;
    }
  }

  void set(gc::Heap& heap, const Cell* owner, T value) {
    value_ = value;
    write_barrier(heap, owner, this, std::bit_cast<Value>(value));
  }
  // Without the barrier: only if nothing was allocated since the owner was, or the value is no cell.
  constexpr void initialize(T value) { value_ = value; }

 private:
  T value_{};
};

// Allocates a record, zeroed, with `extra` bytes after it.
template <typename T>
[[gnu::always_inline]] inline T* make_cell(gc::Heap& heap, size_t extra = 0) {
  static_assert(std::is_trivially_destructible_v<T>);
  T* cell = static_cast<T*>(heap.allocate(sizeof(T) + extra));
  cell->kind = T::kKind;
  return cell;
}

using Record = CellOf<CellKind::Record>;

// Untraced memory.
struct Bytes : CellOf<CellKind::Bytes> {
  static Bytes* create(gc::Heap& heap, size_t size) { return make_cell<Bytes>(heap, size); }
  template <typename T = uint8_t>
  T* data() {
    return reinterpret_cast<T*>(this + 1);
  }
};

// A fixed number of values, all Empty at first.
struct ValueArray : Record {
  static ValueArray* create(gc::Heap& heap, size_t size) {
    auto* array = make_cell<ValueArray>(heap, size * sizeof(Value));
    array->size = size;
    return array;
  }
  Field<Value>& operator[](size_t index) { return reinterpret_cast<Field<Value>*>(this + 1)[index]; }
  std::span<const Value> values() const { return {reinterpret_cast<const Value*>(this + 1), size}; }

  size_t size;
};

// The variables that closures capture.
struct Scope : CellOf<CellKind::Scope> {
  static constexpr uint16_t kFirst = 1, kWatched = 2;  // See scope_watch.h.

  static Scope* create(gc::Heap& heap, Value parent, size_t size) {
    auto* scope = make_cell<Scope>(heap, size * sizeof(Value));
    scope->parent.initialize(parent);
    return scope;
  }
  Field<Value>& slot(size_t index) { return reinterpret_cast<Field<Value>*>(this + 1)[index]; }

  Field<Value> parent;  // A Scope, or undefined.
};

// A cell that owns C++ resources, for the few things that are worth a destructor. Made by Vm::make_managed<T>, which
// finds these members of T, all optional:
//   void trace(gc::Marker&);              call heap.write_barrier(this) after changing what it marks
//   void mark_ephemerons(gc::Marker&);    while T is marked, until nothing new is found
//   void sweep_weak(const gc::Marker&);   after every collection that T survives
//   void sweep_old(const gc::Marker&);    the same, but only after a full collection
// A destructor must not touch other cells.
struct Managed : CellOf<CellKind::Managed> {
  struct Methods {
    void (*destroy)(Managed*);
    void (*trace)(Managed*, gc::Marker&);
    void (*mark_ephemerons)(Managed*, gc::Marker&);
    void (*sweep_weak)(Managed*, const gc::Marker&);
    void (*sweep_old)(Managed*, const gc::Marker&);
  };

  template <typename T>
  static constexpr Methods kMethodsOf = [] {
    Methods methods{[](Managed* self) { static_cast<T*>(self)->~T(); }, nullptr, nullptr, nullptr, nullptr};
    if constexpr (requires { &T::trace; }) {
      methods.trace = [](Managed* self, gc::Marker& marker) { static_cast<T*>(self)->trace(marker); };
    }
    if constexpr (requires { &T::mark_ephemerons; }) {
      methods.mark_ephemerons = [](Managed* self, gc::Marker& marker) {
        static_cast<T*>(self)->mark_ephemerons(marker);
      };
    }
    if constexpr (requires { &T::sweep_weak; }) {
      methods.sweep_weak = [](Managed* self, const gc::Marker& marker) { static_cast<T*>(self)->sweep_weak(marker); };
    }
    if constexpr (requires { &T::sweep_old; }) {
      methods.sweep_old = [](Managed* self, const gc::Marker& marker) { static_cast<T*>(self)->sweep_old(marker); };
    }
    return methods;
  }();

  const Methods* methods = nullptr;
};

class Vm;

// Values that live neither on the stack nor in a cell: a vector that is a root for as long as it exists.
class RootedValues : public std::vector<Value> {
 public:
  explicit RootedValues(Vm& vm);
  RootedValues(const RootedValues&) = delete;
  RootedValues& operator=(const RootedValues&) = delete;
  ~RootedValues();

 private:
  friend class Vm;
  RootedValues** link_;  // What points at this one, in the Vm's list.
  RootedValues* next_;
};

}  // namespace retrace
