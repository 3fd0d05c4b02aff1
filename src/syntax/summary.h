// What outlives the first parse of a source. Each function's tree is dropped as soon as it has been checked, and a
// summary stays: enough to create its closures, to lay out the scopes around it, and to step over its text. So
// compiling a function later reads only its own text, and no byte of a source is parsed more than twice.
#pragma once

#include <cstdint>
#include <deque>
#include <span>

#include "syntax/names.h"

namespace retrace::syntax {

enum class FunctionSyntax : uint8_t {
  Script,
  Module,
  IndirectEval,
  DirectEval,
  Declaration,
  Expression,
  Arrow,
  Method,
  Getter,
  Setter,
  BaseConstructor,
  DerivedConstructor,
  Initializer,  // Runs the fields and static blocks of a class.
};

constexpr bool is_top_level(FunctionSyntax syntax) { return syntax <= FunctionSyntax::DirectEval; }
constexpr bool is_class_constructor(FunctionSyntax syntax) {
  return syntax == FunctionSyntax::BaseConstructor || syntax == FunctionSyntax::DerivedConstructor;
}

// What the nearest ordinary function lets code say. Arrows and direct evals inherit it.
struct Permissions {
  bool new_target : 1 = false;
  bool super_property : 1 = false;
  bool super_call : 1 = false;
  bool arguments : 1 = true;
};

struct FunctionHeader {
  Name* name = nullptr;  // As written after `function`.
  uint32_t start = 0, end = 0;
  uint32_t parameters_start = 0;  // Where parsing it again begins.
  uint32_t length = 0;
  FunctionSyntax syntax = FunctionSyntax::Script;
  Permissions permissions{};
  bool is_strict : 1 = false;
  bool is_async : 1 = false;
  bool is_generator : 1 = false;
  bool allows_in : 1 = true;  // False for an arrow in the head of a `for`.
  bool has_eval : 1 = false;  // In it or in an inner function.
  bool uses_home : 1 = false;
};

// A name that a function, or one inside it, uses and does not declare.
struct FreeName {
  uint32_t id : 31;
  bool is_assigned : 1;
};

struct FunctionSummary {
  FunctionHeader header;
  std::span<const FreeName> free_names;
  uint32_t next = 0;  // The index just past its inner functions, which follow it.
};

struct SourceSummary {
  NameTable names;
  std::deque<FunctionSummary> functions;  // In source order.
  Arena free_names;
  bool is_module = false;
  bool has_intrinsics = false;  // For the engine's own built-ins, and so never saved.
};

}  // namespace retrace::syntax
