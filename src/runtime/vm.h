// One engine: its heap, its stack of frames, the value being thrown, and the tables that its realms share.
#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include "base/code_space.h"
#include "base/stack_limit.h"
#include "gc/heap.h"
#include "runtime/hooks.h"
#include "runtime/options.h"
#include "runtime/realm.h"
#include "runtime/stats.h"

namespace retrace {

class AtomTable;
class Observer;
class TransitionTable;

// What fills a `{}` in an error message. A value is described without running user code.
struct MessagePart {
  MessagePart(std::string_view utf8) : text(utf8) {}
  MessagePart(const char* utf8) : text(utf8) {}
  MessagePart(const std::string& utf8) : text(utf8) {}
  MessagePart(Value described) : value(described) {}
  MessagePart(const Cell* cell) : value(cell) {}
  MessagePart(PropertyKey key) : value(key.is_index() ? Value::integer(key.as_index()) : key.word()) {}
  MessagePart(double number) : value(Value::number(number)) {}

  std::string_view text;
  Value value;  // If not Empty.
};

// Why running code is asked to stop. Scripts cannot catch that: handlers are skipped while Vm::is_terminating().
enum class Interrupt : uint8_t { None, Timeout, OutOfMemory, Exit };

class Vm final : public gc::Heap, private gc::HeapClient {
 public:
  // `stack_base` is above every frame that will hold a value.
  Vm(const Options& engine_options, const RuntimeHooks& runtime_hooks, const void* stack_base);
  ~Vm();

  Object* intrinsic(Intrinsic id) { return realm->intrinsic(*this, id); }
  // A built-in instance of the current realm.
  template <typename T>
  [[gnu::always_inline]] T* make(Intrinsic prototype) {
    return make_object<T>(*this, realm->shape_for(*this, kClassOf<T>, prototype));
  }
  // T's constructor must not allocate in the heap.
  template <std::derived_from<Managed> T, typename... Arguments>
  T* make_managed(Arguments&&... arguments) {
    T* cell = new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
    adopt(cell, Managed::kMethodsOf<T>);
    return cell;
  }

  String* intern(StringView text);
  PropertyKey key(std::string_view name) { return PropertyKey::from_string(*this, intern(name)); }

  Thrown throw_value(Value value) {
    exception = value;
    return {};
  }
  Value take_exception() { return std::exchange(exception, Value::empty()); }
  // `type` is an error's prototype. Each `{}` in the format takes the next part.
  [[gnu::cold]] Thrown raise(Intrinsic type, std::string_view format, std::initializer_list<MessagePart> parts);
  Thrown type_error(std::string_view format, const auto&... parts) {
    return raise(Intrinsic::TypeErrorPrototype, format, {parts...});
  }
  Thrown range_error(std::string_view format, const auto&... parts) {
    return raise(Intrinsic::RangeErrorPrototype, format, {parts...});
  }
  Thrown reference_error(std::string_view format, const auto&... parts) {
    return raise(Intrinsic::ReferenceErrorPrototype, format, {parts...});
  }
  Thrown syntax_error(std::string_view format, const auto&... parts) {
    return raise(Intrinsic::SyntaxErrorPrototype, format, {parts...});
  }
  [[gnu::cold]] Thrown stack_overflow();

  [[gnu::always_inline]] Result<void> check_stack() {
    if (stack_limit.exceeded()) [[unlikely]]
      return stack_overflow();
    return {};
  }
  // Loop edges, calls and long-running built-ins poll.
  Result<void> poll() {
    if (is_terminating()) [[unlikely]]
      return throw_value(Value::undefined());
    return {};
  }
  bool is_terminating() const { return interrupt.load(std::memory_order_relaxed) != Interrupt::None; }

  // State that some part of the engine keeps once per Vm, in a Managed cell made at first use.
  enum class Service : uint8_t {
    Jobs,
    Symbols,
    RegExps,
    PropertyCache,
    Numbers,
    TimeZone,
    Intl,
    Evals,
    LastThrow,
    WeakRefs,
    ScopeWatch,
    AtomicsWaiters,
    Host,
    Console,
    Count
  };
  template <typename T>
  T& service(Service which) {
    Managed*& cell = services_[static_cast<size_t>(which)];
    if (cell == nullptr) [[unlikely]]
      cell = make_managed<T>();
    return *static_cast<T*>(cell);
  }

  template <typename T>
  T* existing_service(Service which) const {  // Or null.
    return static_cast<T*>(services_[static_cast<size_t>(which)]);
  }

  AtomTable& atoms() { return *atoms_; }
  TransitionTable& transitions() { return *transitions_; }

  Frame* top_frame = nullptr;
  Realm* realm = nullptr;  // Of the running function.
  Value exception;
  StackLimit stack_limit;
  std::atomic<Interrupt> interrupt{Interrupt::None};  // May be set from any thread or a signal handler.
  bool is_recording = false;                          // See Compiler::on_instruction.
  int32_t hot_loop_threshold = INT32_MAX;             // What a LoopState's countdown starts from,
  int32_t hot_call_threshold = INT32_MAX;             // and a Code's.
  // Holds until some prototype has an indexed property, or is exotic about them. Until then a hole reads as undefined,
  // and nothing inherited can intercept a store to one.
  Watchpoint* no_indexed_prototypes = nullptr;
  uint64_t random_state[2]{};  // Of Math.random; zero until seeded.

  const Options options;
  const RuntimeHooks hooks;
  SideStack frame_stack;  // For calls from one interpreted function to another.
  Stats stats;
  size_t buffer_bytes = 0;  // Of the ArrayBuffers that have not been collected.
  CodeSpace code_space;
  CodeCache* cache = nullptr;    // Null without one. Outlives the Vm's cells.
  Compiler* compiler = nullptr;  // Null without a JIT. Outlives the Vm's cells.
  Observer* observer = nullptr;  // Null unless somebody is watching. Outlives the Vm's cells.

 private:
  friend class RootedValues;

  void adopt(Managed* cell, const Managed::Methods& methods);

  void collection_started() override;
  void mark_roots(gc::Marker& marker) override;
  void trace(Cell* cell, gc::Marker& marker) override;
  void mark_ephemerons(gc::Marker& marker) override;
  void sweep(gc::Collection collection, const gc::Marker& marker) override;
  void limit_exceeded() override;

  std::unique_ptr<AtomTable> atoms_;
  std::unique_ptr<TransitionTable> transitions_;
  std::array<Managed*, static_cast<size_t>(Service::Count)> services_{};
  RootedValues* rooted_ = nullptr;
  std::vector<Managed*> young_managed_, old_managed_, weak_managed_;
  Phase phase_before_collection_ = Phase::Interpreting;
};

// Runs a block in another realm.
class RealmScope {
 public:
  RealmScope(Vm& vm, Realm* realm) : vm_(vm), outer_(std::exchange(vm.realm, realm)) {}
  RealmScope(const RealmScope&) = delete;
  RealmScope& operator=(const RealmScope&) = delete;
  ~RealmScope() { vm_.realm = outer_; }

 private:
  Vm& vm_;
  Realm* outer_;
};

}  // namespace retrace
