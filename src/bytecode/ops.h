// The instruction set. One row per op gives its struct, its size and its operand list; the printer, liveness, the
// interpreter's slow paths and the compilers' generic calls are all derived from the row.
//
// Invariants that every tier relies on:
// - An op writes at most one register, its `Out`, and only once it has succeeded, so `Out` may be one of its inputs.
// - An op reads at most three `In` or `Range` operands, so its runtime function takes them all in machine registers.
// - The only backward jump is `JumpBack`, to a `LoopHeader`. A loop is the contiguous range from its header to its one
//   `JumpBack`; loops nest, and are entered only through the header. A handler lies after the range it covers.
// - A register is written before it is read, on every path. Frames are not cleared.
// - Empty, the value of an uninitialized binding or a finished iteration, reaches only ops that say they take it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace retrace::bytecode {

using Register = uint16_t;

// Set on entry to every function. Missing arguments are undefined, and so is new.target in a plain call.
inline constexpr Register kCalleeRegister = 0;  // Never overwritten.
inline constexpr Register kThisRegister = 1;
inline constexpr Register kNewTargetRegister = 2;
inline constexpr Register kScopeRegister = 3;  // The scope that the callee closes over; undefined if there is none.
inline constexpr Register kFirstParameter = 4;

enum class OperandKind : uint8_t { Out, In, Range, Jump, Name, Cache, Index, Int, Small };

#pragma pack(push, 2)

namespace operand {
using Out = Register;
using In = Register;
struct Range {  // Consecutive temporaries, all read. The op may overwrite them.
  Register first;
  uint16_t count;
};
using Jump = int32_t;    // Bytes from the start of this instruction.
using Name = uint32_t;   // Into FunctionBody::strings; an array index only in LoadString.
using Cache = uint32_t;  // An inline cache of this instruction's own, below FunctionBody::cache_count.
using Index = uint32_t;  // Into the table that the op names.
using Int = int32_t;
using Small = uint16_t;
}  // namespace operand

enum class DefineKind : uint16_t { Field, Method, Getter, Setter, EnumerableGetter, EnumerableSetter };
enum class PrivateKind : uint16_t { Field, Method, Getter, Setter };
enum class NamePrefix : uint16_t { None, Get, Set };
enum class ResumeMode : uint16_t { Next, Throw, Return };
enum class StaticError : uint16_t {
  AssignToConstant,
  InvalidAssignmentTarget,
  DeleteSuper,
  SuperCalledTwice,
  IteratorHasNoThrow,
  NotDefined,
};

// clang-format off
#define BYTECODE_BINARY_OPS(OP, ...)                                                                                   \
  OP(Add, __VA_ARGS__) OP(Subtract, __VA_ARGS__) OP(Multiply, __VA_ARGS__) OP(Divide, __VA_ARGS__)                     \
  OP(Remainder, __VA_ARGS__) OP(Power, __VA_ARGS__) OP(BitAnd, __VA_ARGS__) OP(BitOr, __VA_ARGS__)                     \
  OP(BitXor, __VA_ARGS__) OP(ShiftLeft, __VA_ARGS__) OP(ShiftRight, __VA_ARGS__) OP(ShiftRightUnsigned, __VA_ARGS__)   \
  OP(Equal, __VA_ARGS__) OP(StrictEqual, __VA_ARGS__) OP(Less, __VA_ARGS__) OP(LessEqual, __VA_ARGS__)                 \
  OP(Greater, __VA_ARGS__) OP(GreaterEqual, __VA_ARGS__) OP(InstanceOf, __VA_ARGS__) OP(HasProperty, __VA_ARGS__)

// Ops that decide where control goes, or that need the frame. Each tier implements them itself.
#define BYTECODE_CONTROL_OPS(OP)                                                                                       \
  OP(Move, (Out, result), (In, source)) /* Takes Empty. */                                                             \
  OP(Jump, (Jump, target))                                                                                             \
  /* A conditional jump is taken when its test gives `when` (0 or 1). */                                               \
  OP(JumpIfTruthy, (In, value), (Small, when), (Jump, target))                                                         \
  OP(JumpIfNullish, (In, value), (Small, when), (Jump, target))                                                        \
  OP(JumpIfUndefined, (In, value), (Small, when), (Jump, target))                                                      \
  OP(JumpIfEmpty, (In, value), (Small, when), (Jump, target))                                                          \
  OP(JumpIfEqual, (In, left), (In, right), (Small, when), (Jump, target))                                              \
  OP(JumpIfStrictEqual, (In, left), (In, right), (Small, when), (Jump, target))                                        \
  OP(JumpIfLess, (In, left), (In, right), (Small, when), (Jump, target))                                               \
  OP(JumpIfLessEqual, (In, left), (In, right), (Small, when), (Jump, target))                                          \
  OP(JumpIfGreater, (In, left), (In, right), (Small, when), (Jump, target))                                            \
  OP(JumpIfGreaterEqual, (In, left), (In, right), (Small, when), (Jump, target))                                       \
  /* Jumps through switch_tables[table] if the value is a number with an entry there, else falls through. */           \
  OP(Switch, (In, value), (Index, table))                                                                              \
  OP(LoopHeader, (Index, loop)) /* Into FunctionBody::loops. */                                                        \
  OP(JumpBack, (Jump, target))                                                                                         \
  OP(Return, (In, value))                                                                                              \
  /* Saves the registers in the coroutine and returns to its resumer; `result` is what it is resumed with. */          \
  OP(InitialYield, (Out, result), (In, coroutine))         /* Returns the generator object to the caller. */           \
  OP(Yield, (Out, result), (In, coroutine), (In, value))   /* In an async generator the value is already awaited. */   \
  OP(YieldResult, (Out, result), (In, coroutine), (In, value)) /* Sync yield*: the inner result object, as it is. */   \
  OP(Await, (Out, result), (In, coroutine), (In, value))   /* A rejection is thrown from here. */

// Ops whose whole meaning is one runtime function of their inputs.
#define BYTECODE_VALUE_OPS(OP)                                                                                         \
  OP(LoadUndefined, (Out, result))                                                                                     \
  OP(LoadNull, (Out, result))                                                                                          \
  OP(LoadEmpty, (Out, result))                                                                                         \
  OP(LoadBoolean, (Out, result), (Small, value))                                                                       \
  OP(LoadInt, (Out, result), (Int, value))                                                                             \
  OP(LoadNumber, (Out, result), (Index, number))                                                                       \
  OP(LoadString, (Out, result), (Name, text))                                                                          \
  OP(LoadBigInt, (Out, result), (Name, text), (Cache, cache)) /* Digits, with any radix prefix and no separators. */   \
                                                                                                                       \
  BYTECODE_BINARY_OPS(OP, (Out, result), (In, left), (In, right)) /* HasProperty is `left in right`. */                \
  OP(Negate, (Out, result), (In, value))                                                                               \
  OP(BitNot, (Out, result), (In, value))                                                                               \
  OP(Not, (Out, result), (In, value))                                                                                  \
  OP(Increment, (Out, result), (In, value)) /* Includes ToNumeric. */                                                  \
  OP(Decrement, (Out, result), (In, value))                                                                            \
  OP(ToNumber, (Out, result), (In, value))                                                                             \
  OP(ToNumeric, (Out, result), (In, value))                                                                            \
  OP(ToString, (Out, result), (In, value))                                                                             \
  OP(ToObject, (Out, result), (In, value))                                                                             \
  OP(ToPropertyKey, (Out, result), (In, value)) /* Converts objects only: the result is any primitive. */              \
  OP(TypeOf, (Out, result), (In, value))                                                                               \
  OP(CoerceThis, (Out, result), (In, value)) /* The `this` of a sloppy function. */                                    \
                                                                                                                       \
  /* Scopes hold the variables that closures capture, and live in ordinary registers. New slots are Empty. */          \
  OP(NewScope, (Out, result), (In, parent), (Index, size))                                                             \
  OP(CopyScope, (Out, result), (In, scope), (Index, size)) /* The next iteration's bindings. */                        \
  OP(GetScoped, (Out, result), (In, scope), (Small, depth), (Index, slot))                                             \
  OP(GetScopedConstant, (Out, result), (In, scope), (Small, depth), (Index, slot)) /* Once not Empty, never changes. */\
  OP(SetScoped, (In, scope), (In, value), (Small, depth), (Index, slot))                                               \
  OP(CheckInitialized, (In, value), (Name, name)) /* ReferenceError if Empty. The name may be "this". */               \
  OP(GetGlobal, (Out, result), (Name, name), (Cache, cache))                                                           \
  OP(GetGlobalOrUndefined, (Out, result), (Name, name), (Cache, cache)) /* For typeof. */                              \
  OP(SetGlobal, (In, value), (Name, name), (Cache, cache))                                                             \
  OP(DeleteGlobal, (Out, result), (Name, name))                                                                        \
  /* Checks and creates the bindings in FunctionBody::globals; the next three ops give them their values. */           \
  OP(DeclareGlobals, (Small, deletable))                                                                               \
  OP(InitializeGlobalLexical, (In, value), (Name, name))                                                               \
  OP(InitializeGlobalFunction, (In, value), (Name, name), (Small, deletable))                                          \
  OP(SetGlobalBlockFunction, (In, value), (Name, name)) /* Annex B.3.3: no effect if a lexical has the name. */        \
  /* `with` objects, and the variables that a sloppy eval adds, are objects in scope slots, tested in turn. */         \
  OP(NewVariableObject, (Out, result))                                                                                 \
  OP(DeclareVariable, (In, object), (Name, name)) /* Adds it as undefined, unless it is there. */                      \
  OP(HasBinding, (Out, result), (In, object), (Name, name), (Small, is_with))                                          \
  OP(GetBinding, (Out, result), (In, object), (Name, name))                                                            \
  OP(SetBinding, (In, object), (In, value), (Name, name))                                                              \
                                                                                                                       \
  /* Stores and deletes are strict if the function is. */                                                              \
  OP(GetNamed, (Out, result), (In, object), (Name, name), (Cache, cache))                                              \
  OP(GetLength, (Out, result), (In, object), (Cache, cache))                                                           \
  OP(SetNamed, (In, object), (In, value), (Name, name), (Cache, cache))                                                \
  OP(GetElement, (Out, result), (In, object), (In, key))                                                               \
  OP(SetElement, (In, object), (In, key), (In, value))                                                                 \
  OP(Delete, (Out, result), (In, object), (In, key))                                                                   \
  OP(GetPrototype, (Out, result), (In, object)) /* Of a home object or a constructor, for super. */                    \
  OP(GetSuper, (Out, result), (In, base), (In, key), (In, receiver))                                                   \
  OP(SetSuper, (Range, operands)) /* base, key, receiver, value */                                                     \
  OP(NewPrivateName, (Out, result), (Name, name))                                                                      \
  OP(GetPrivate, (Out, result), (In, object), (In, key))                                                               \
  OP(SetPrivate, (In, object), (In, key), (In, value))                                                                 \
  OP(HasPrivate, (Out, result), (In, object), (In, key))                                                               \
  /* `completes_pair` is set on the second accessor of a name. */                                                      \
  OP(DefinePrivate, (In, object), (In, key), (In, value), (Small, kind), (Small, completes_pair))                      \
                                                                                                                       \
  OP(NewObject, (Out, result), (Small, expected_properties), (Cache, cache))                                           \
  OP(DefineNamed, (In, object), (In, value), (Name, name), (Cache, cache)) /* CreateDataPropertyOrThrow. */            \
  OP(Define, (In, object), (In, key), (In, value), (Small, kind))                                                      \
  OP(SetLiteralPrototype, (In, object), (In, value)) /* `__proto__: value` */                                          \
  OP(CopyProperties, (In, target), (In, source), (Range, excluded_keys))                                               \
  OP(NewArray, (Out, result), (Range, elements)) /* Empty is a hole. */                                                \
  OP(NewLiteral, (Out, result), (Index, literal)) /* A fresh copy of the constant data at literals[literal]. */        \
  OP(Append, (In, array), (In, value)) /* Empty is a hole. */                                                          \
  OP(AppendSpread, (In, array), (In, iterable))                                                                        \
  OP(NewRegExp, (Out, result), (Name, pattern), (Name, flags), (Cache, cache))                                         \
  OP(GetTemplateObject, (Out, result), (Index, literal), (Cache, cache)) /* The literal is [[cooked...], [raw...]]. */ \
  OP(NewClosure, (Out, result), (In, scope), (Index, function))                                                        \
  OP(SetFunctionName, (In, function), (In, key), (Small, prefix))                                                      \
  /* Links a class constructor to its heritage (Empty if none), and gives the prototype that it made. */               \
  OP(DefineClass, (Out, result), (In, constructor), (In, heritage))                                                    \
  /* These three read the frame's actual arguments. Mapped parameters are at FunctionBody::parameter_slots. */         \
  OP(NewArguments, (Out, result))                                                                                      \
  OP(NewMappedArguments, (Out, result), (In, scope))                                                                   \
  OP(NewRestArray, (Out, result), (Index, first))                                                                      \
                                                                                                                       \
  /* A call's range is callee, this, arguments. Construct ignores what its `this` holds, but it must be written. */    \
  OP(Call, (Out, result), (Range, slots))                                                                              \
  OP(Construct, (Out, result), (Range, slots), (In, new_target))                                                       \
  OP(CallSpread, (Out, result), (In, callee), (In, receiver), (In, arguments)) /* An array without holes. */           \
  OP(ConstructSpread, (Out, result), (In, callee), (In, new_target), (In, arguments))                                  \
  /* A call spelled `eval(...)`. If direct, the code sees `scope` as described by eval_sites[site]. */                 \
  OP(CallEval, (Out, result), (Range, slots), (In, scope), (Index, site), (Small, spread)) /* spread: one array. */    \
  OP(RequireNewTarget, (In, new_target)) /* Class constructors start with it. */                                       \
  /* In a derived constructor, outside every handler: the object to return. `receiver` may be Empty. */                \
  OP(DerivedResult, (Out, result), (In, value), (In, receiver))                                                        \
                                                                                                                       \
  OP(Throw, (In, value))                                                                                               \
  OP(ThrowStatic, (Small, error), (Name, name))                                                                        \
  OP(Catch, (Out, result)) /* The first instruction of every handler. */                                               \
  OP(RequireCoercible, (In, value))                                                                                    \
  OP(RequireIteratorResult, (In, value))                                                                               \
                                                                                                                       \
  OP(ForInStart, (Out, result), (In, value)) /* Takes null and undefined. */                                           \
  OP(ForInNext, (Out, result), (In, enumerator)) /* Empty at the end. */                                               \
  OP(GetIterator, (Out, result), (In, iterable))                                                                       \
  OP(GetAsyncIterator, (Out, result), (In, iterable))                                                                  \
  OP(IteratorStep, (Out, result), (In, iterator), (In, next)) /* The next value, or Empty at the end. */               \
  OP(IteratorSkip, (Out, result), (In, iterator), (In, next)) /* The same for an elision: reads no value. */           \
  OP(IteratorClose, (In, iterator), (Small, quietly)) /* Quietly: on the way out of a throw, so errors are dropped. */ \
  /* `using`: checks the value and gives its dispose method, or undefined for null and undefined. */                   \
  OP(GetDisposeMethod, (Out, result), (In, value), (Small, is_async))                                                  \
  OP(NewSuppressedError, (Out, result), (In, error), (In, suppressed))                                                 \
                                                                                                                       \
  /* First in an async function or module; after the parameters in a generator, followed by InitialYield. */           \
  OP(NewCoroutine, (Out, result), (In, callee))                                                                        \
  OP(GetResumeMode, (Out, result), (In, coroutine)) /* After a yield of any kind: a ResumeMode, as an int32. */        \
  /* An async function ends with one of these and returns the result, its promise. Generators just return or throw. */ \
  OP(ResolveAsync, (Out, result), (In, coroutine), (In, value))                                                        \
  OP(RejectAsync, (Out, result), (In, coroutine), (In, value))                                                         \
                                                                                                                       \
  /* An import's slot in the module scope holds a link to the exporter's binding. The result may be Empty. */          \
  OP(GetImport, (Out, result), (In, link))                                                                             \
  OP(ImportMeta, (Out, result))                                                                                        \
  OP(ImportDynamic, (Out, result), (In, specifier), (In, options))

#define BYTECODE_OPS(OP) BYTECODE_CONTROL_OPS(OP) BYTECODE_VALUE_OPS(OP)

// Applies a macro to each (kind, name) pair of a row.
#define BYTECODE_EACH(F, ...) __VA_OPT__(BYTECODE_EACH_1(F, __VA_ARGS__))
#define BYTECODE_EACH_1(F, first, ...) F first __VA_OPT__(BYTECODE_EACH_2(F, __VA_ARGS__))
#define BYTECODE_EACH_2(F, first, ...) F first __VA_OPT__(BYTECODE_EACH_3(F, __VA_ARGS__))
#define BYTECODE_EACH_3(F, first, ...) F first __VA_OPT__(BYTECODE_EACH_4(F, __VA_ARGS__))
#define BYTECODE_EACH_4(F, first, ...) F first __VA_OPT__(BYTECODE_EACH_5(F, __VA_ARGS__))
#define BYTECODE_EACH_5(F, first) F first

enum class Opcode : uint16_t {
#define OP(name, ...) name,
  BYTECODE_OPS(OP)
#undef OP
};

// Instructions are these structs, back to back.
namespace op {
#define FIELD(kind, name) operand::kind name;
#define OP(name, ...)                               \
  struct [[gnu::may_alias]] name {                  \
    static constexpr Opcode kOpcode = Opcode::name; \
    Opcode opcode;                                  \
    BYTECODE_EACH(FIELD, __VA_ARGS__)               \
  };
BYTECODE_OPS(OP)
#undef OP
#undef FIELD
}  // namespace op

#pragma pack(pop)

struct OperandInfo {
  OperandKind kind;
  uint8_t offset;
};

struct OpInfo {
  std::string_view name;
  uint8_t size;
  uint8_t operand_count;
  std::array<OperandInfo, 5> operand_array;

  constexpr std::span<const OperandInfo> operands() const { return {operand_array.data(), operand_count}; }
};

template <typename Op>
inline constexpr OpInfo kInfoOf{};
#define COUNT(kind, name) +1  // NOLINT(bugprone-macro-parentheses)
#define FIELD(kind, name) {OperandKind::kind, offsetof(Op, name)},
#define OP(name, ...)                                                                                        \
  template <>                                                                                                \
  inline constexpr OpInfo kInfoOf<op::name> = [] {                                                           \
    using Op = op::name;                                                                                     \
    return OpInfo{#name, sizeof(Op), 0 BYTECODE_EACH(COUNT, __VA_ARGS__), {{BYTECODE_EACH(FIELD, __VA_ARGS__)}}}; \
  }();
BYTECODE_OPS(OP)
#undef OP
#undef FIELD
#undef COUNT

inline constexpr OpInfo kOpInfo[] = {
#define OP(name, ...) kInfoOf<op::name>,
  BYTECODE_OPS(OP)
#undef OP
};
// clang-format on

inline constexpr size_t kOpcodeCount = std::size(kOpInfo);

// A view of the instruction at some address.
struct [[gnu::may_alias]] Instruction {
  Opcode opcode;

  const OpInfo& info() const { return kOpInfo[static_cast<size_t>(opcode)]; }
  const Instruction* advanced(ptrdiff_t bytes) const {
    return reinterpret_cast<const Instruction*>(reinterpret_cast<const uint8_t*>(this) + bytes);
  }
  const Instruction* next() const { return advanced(info().size); }

  template <typename Op>
  const Op& as() const {
    return *reinterpret_cast<const Op*>(this);
  }
  template <typename T>
  T read(OperandInfo operand) const {
    T value;
    __builtin_memcpy(&value, advanced(operand.offset), sizeof(T));
    return value;
  }
};

}  // namespace retrace::bytecode
