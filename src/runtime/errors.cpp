#include "runtime/errors.h"

#include "runtime/bigint.h"
#include "runtime/code.h"
#include "runtime/conversions.h"
#include "runtime/number.h"
#include "runtime/operations.h"
#include "runtime/stack_trace.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

struct LastThrow : Managed {
  static LastThrow& of(Vm& vm) {
    LastThrow& last = vm.service<LastThrow>(Vm::Service::LastThrow);
    last.vm = &vm;
    return last;
  }

  // Once a script has been stopped nobody will ask, and its realm may be the one that fills the heap.
  void trace(gc::Marker& marker) {
    if (vm->is_terminating()) value = {}, position = {};
    marker.mark(position.code);
  }
  void sweep_weak(const gc::Marker& marker) {
    if (!value.is_empty() && value.is_cell() && !marker.is_marked(value.as_cell())) value = {};
  }

  const Vm* vm = nullptr;
  Value value;
  CodePosition position{};
};

std::string abridge(Vm& vm, const String* text) {
  constexpr uint32_t kMaxLength = 1000;
  StringView view = const_cast<String*>(text)->view(vm);
  return view.length() <= kMaxLength ? view.to_wtf8() : view.substring(0, kMaxLength).to_wtf8() + "...";
}

// The value of a data property, own or inherited, found without running anything. Empty if there is none.
Value peek(Vm& vm, Object* object, PropertyKey key) {
  for (; object != nullptr; object = object->shape(vm)->prototype()) {
    if (Property property = object->ordinary_get_own(vm, key)) return property.is_accessor() ? Value() : property.value;
  }
  return {};
}

std::string name_of(Vm& vm, Object* function) {
  Value name = function->ordinary_get_own(vm, Atom::name).value;
  if (!name.is_empty() && name.is_string()) return abridge(vm, name.as_string());
  return function->is<Closure>() ? static_cast<Closure*>(function)->code->info->name : "";
}

std::string describe_object(Vm& vm, Object* object) {
  if (object->is_callable()) {
    std::string name = name_of(vm, object);
    return "function " + (name.empty() ? "(anonymous)" : name);
  }
  Value constructor = peek(vm, object, Atom::constructor);
  std::string name = !constructor.is_empty() && is_callable(constructor) ? name_of(vm, constructor.as_object()) : "";
  return "#<" + (name.empty() ? "Object" : name) + '>';
}

Result<String*> string_property(Vm& vm, Object* object, Atom name, std::string_view fallback) {
  Value value = TRY(object->get(vm, name));
  return value.is_undefined() ? String::create(vm, fallback) : to_string(vm, value);
}

}  // namespace

std::string describe_value(Vm& vm, Value value) {
  if (value.is_number()) {
    NumberBuffer buffer;
    return std::string(format_number(value.as_number(), buffer));
  }
  if (value.is_boolean()) return value.as_boolean() ? "true" : "false";
  if (!value.is_cell()) return value.is_null() ? "null" : "undefined";
  if (value.is_string()) return abridge(vm, value.as_string());
  if (value.is_bigint()) return abridge(vm, value.as<BigInt>()->to_string(vm));
  if (value.is_object()) return describe_object(vm, value.as_object());
  const Symbol* symbol = value.as<Symbol>();
  std::string description = symbol->description != nullptr ? abridge(vm, symbol->description) : "";
  return symbol->is_private() ? description : "Symbol(" + description + ')';
}

ErrorObject* allocate_error(Vm& vm, Object* prototype, const Code* boundary) {
  constexpr uint32_t kExpectedProperties = 5;  // The trace, `stack` and `message`, and what programs often add.
  auto* error = make_object<ErrorObject>(vm, prototype, kExpectedProperties);
  attach_stack_trace(vm, error, boundary);
  return error;
}

Object* create_error(Vm& vm, Object* prototype, String* message) {
  Object* error = allocate_error(vm, prototype, nullptr);
  if (message != nullptr) error->put_own(vm, Atom::message, message, kHidden);
  return error;
}

Thrown Vm::raise(Intrinsic type, std::string_view format, std::initializer_list<MessagePart> parts) {
  std::string message;
  for (const MessagePart& part : parts) {
    size_t hole = format.find("{}");
    ASSERT(hole != std::string_view::npos);
    message += format.substr(0, hole);
    message += part.value.is_empty() ? std::string(part.text) : describe_value(*this, part.value);
    format.remove_prefix(hole + 2);
  }
  message += format;
  return throw_value(create_error(*this, intrinsic(type), String::from_utf8(*this, message)));
}

Thrown Vm::stack_overflow() { return range_error("Maximum call stack size exceeded"); }

Thrown throw_from(Vm& vm, Value value, CodePosition position) {
  // A `finally` block or an iterator's closing throws the value again, and is not where it came from.
  LastThrow& last = LastThrow::of(vm);
  if (last.value != value) {
    last.value = value;
    last.position = position;
    vm.write_barrier(&last);
  }
  return vm.throw_value(value);
}

Thrown throw_compile_error(Vm& vm, Source* source, const bytecode::CompileError& error) {
  Intrinsic type = error.is_range_error ? Intrinsic::RangeErrorPrototype : Intrinsic::SyntaxErrorPrototype;
  vm.exception = create_error(vm, vm.intrinsic(type), String::from_utf8(vm, error.message));
  return blame(vm, {source, error.position});
}

Thrown blame(Vm& vm, SourcePlace place) {
  StackTrace* trace = vm.exception.is<ErrorObject>() ? StackTrace::of(vm, vm.exception.as_object()) : nullptr;
  if (trace != nullptr && trace->fault_source.get() == nullptr) {
    trace->fault_source.set(vm, trace, place.source);
    trace->fault_position = place.position;
  }
  return {};
}

SourcePlace place_of(CodePosition position) {
  return {position.code->source, position.code->body->position_of(position.offset).position};
}

std::optional<SourcePlace> place_of_exception(Vm& vm, Value thrown) {
  StackTrace* trace = thrown.is_object() ? StackTrace::of(vm, thrown.as_object()) : nullptr;
  if (trace != nullptr && trace->fault_source.get() != nullptr)
    return SourcePlace{trace->fault_source, static_cast<uint32_t>(trace->fault_position)};
  for (const StackTrace::Entry& entry : trace != nullptr ? trace->entries() : std::span<StackTrace::Entry>()) {
    if (entry.code->source->load_built_body == nullptr) return place_of(entry.position());
  }
  const LastThrow& last = LastThrow::of(vm);
  if (last.value == thrown && last.position.code->source->load_built_body == nullptr) return place_of(last.position);
  return std::nullopt;
}

Result<String*> error_to_string(Vm& vm, Object* error) {
  String* name = TRY(string_property(vm, error, Atom::name, "Error"));
  String* message = TRY(string_property(vm, error, Atom::message, ""));
  if (name->empty()) return message;
  if (message->empty()) return name;
  return String::concat(vm, TRY(String::concat(vm, name, String::create(vm, ": "))), message);
}

}  // namespace retrace
