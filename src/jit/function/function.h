// What the function compiler keeps about one function.
//
// A function has a generic variant, and perhaps some for particular callbacks. Each variant has a profile of its own,
// and entry points: its call, and the continuations at loop headers, at open points and where a coroutine resumes.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "jit/evidence/callbacks.h"
#include "jit/evidence/profile.h"
#include "jit/function/function_unit.h"
#include "jit/function/policy.h"

namespace retrace::jit {

class Function;
class Variant;

class FunctionDriver {
 public:
  explicit FunctionDriver(Vm& owner) : vm(owner), policy(FunctionPolicy::for_options(owner.options)) {}
  virtual uint64_t on_exit(FunctionUnit& unit, uint32_t exit, const MachineState& state, void* argument) = 0;

  Vm& vm;
  const FunctionPolicy policy;

 protected:
  ~FunctionDriver() = default;
};

struct EntryPoint {
  CodePosition position() const;

  static constexpr uint32_t kCall = UINT32_MAX;
  enum class Stage : uint8_t { Cold, Counted, Warm, Hopeless };

  struct Lessons {
    bool is_warm = false;
    uint8_t compilations = 0;
    Hoisting hoisting = Hoisting::FromBranchesToo;
    bool trusts_constants = true;
  };

  Function& function;
  Variant& variant;
  const uint32_t offset;
  Lessons lessons{};
  bool was_warm = false;    // In an earlier run.
  bool was_loaded = false;  // Its last unit came from the cache, and could run.
  Stage stage = Stage::Cold;
  uint8_t recompilations = 0, revivals = 0;  // In this run.
  int32_t countdown = 0;
  int32_t watched_visits = 0;
  int32_t diverted_visits = 0;  // Of a variant's loop: those that went to the generic code, for its open points.
  std::unique_ptr<FunctionUnit> unit{}, pending{};
  std::optional<UnitImage> dormant{};  // To be bound when it is next wanted.
  std::optional<UnitImage> fallen{};   // Invalidated, and not yet replaced: better than nothing for the next run.
};

// A function, as one run or the next can name it.
struct CalleeName {
  bool is_named() const { return code != nullptr || id.has_value(); }
  bool matches(Vm& vm, const Closure* closure, const Code& owner);

  Code* code = nullptr;
  std::optional<CodeId> id{};
};

class Variant {
 public:
  explicit Variant(const bytecode::FunctionBody& body) : profile_(body) {}

  Profile& profile();
  EntryPoint* find_entry(uint32_t offset);

  CalleeName callee;  // Unnamed in the generic variant, and in one that has been withdrawn.
  Variable captured;  // A callback of the callee's own, if the next is named.
  CalleeName captured_callee;
  std::vector<std::unique_ptr<EntryPoint>> entries;
  const uint8_t* call_entry = nullptr;
  uint8_t watched_calls = 0;  // In this run.

 private:
  friend class Function;

  Profile profile_;
  ByteSpan saved_profile_;  // Until it is needed.
};

class Function final : public CompilerData {
 public:
  static Function* existing(Code& code) {
    return code.compiler_data != nullptr ? static_cast<Function*>(FunctionFacts::of(code).tiers.get()) : nullptr;
  }
  // The first time, it starts from what the cache has.
  static Function& of(FunctionDriver& driver, Code& code);
  Function(FunctionDriver& owner, Code& function_code);

  Variant& generic() { return *variants_.front(); }
  bool has_variants() const { return variants_.size() > 1; }
  EntryPoint& entry(Variant& variant, uint32_t offset);
  // Gives the cells that its cached code has bound back to the profiles that they came from.
  void recall_evidence();

  // variants.cpp
  const CallbackGroup* open_group();  // The callback to specialize on: null until some call has had several callees.
  // The same, if that is in a constant of an outer scope: then closures of that code are as good as different callees.
  static const CallbackGroup* open_captures(Code& code);
  Variant& variant_for(const Closure* callback);
  Variant& variant_for(const Call& call);
  Variant& variant_for(Frame& frame);
  Variant* variant_for_code(const Code& callback);
  Variant* add_variant(const Closure& callback);  // Null if there are too many.
  bool withdraw_if_too_coarse(Variant& variant);

  // Each makes calls go to the right place afterwards.
  void install(std::unique_ptr<FunctionUnit> unit);
  void wake(EntryPoint& entry);
  void retire(EntryPoint& entry);
  void on_invalidated(FunctionUnit& unit);

  void for_each_entry(const auto& visit) {
    for (const auto& variant : variants_) {
      for (const auto& entry : variant->entries) visit(*entry);
    }
  }
  void save(Writer& writer);
  // In a full collection, only code that may be running keeps alive what it is bound to. Any other that loses something
  // goes dormant.
  void trace(gc::Marker& marker) override;
  void sweep_old(const gc::Marker& marker) override;

  FunctionDriver& driver;
  Code& code;
  bool is_in_cache = false;  // An earlier run found something in it warm.
  bool has_news = false;     // There is something to save.
  // What open points have found lately.
  const Code* last_callback = nullptr;
  uint8_t fruitless_points = 0;

 private:
  void load(Reader& reader);
  void route_calls();
  const CallbackGroup* find_open_group(bool (*is_open)(const Site&));

  std::vector<std::unique_ptr<Variant>> variants_;
  std::vector<std::unique_ptr<FunctionUnit>> retired_;  // They may still be running.
  std::optional<std::vector<CallbackGroup>> groups_;
  std::optional<uint32_t> open_group_;
};

// An Entry for a function whose machine entry is compiled.
Result<Value> enter_compiled(Vm& vm, const Call& call);
Result<Value> enter_at(Vm& vm, const Call& call, const void* entry);

}  // namespace retrace::jit
