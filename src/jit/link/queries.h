// Every question that the lowering puts to the heap. A unit keeps each with its answer, and a later run asks it again,
// with the same function, before the code that rests on it can run. So a unit's queries are all that it assumes.
//
// Only a context vouches for what function some Code is, so it is the input of each question about a function.
// An answer never changes while the inputs are the same cells and its watchpoint holds.
#pragma once

#include <optional>

#include "jit/link/linker.h"

namespace retrace::jit {

// A query is asked as soon as its inputs are bound. One that must wait until the code gets there has a demand as input.
// clang-format off
#define QUERIES(QUERY) /* name:        inputs; parameter -> result */                                                  \
  QUERY(RootContext)                                                                                                   \
  QUERY(StartContext)           /* demand; a context that a branch trace starts in -> context */                       \
  QUERY(Enter)                  /* code, caller's context; context -> context */                                       \
  QUERY(CodeOfContext)          /* context -> code */                                                                  \
  QUERY(ParentTable)            /* -> the link table of the trace that this one branches from */                       \
  QUERY(Countdown)              /* ; a Countdown -> its address */                                                     \
  QUERY(Bytecode)               /* context -> its address */                                                           \
  QUERY(Feedback)               /* context -> its address */                                                           \
  QUERY(LoopEntry)              /* context; loop -> where its entry point is kept */                                   \
  QUERY(StringConstant)         /* context; index -> atom */                                                           \
  QUERY(InnerFunction)          /* context; index -> code */                                                           \
  QUERY(ClosureShape)           /* code -> shape */                                                                    \
  QUERY(LiteralShape)           /* ; expected properties -> shape */                                                   \
  QUERY(ArrayShape)             /* ; 0, or one more than an element type -> shape */                                   \
  QUERY(ArrayIteratorShape)                                                                                            \
  QUERY(InstanceShape)          /* constructor's code, prototype -> shape */                                           \
  QUERY(ArgumentsShape)         /* ; whether it has a callee -> shape */                                               \
  QUERY(ForbiddenCallee)        /* -> the accessor in place of that */                                                 \
  QUERY(ShapeOrigin)            /* -> where a shape with id zero would be */                                           \
  QUERY(AccessTag)              /* name; a PropertyQuestion -> its tag in the AccessTable */                           \
  QUERY(Header)                 /* shape; flags -> the first word of a new object */                                   \
  QUERY(Intrinsic)              /* ; which -> object */                                                                \
  QUERY(GlobalObject)                                                                                                  \
  QUERY(GlobalCell)             /* name, demand; a GlobalState -> cell */                                              \
  QUERY(GlobalValue)            /* a constant cell -> value */                                                         \
  QUERY(CodeOfClosure)          /* closure -> code */                                                                  \
  QUERY(ScopeOfClosure)         /* closure, the context that shows what it is a closure of -> scope */                 \
  QUERY(ParentScope)            /* scope -> scope */                                                                   \
  QUERY(ScopeConstant)          /* scope, perhaps a demand; slot -> value, once it has one */                          \
  QUERY(ScopeVariable)          /* scope, demand; slot -> an object, for as long as it is there */                     \
  QUERY(ImportedScope)          /* link to an export -> scope */                                                       \
  QUERY(ImportedSlot)           /* the same -> int32 */                                                                \
  QUERY(NativeEntry)            /* built-in -> its entry point */                                                      \
  QUERY(HostSignature)          /* host function -> int32 */                                                           \
  QUERY(HostEntry)              /* the same -> its unboxed entry point */                                              \
  QUERY(HostContext)            /* the same -> the first argument of that */                                           \
  QUERY(BoundSlot)              /* bound function; index -> its target, its receiver or an argument */                 \
  QUERY(Materialize)            /* closure: it has its `prototype` */                                                  \
  QUERY(ClassPrototype)         /* closure -> its `prototype`, which can never change */                               \
  QUERY(PrototypeOf)            /* shape -> object or null */                                                          \
  QUERY(PlainHoles)             /* No prototype has elements. */                                                       \
  /* These five give an AccessFacts, and the access's value or new shape. */                                           \
  QUERY(Get)                    /* shape, key */                                                                       \
  QUERY(Set)                                                                                                           \
  QUERY(Define)                                                                                                        \
  QUERY(DefinePrivate)                                                                                                 \
  QUERY(GetInherited)           /* prototype, key */
// clang-format on

enum class QueryKind : uint32_t {
#define QUERY(name) name,
  QUERIES(QUERY)
#undef QUERY
};

constexpr std::string_view name_of(QueryKind kind) {
  constexpr std::string_view kNames[]{
#define QUERY(name) #name,
      QUERIES(QUERY)
#undef QUERY
  };
  return kNames[static_cast<size_t>(kind)];
}

enum class GlobalState : uint8_t {
  Mutated,   // Can be loaded and stored with no check. Asking makes it so.
  Constant,  // Keeps its value.
  Unwatched,
};

struct AccessFacts {
  bool operator==(const AccessFacts&) const = default;
  SlotLocation location() const { return {offset & INT32_MAX, is_inline}; }

  uint32_t offset = 0;
  PropertyAccess::Kind kind{};
  bool is_inline = false;
  bool grows = false;
  uint8_t unused = 0;  // In place of padding, since this is saved.
};

struct Reply {
  Binding result{};
  AccessFacts access{};
  Watchpoint* watch = nullptr;
};

class Links;

// A variable that has not changed so far may well do so. Code is staked only on the kinds of value that seldom do.
inline bool is_steady(Value value) { return !value.is_empty() && value.is_object() && !value.is<Array>(); }

// Empty if there is no answer that code could rely on. Runs no user code.
std::optional<Reply> answer(Vm& vm, Links& links, QueryKind kind, const Binding& first, const Binding& second,
                            uint32_t parameter);

Shape* plain_array_shape(Vm& vm, uint32_t kind);  // What ArrayShape gives.

}  // namespace retrace::jit
