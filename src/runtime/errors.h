// Errors, and where they came from. Making an error records only (Code, offset) pairs; see stack_trace.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bytecode/compiler.h"
#include "runtime/frame.h"
#include "runtime/object.h"

namespace retrace {

struct Source;

struct ErrorObject : CellOf<CellKind::Error, Object> {};

// A byte offset into a source's text. See syntax/source_location.h for its line and column.
struct SourcePlace {
  Source* source;
  uint32_t position;
};
SourcePlace place_of(CodePosition position);

// For reporting an uncaught value: the fault in the text for a syntax error, else where the error was made, else the
// `throw` that first threw it. Never a place in a built-in source.
std::optional<SourcePlace> place_of_exception(Vm& vm, Value thrown);

// What a `throw` statement does.
Thrown throw_from(Vm& vm, Value value, CodePosition position);
// Throws a SyntaxError, or a RangeError for a limit, whose place is in `source`.
Thrown throw_compile_error(Vm& vm, Source* source, const bytecode::CompileError& error);
// Gives the pending exception this place, if it is an error without one in the text, and lets it go on.
Thrown blame(Vm& vm, SourcePlace place);

// An error with its `stack`, less the frames from `boundary` inward (see attach_stack_trace).
ErrorObject* allocate_error(Vm& vm, Object* prototype, const Code* boundary);

// A short text for any value, as error messages show it. Runs no user code.
std::string describe_value(Vm& vm, Value value);

// https://tc39.es/ecma262/#sec-error.prototype.tostring
Result<String*> error_to_string(Vm& vm, Object* error);

}  // namespace retrace
