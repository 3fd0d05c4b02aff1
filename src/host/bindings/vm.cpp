// Realms, scripts that can run in any of them, and limits on how long they may.
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

#include "host/bindings/registry.h"
#include "host/sandbox.h"
#include "interpreter/evaluate.h"
#include "runtime/errors.h"

namespace retrace::host {

namespace {

struct RealmHandle : CellOf<CellKind::HostObject, Object> {
  Realm* realm;
};

struct ScriptHandle : CellOf<CellKind::HostObject, Object> {
  Field<Code*> code;  // For the realm that it last ran in.
};

// (sandbox or undefined, console): gives a handle, whose `global` is the realm's.
Result<Value> create_realm(Vm& vm, const Call& call) {
  Realm* realm = Realm::create(vm);
  auto* handle = make_object<RealmHandle>(vm, nullptr);
  handle->realm = realm;
  RealmScope scope(vm, realm);
  realm->global->put_own(vm, vm.key("console"), call[1], kHidden);
  if (call[0].is_object()) put_sandbox_in_front(vm, call[0].as_object());
  handle->put_own(vm, Atom::global, realm->global.get());
  return handle;
}

// More lines may mend a syntax error that is at the end of a REPL's input.
void note_whether_at_end(Vm& vm, size_t end) {
  std::optional<SourcePlace> place = place_of_exception(vm, vm.exception);
  if (place && place->position == end) vm.exception.as_object()->put_own(vm, vm.key("isAtEnd"), Value::boolean(true));
}

// What a REPL must know of an input.
Result<void> describe_interactive(Vm& vm, Object* script, Code& code) {
  using Kind = bytecode::GlobalDeclaration::Kind;
  TRY(code.prepare(vm));
  Array* names = Array::create(vm);
  for (auto [kind, name] : code.body->globals) {
    if (kind == Kind::Let || kind == Kind::Const) names->push(vm, code.key(name).word());
  }
  script->put_own(vm, vm.key("lexicalNames"), names);
  script->put_own(vm, vm.key("awaits"), Value::boolean(code.info->is_async));
  return {};
}

// (text, file name, line offset, column offset, head, whether it is a REPL's input). With a head, "function (a, b", the
// text is a function's body.
Result<Value> compile(Vm& vm, const Call& call) {
  std::string text = call[0].as_string()->view(vm).to_wtf8();
  bytecode::CompileRequest request;
  int32_t line_offset = TRY(to_int32(vm, call[2])), column_offset = TRY(to_int32(vm, call[3]));
  bool is_interactive = to_boolean(call[5]);
  if (is_interactive) request.kind = bytecode::SourceKind::Interactive;
  if (call[4].is_string()) {
    std::string head = call[4].as_string()->view(vm).to_wtf8();
    request.kind = bytecode::SourceKind::DynamicFunction;
    request.parameters_end = static_cast<uint32_t>(head.size());
    if (text.starts_with("#!")) text.replace(0, 2, "//");
    text = head + ") {\n" + std::string(std::max(column_offset, 0), ' ') + text + "\n}";
    line_offset -= 1;
  }
  size_t end = text.size();
  Result<Code*> compiled = compile_source(vm, call[1].as_string()->view(vm).to_utf8(), std::move(text), request);
  if (compiled.threw() && is_interactive) note_whether_at_end(vm, end);
  Code* code = TRY(compiled);
  code->source->line_offset = line_offset;
  code->source->column_offset = column_offset;
  auto* script = make_object<ScriptHandle>(vm, nullptr);
  script->code.initialize(code);
  if (is_interactive) TRY(describe_interactive(vm, script, *code));
  return script;
}

// (script, realm or undefined)
Result<Value> run(Vm& vm, const Call& call) {
  auto* script = static_cast<ScriptHandle*>(call[0].as_object());
  RealmScope scope(vm, call[1].is_object() ? static_cast<RealmHandle*>(call[1].as_object())->realm : vm.realm);
  if (Code* code = script->code; code->realm != vm.realm) {
    script->code.set(vm, script, Code::create(vm, vm.realm, code->source, code->source->top_level.get()));
  }
  return call_function(vm, Closure::create(vm, script->code, Value::undefined()), vm.realm->global.get());
}

// Stops the running code when time is up, or on SIGINT.
class Watchdog {
 public:
  enum class Cause : uint8_t { None, Timeout, Signal };

  Watchdog(Vm& vm, std::chrono::milliseconds limit, bool watches_signal) : vm_(vm), watches_signal_(watches_signal) {
    if (watches_signal) {
      outer_ = listening.exchange(this);
      struct sigaction action{};
      action.sa_handler = [](int) { listening.load()->stop(Cause::Signal); };
      sigaction(SIGINT, &action, &outer_action_);
    }
    if (limit.count() == 0) return;
    timer_ = std::jthread([this, limit](const std::stop_token& token) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_for(lock, token, limit, [] { return false; });
      if (!token.stop_requested()) stop(Cause::Timeout);
    });
  }

  // Lets code run again, if this is what stopped it.
  Cause dismiss() {
    timer_ = {};
    if (watches_signal_) sigaction(SIGINT, &outer_action_, nullptr), listening = outer_;
    Interrupt expected = Interrupt::Timeout;
    return cause_ != Cause::None && vm_.interrupt.compare_exchange_strong(expected, Interrupt::None) ? cause_.load()
                                                                                                     : Cause::None;
  }

 private:
  static inline std::atomic<Watchdog*> listening;  // A signal handler can find it in no other way.

  void stop(Cause cause) {
    Interrupt expected = Interrupt::None;
    if (vm_.interrupt.compare_exchange_strong(expected, Interrupt::Timeout)) cause_ = cause;
  }

  Vm& vm_;
  bool watches_signal_;
  Watchdog* outer_ = nullptr;
  struct sigaction outer_action_{};
  std::atomic<Cause> cause_{Cause::None};
  std::jthread timer_;
};

// (function, milliseconds or zero, whether SIGINT stops it, what to call if it was stopped: with whether by SIGINT)
Result<Value> call_watched(Vm& vm, const Call& call) {
  Watchdog watchdog(vm, std::chrono::milliseconds(TRY(to_uint32(vm, call[1]))), to_boolean(call[2]));
  Result<Value> result = call_function(vm, call[0], Value::undefined());
  Watchdog::Cause cause = watchdog.dismiss();
  if (cause == Watchdog::Cause::None) return result;
  vm.take_exception();
  return call_function(vm, call[3], Value::undefined(), Value::boolean(cause == Watchdog::Cause::Signal));
}

constexpr PropertySpec kProperties[]{
    method("createRealm", create_realm, 2),
    method("compile", compile, 6),
    computed("interactive", [](Vm& vm) -> Value { return Symbol::create(vm, vm.intern("interactive")); }),
    method("run", run, 2),
    method("callWatched", call_watched, 4),
};

}  // namespace

extern constexpr Binding kVmBinding = kProperties;

}  // namespace retrace::host
