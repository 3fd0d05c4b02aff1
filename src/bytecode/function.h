// What compiling a source gives: a tree of functions, each of which gets its body at its first call. Nothing here
// points into the JavaScript heap; the runtime keeps strings, caches and feedback beside it, in a Code.
//
// A position is a byte offset into the source, which is UTF-8 (WTF-8 when it came from a string). An offset is a byte
// offset into a body's code.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bytecode/ops.h"

namespace retrace::bytecode {

// What the compiler remembers in order to compile a function, or a direct eval, later. Opaque to the runtime.
struct LazyState;
struct EvalSite;

// A string constant: `length` Latin-1 bytes or, if it needs them, UTF-16 units, at `offset` in string_bytes.
struct StringConstant {
  uint32_t offset;  // Even, if wide.
  uint32_t length;
  uint32_t wide;  // A flag. These tables have no padding, since the code cache writes them as they are.
};

// Constant array and object literals, as a tree in prefix order. Object entries are a String key and then a value.
struct LiteralNode {
  enum class Kind : uint32_t { Undefined, Null, False, True, Hole, Int, Number, String, Array, Object };
  Kind kind;
  uint32_t payload;  // The int32, an index into numbers or strings, or the count of elements or entries.
};

struct Handler {
  uint32_t start, end, target;  // Covers [start, end). Sorted by target, so inner handlers come first.
};

struct Loop {
  uint32_t header, end;  // `end` is just past the JumpBack.
};

struct SwitchTable {
  int32_t lowest;
  std::vector<uint32_t> targets;  // Offsets. Gaps hold the offset of the next instruction.
};

struct PositionEntry {
  uint32_t offset;    // Holds from this instruction to the next entry.
  uint32_t position;  // Where the caret goes.
  // The expression that an error would name: the callee of a call, or what is iterated or destructured. May be empty.
  uint32_t subject_start, subject_end;
};

struct GlobalDeclaration {
  enum class Kind : uint32_t { Var, Function, BlockFunction, Let, Const };
  Kind kind;
  uint32_t name;
};

struct FunctionInfo;

struct FunctionBody {
  static constexpr uint32_t kUnmapped = UINT32_MAX;

  std::vector<uint8_t> code;
  uint32_t register_count = 0;
  uint32_t parameter_count = 0;  // Registers from kFirstParameter that receive arguments.
  uint32_t cache_count = 0;
  uint32_t this_property_count = 0;  // Distinct `this.name =` and fields: a first guess at an instance's size.
  bool needs_frame = false;          // Reads its actual arguments, or is a coroutine.

  std::vector<StringConstant> strings;
  std::vector<uint8_t> string_bytes;
  std::vector<double> numbers;
  std::vector<LiteralNode> literals;
  std::vector<Handler> handlers;
  std::vector<Loop> loops;
  std::vector<uint32_t> strictness_changes;  // In a sloppy function, the offsets at which a class starts or ends.
  std::vector<SwitchTable> switch_tables;
  std::vector<PositionEntry> positions;  // Sorted by offset.
  std::vector<GlobalDeclaration> globals;
  std::vector<uint32_t> parameter_slots;  // For a mapped `arguments`: each parameter's scope slot, or kUnmapped.
  std::vector<std::shared_ptr<const EvalSite>> eval_sites;
  std::vector<std::unique_ptr<FunctionInfo>> functions;

  const Instruction* at(uint32_t offset) const { return reinterpret_cast<const Instruction*>(code.data() + offset); }
  uint32_t offset_of(const Instruction* pc) const {
    return static_cast<uint32_t>(reinterpret_cast<const uint8_t*>(pc) - code.data());
  }
  std::optional<uint32_t> handler_for(uint32_t offset) const;
  bool is_in_class(uint32_t offset) const;
  PositionEntry position_of(uint32_t offset) const;
};

enum class FunctionKind : uint8_t {
  TopLevel,  // A script, a module or eval code.
  Normal,
  Arrow,
  Method,  // Also accessors, field initializers and static blocks.
  BaseConstructor,
  DerivedConstructor,
};

struct FunctionInfo {
  static constexpr uint64_t kFirstBuiltInId = uint64_t{1} << 63;

  std::string name;  // WTF-8: the `name` property, where the syntax decides it.
  uint64_t id = 0;   // Unique within the source, and the same whenever that is compiled. Zero for the top level.
  uint32_t source_start = 0, source_end = 0;
  // For stack traces, the text that says whose it is: the name of its class, or the `a.b.c` that it is assigned to.
  uint32_t owner_start = 0, owner_end = 0;
  uint32_t length = 0;
  FunctionKind kind = FunctionKind::Normal;
  bool is_strict = false;
  bool is_async = false;
  bool is_generator = false;
  std::unique_ptr<FunctionBody> body;     // Null until compiled.
  std::shared_ptr<const LazyState> lazy;  // Null for the top level.
  FunctionInfo* loaded_in = nullptr;      // The function around it, while its lazy state is still in the code cache.

  // Of the language's own, though written in JavaScript. Only those that are of kind Method are shown to scripts.
  bool is_built_in() const { return id >= kFirstBuiltInId; }
  bool is_class() const { return kind == FunctionKind::BaseConstructor || kind == FunctionKind::DerivedConstructor; }
  bool is_constructor() const { return is_class() || (kind == FunctionKind::Normal && !is_async && !is_generator); }
};

}  // namespace retrace::bytecode
