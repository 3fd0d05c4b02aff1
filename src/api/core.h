// What stands behind the public Engine, and the one way from the embedding program into the Vm.
//
// The program's own frames are never scanned: each of its values has a slot among the roots. So the stack that the Vm
// knows starts at the outermost Entrance, which lets an engine move from thread to thread between calls.
//
// In this namespace Value, Realm, Result and Engine are the public ones. The runtime's have `Raw` before their names.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "api/engine.h"
#include "api/watchdog.h"
#include "retrace/engine.h"
#include "retrace/library.h"

namespace retrace::api::detail {

using RawValue = retrace::Value;
using RawRealm = retrace::Realm;
template <typename T>
using RawResult = retrace::Result<T>;

// It outlasts the Vm for as long as the program has any of its values.
class Core {
 public:
  explicit Core(const EngineOptions& options);

  void close();  // Destroys the Vm, and gives up the Engine's reference.
  bool is_open() const { return vm_ != nullptr; }
  Vm& vm() const { return *vm_; }
  bool is_nested() const { return depth_ > 1; }
  RawRealm* take_new_realm();
  void collect();  // Within an Entrance, and before any raw value is held there.

  Value hold(RawValue value) { return hold(value, vm_->realm); }
  Value hold(RawValue value, RawRealm* realm) {
    return value.is_cell() ? Access::value(value.bits(), this, add_root(value, realm)) : Access::value(value.bits());
  }
  uint32_t copy_root(uint32_t slot);
  void remove_root(uint32_t slot);
  RawRealm* realm_at(uint32_t slot) const { return static_cast<RawRealm*>((*roots_)[slot + 1].as_cell()); }
  // Throws if the value is another engine's.
  RawResult<RawValue> admit(const Value& value) const {
    if (Access::core(value) != this && Access::core(value) != nullptr) [[unlikely]]
      return vm_->type_error("The value belongs to another engine");
    return RawValue::from_bits(Access::word(value));
  }

  // A destructor of the program's may use the engine, so it must not run during a collection.
  void drop_later(std::shared_ptr<void> owned) { dropped_.push_back(std::move(owned)); }
  void drop_now();

 private:
  friend class Entrance;
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  uint32_t add_root(RawValue value, RawRealm* realm);
  void release();
  void begin(const void* stack_base);
  void end();

  Vm* vm_ = nullptr;
  const void* stack_base_ = nullptr;
  uint32_t depth_ = 0;
  uint32_t first_free_ = kNoSlot;
  size_t references_ = 1;
  std::optional<RootedValues> roots_;  // Pairs of a value and its realm. A free pair starts with the next one's slot.
  std::vector<std::shared_ptr<void>> dropped_;
  std::unique_ptr<Watchdog> watchdog_;
  std::unique_ptr<retrace::Engine> engine_;
  Value first_realm_;  // The one that came with the engine, until it is asked for.
};

// Every frame that holds a raw value must be below `stack_base`.
class Entrance {
 public:
  Entrance(Core& core, RawRealm* realm, const void* stack_base) : core_(core), outer_(core.vm().realm) {
    core.vm().realm = realm;
    if (core.depth_++ == 0) core.begin(stack_base);
  }
  Entrance(const Entrance&) = delete;
  Entrance& operator=(const Entrance&) = delete;
  ~Entrance() {
    core_.vm().realm = outer_;
    if (--core_.depth_ == 0) core_.end();
  }

 private:
  Core& core_;
  RawRealm* outer_;
};

// Keeps something of the program's until the cell is collected.
struct Owned : Managed {
  Owned(Core& engine_core, std::shared_ptr<void> owned) : core(engine_core), object(std::move(owned)) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { core.drop_later(std::move(object)); }

  // A script may make any number of these in one call, so this is also when earlier ones are dropped.
  static Owned* create(Core& core, std::shared_ptr<void> object) {
    core.drop_now();
    return core.vm().make_managed<Owned>(core, std::move(object));
  }

  Core& core;
  std::shared_ptr<void> object;
};

// What the embedding keeps in each realm.
struct RealmState : Record {
  static RealmState& of(Vm& vm) { return vm.realm->state<RealmState>(vm, RawRealm::State::Host); }

  Field<Owned*> loader;
  Field<Managed*> classes;
};

// errors.cpp
Error take_error(Core& core);  // The pending exception, or the reason for terminating.
RawResult<RawValue> error_value(Core& core, const Error& error);
Thrown throw_error(Core& core, const Error& error);
bool was_thrown(const Error& error);  // By a script.
Error unusable(const Value& value);   // It is no object, or its engine is gone.

// values.cpp
RawResult<String*> decode(Vm& vm, std::string_view utf8);
RawResult<PropertyKey> decode_key(Vm& vm, std::string_view utf8);

// The value itself, if it is in the heap of an engine that still exists. Otherwise undefined.
inline RawValue peek(const Value& value) {
  Core* core = Access::core(value);
  return core != nullptr && core->is_open() ? RawValue::from_bits(Access::word(value)) : RawValue::undefined();
}

// Runs `action(core, vm, subject)`, which gives a RawResult, in the realm of `subject`.
template <typename T = Value, typename Action>
Result<T> enter(const Value& subject, const Action& action) {
  Core* core = Access::core(subject);
  if (core == nullptr || !core->is_open()) [[unlikely]]
    return unusable(subject);
  Entrance entrance(*core, core->realm_at(Access::slot(subject)), __builtin_frame_address(0));
  auto result = action(*core, core->vm(), RawValue::from_bits(Access::word(subject)));
  if (result.threw()) [[unlikely]]
    return take_error(*core);
  if constexpr (std::is_void_v<T>) {
    return {};
  } else if constexpr (std::same_as<T, Value>) {
    return core->hold(result.value());
  } else {
    return result.value();
  }
}

}  // namespace retrace::api::detail
