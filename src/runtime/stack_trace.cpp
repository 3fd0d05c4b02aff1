#include "runtime/stack_trace.h"

#include <algorithm>

#include "runtime/call_site.h"
#include "runtime/code.h"
#include "runtime/vm.h"
#include "syntax/source_location.h"

namespace retrace {

namespace {

constexpr size_t kEveryCall = 1'000'000;  // More than a stack can hold.

constinit const Symbol kTraceName{{{0, CellKind::Symbol, gc::kStatic, Symbol::kPrivate}}, nullptr};

PropertyKey trace_key() { return const_cast<Symbol*>(&kTraceName); }

struct ErrorState : Record {
  Field<Accessor*> stack_accessor;
  Field<String*> limit_name;
  Field<Object*> call_site_prototype;
  bool is_preparing;  // Inside Error.prepareStackTrace, which is not asked again.
};

ErrorState& state_of(Vm& vm) { return vm.realm->state<ErrorState>(vm, Realm::State::Error); }

NativeFunction* create_method(Vm& vm, Entry entry, String* name = String::empty_string(), uint32_t length = 0) {
  return NativeFunction::create(vm, entry, name, length);
}

StackTrace* create_trace(Vm& vm, std::span<const StackTrace::Entry> entries) {
  auto* trace = make_cell<StackTrace>(vm, entries.size_bytes());
  trace->count = entries.size();
  std::ranges::copy(entries, trace->entries().begin());
  return trace;
}

// A call site object holds a trace of one frame.
template <auto Answer>
Result<Value> ask_call_site(Vm& vm, const Call& call) {
  StackTrace* trace = call.receiver().is_object() ? StackTrace::of(vm, call.receiver().as_object()) : nullptr;
  if (trace == nullptr || trace->count != 1) return vm.type_error("{} is not a CallSite", call.receiver());
  auto answer = Answer(CallSite(trace->entries()[0]));
  if constexpr (std::same_as<decltype(answer), std::string>) {
    return answer.empty() ? Value::null() : Value(String::from_utf8(vm, answer));
  } else {
    return answer;
  }
}

Value if_placed(const CallSite& site, int64_t number) {
  return site.has_place() ? Value::integer(number) : Value::null();
}

Value no(const CallSite&) { return Value::boolean(false); }
Value nothing(const CallSite&) { return Value::null(); }
Value unknown(const CallSite&) { return Value::undefined(); }
std::string file_of(const CallSite& site) { return site.has_place() ? site.file() : ""; }
std::string function_name_of(const CallSite& site) { return site.function_name(); }
std::string method_name_of(const CallSite& site) { return site.method_name(); }
std::string type_name_of(const CallSite& site) { return site.type_name(); }
std::string text_of(const CallSite& site) { return site.text(); }
Value line_of(const CallSite& site) { return if_placed(site, site.location().line); }
Value column_of(const CallSite& site) { return if_placed(site, site.location().column); }
Value enclosing_line_of(const CallSite& site) { return if_placed(site, site.enclosing_location().line); }
Value enclosing_column_of(const CallSite& site) { return if_placed(site, site.enclosing_location().column); }
Value is_async_site(const CallSite& site) { return Value::boolean(site.is_async()); }
Value position_of(const CallSite& site) { return Value::integer(site.has_place() ? site.position() : 0); }
Value is_constructor_site(const CallSite& site) { return Value::boolean(site.is_constructor()); }
Value is_eval_site(const CallSite& site) { return Value::boolean(site.is_eval()); }
Value is_top_level_site(const CallSite& site) {
  return Value::boolean(site.method_name().empty() && !site.is_constructor());
}

// A trace keeps no receivers or closures alive, so it answers about them as V8 does for strict code.
constexpr std::pair<const char*, Entry> kCallSiteMethods[]{
    {"getColumnNumber", ask_call_site<column_of>},
    {"getEnclosingColumnNumber", ask_call_site<enclosing_column_of>},
    {"getEnclosingLineNumber", ask_call_site<enclosing_line_of>},
    {"getEvalOrigin", ask_call_site<unknown>},
    {"getFileName", ask_call_site<file_of>},
    {"getFunction", ask_call_site<unknown>},
    {"getFunctionName", ask_call_site<function_name_of>},
    {"getLineNumber", ask_call_site<line_of>},
    {"getMethodName", ask_call_site<method_name_of>},
    {"getPosition", ask_call_site<position_of>},
    {"getPromiseIndex", ask_call_site<nothing>},
    {"getScriptNameOrSourceURL", ask_call_site<file_of>},
    {"getThis", ask_call_site<unknown>},
    {"getTypeName", ask_call_site<type_name_of>},
    {"isAsync", ask_call_site<is_async_site>},
    {"isConstructor", ask_call_site<is_constructor_site>},
    {"isEval", ask_call_site<is_eval_site>},
    {"isNative", ask_call_site<no>},
    {"isPromiseAll", ask_call_site<no>},
    {"isToplevel", ask_call_site<is_top_level_site>},
    {"toString", ask_call_site<text_of>},
};

Array* create_call_sites(Vm& vm, StackTrace& trace) {
  ErrorState& state = state_of(vm);
  if (state.call_site_prototype.get() == nullptr) {
    Object* prototype = Object::create(vm);
    for (auto [name, entry] : kCallSiteMethods)
      prototype->put_own(vm, vm.key(name), create_method(vm, entry, vm.intern(name)), kHidden);
    state.call_site_prototype.set(vm, &state, prototype);
  }
  Array* sites = Array::create(vm);
  for (const StackTrace::Entry& entry : trace.entries()) {
    Object* site = Object::create(vm, state.call_site_prototype, 1);
    site->put_own(vm, trace_key(), create_trace(vm, {&entry, 1}), kWritable);
    sites->push(vm, site);
  }
  return sites;
}

Result<Value> format(Vm& vm, Object* error, StackTrace& trace) {
  ErrorState& state = state_of(vm);
  Object* constructor = vm.intrinsic(Intrinsic::Error);
  Value prepare = TRY(constructor->get(vm, vm.key("prepareStackTrace")));
  if (is_callable(prepare) && !state.is_preparing) {
    state.is_preparing = true;
    Result<Value> prepared = call_function(vm, prepare, constructor, error, create_call_sites(vm, trace));
    state.is_preparing = false;
    return prepared;
  }
  std::string frames;
  for (const StackTrace::Entry& entry : trace.entries()) frames += "\n    at " + CallSite(entry).text();
  String* header = TRY(error_to_string(vm, error));
  return String::concat(vm, header, String::from_utf8(vm, frames));
}

// The object whose trace the accessor is about: the receiver, or what it inherits `stack` from.
Object* find_holder(Vm& vm, Value receiver) {
  Object* object = receiver.as_if<Object>();
  while (object != nullptr && StackTrace::of(vm, object) == nullptr) object = object->shape(vm)->prototype();
  return object;
}

Result<Value> get_stack(Vm& vm, const Call& call) {
  Object* holder = find_holder(vm, call.receiver());
  if (holder == nullptr) return Value::undefined();
  TRY(vm.check_stack());
  StackTrace* trace = StackTrace::of(vm, holder);
  if (trace->stack->is_empty()) trace->stack.set(vm, trace, TRY(format(vm, holder, *trace)));
  return trace->stack.get();
}

Result<Value> set_stack(Vm& vm, const Call& call) {
  Object* object = call.receiver().as_if<Object>();
  if (object == nullptr) return Value::undefined();
  if (StackTrace* trace = StackTrace::of(vm, object)) {
    trace->stack.set(vm, trace, call[0]);
  } else {
    TRY(object->define_own(vm, Atom::stack, PropertyDescriptor::data(call[0], kHidden), OnFailure::ReturnFalse));
  }
  return Value::undefined();
}

}  // namespace

StackTrace* StackTrace::of(Vm& vm, Object* object) {
  return static_cast<StackTrace*>(object->ordinary_get_own(vm, trace_key()).value.as_cell());
}

void attach_stack_trace(Vm& vm, Object* object, const Code* boundary) {
  ErrorState& state = state_of(vm);
  if (state.stack_accessor.get() == nullptr) [[unlikely]] {
    state.limit_name.set(vm, &state, vm.intern("stackTraceLimit"));
    Value getter = create_method(vm, get_stack);
    Value setter = create_method(vm, set_stack, String::empty_string(), 1);
    state.stack_accessor.set(vm, &state, Accessor::create(vm, getter, setter));
  }
  Value limit =
      vm.intrinsic(Intrinsic::Error)->ordinary_get_own(vm, PropertyKey::from_word(state.limit_name.get())).value;
  size_t depth = limit.is_number() && limit.as_number() > 0
                     ? static_cast<size_t>(std::min<double>(limit.as_number(), kEveryCall))
                     : 0;

  std::vector<StackTrace::Entry> entries = collect_call_sites(vm.top_frame, boundary != nullptr ? kEveryCall : depth);
  if (boundary != nullptr) {
    auto call = std::ranges::find(entries, boundary, &StackTrace::Entry::code);
    entries.erase(entries.begin(), call == entries.end() ? call : call + 1);
    entries.resize(std::min(entries.size(), depth));
  }
  StackTrace* trace = create_trace(vm, entries);
  if (!limit.is_number()) trace->stack.initialize(Value::undefined());
  object->put_own(vm, trace_key(), trace, kWritable);
  object->put_own(vm, Atom::stack, state.stack_accessor.get(), kAccessor | kConfigurable);
}

}  // namespace retrace
