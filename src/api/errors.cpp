// Exceptions as Errors, and Errors as exceptions.
#include "runtime/errors.h"

#include <cstdio>
#include <cstdlib>

#include "api/core.h"
#include "runtime/code.h"
#include "runtime/operations.h"

namespace retrace::api {

namespace detail {

struct ErrorDetails {
  Error::Kind kind = Error::Kind::Exception;
  std::string name{}, message{}, stack{}, file{};
  uint32_t line = 0, column = 0;
  std::optional<Value> thrown{};
};

namespace {

std::shared_ptr<const ErrorDetails> complete(ErrorDetails details) {
  if (details.stack.empty()) details.stack = details.name + (details.name.empty() ? "" : ": ") + details.message;
  return std::make_shared<const ErrorDetails>(std::move(details));
}

Error termination(Vm& vm) {
  auto stopped = [](Error::Kind kind, const char* message) {
    return Access::error(complete({.kind = kind, .message = message}));
  };
  switch (vm.interrupt.load()) {
    case Interrupt::Timeout:
      return stopped(Error::Kind::TimeLimit, "The script exceeded the time limit");
    case Interrupt::OutOfMemory:
      return stopped(Error::Kind::HeapLimit, "The script exceeded the heap limit");
    default:
      return stopped(Error::Kind::Interrupted, "The script was interrupted");
  }
}

// A getter may throw in turn.
std::optional<std::string> text_property(Vm& vm, RawValue thrown, Atom key) {
  if (!thrown.is_object() || vm.is_terminating()) return std::nullopt;
  RawResult<RawValue> value = thrown.as_object()->get(vm, key);
  if (value.threw()) vm.take_exception();
  if (value.threw() || !value.value().is_string()) return std::nullopt;
  return value.value().as_string()->view(vm).to_utf8();
}

std::optional<Intrinsic> prototype_named(std::string_view name) {
#define ERROR_CLASS(class_name) \
  if (name == #class_name) return Intrinsic::class_name##Prototype;
  ERROR_CLASS(Error)
  ERROR_CLASS(EvalError)
  ERROR_CLASS(RangeError)
  ERROR_CLASS(ReferenceError)
  ERROR_CLASS(SyntaxError)
  ERROR_CLASS(TypeError)
  ERROR_CLASS(URIError)
#undef ERROR_CLASS
  return std::nullopt;
}

}  // namespace

Error take_error(Core& core) {
  Vm& vm = core.vm();
  RawValue thrown = vm.take_exception();
  if (vm.is_terminating()) return termination(vm);

  ErrorDetails details{.thrown = core.hold(thrown)};
  if (std::optional<SourcePlace> place = place_of_exception(vm, thrown)) {
    syntax::SourceLocation location = place->source->locate(place->position);
    details.file = place->source->name;
    details.line = location.line;
    details.column = location.column;
  }
  details.name = text_property(vm, thrown, Atom::name).value_or("");
  details.stack = text_property(vm, thrown, Atom::stack).value_or("");
  if (std::optional<std::string> message = text_property(vm, thrown, Atom::message)) {
    details.message = std::move(*message);
  } else {
    details.message = thrown.is_string() ? thrown.as_string()->view(vm).to_utf8() : describe_value(vm, thrown);
  }
  return vm.is_terminating() ? termination(vm) : Access::error(complete(std::move(details)));
}

RawResult<RawValue> error_value(Core& core, const Error& error) {
  Vm& vm = core.vm();
  const std::optional<Value>& thrown = Access::details(error).thrown;
  if (thrown && (Access::core(*thrown) == &core || Access::core(*thrown) == nullptr)) return core.admit(*thrown);

  std::optional<Intrinsic> prototype = prototype_named(error.name());
  Object* object =
      create_error(vm, vm.intrinsic(prototype.value_or(Intrinsic::ErrorPrototype)), TRY(decode(vm, error.message())));
  if (!prototype && !error.name().empty()) object->put_own(vm, Atom::name, TRY(decode(vm, error.name())), kHidden);
  return object;
}

Thrown throw_error(Core& core, const Error& error) {
  if (core.vm().poll().threw()) return {};
  RawResult<RawValue> value = error_value(core, error);
  return value.threw() ? Thrown{} : core.vm().throw_value(value.value());
}

bool was_thrown(const Error& error) { return Access::details(error).thrown.has_value(); }

Error unusable(const Value& value) {
  return Access::core(value) == nullptr ? mismatch(value, "an object") : Error("The engine has been destroyed");
}

Error mismatch(const Value& value, std::string_view expected) {
  constexpr const char* kTypeNames[]{"undefined", "null",     "a boolean", "a number",  "a string",
                                     "a symbol",  "a bigint", "an object", "a function"};
  Type type = value.type();
  if (Access::core(value) != nullptr && type == Type::Undefined) return unusable(value);
  std::string found = type == Type::Number ? *value.to_string() : kTypeNames[static_cast<size_t>(type)];
  return Error("Expected " + std::string(expected) + ", but got " + found, "TypeError");
}

Error out_of_range(std::string_view number) {
  return Error(std::string(number) + " is too large to be exact as a JavaScript number", "RangeError");
}

void abort_on(const Error& error) {
  std::fprintf(stderr, "retrace: the value of a failed Result was used: %s\n", error.stack().c_str());
  std::abort();
}

}  // namespace detail

Error::Error(std::string message, std::string name)
    : details_(detail::complete({.name = std::move(name), .message = std::move(message)})) {}

Error::Kind Error::kind() const { return details_->kind; }
const std::string& Error::name() const { return details_->name; }
const std::string& Error::message() const { return details_->message; }
const std::string& Error::stack() const { return details_->stack; }
const std::string& Error::file() const { return details_->file; }
uint32_t Error::line() const { return details_->line; }
uint32_t Error::column() const { return details_->column; }
Value Error::thrown() const { return details_->thrown.value_or(Value()); }

}  // namespace retrace::api
