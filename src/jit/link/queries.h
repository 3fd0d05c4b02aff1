// Every question that the lowering puts to the heap. A unit keeps each with its answer, and a later run asks it again,
// with the same function, before the code that rests on it can run. So a unit's queries are all that it assumes.
//
// Only a context vouches for what function some Code is, so it is the input of each question about a function.
// An answer never changes while the inputs are the same cells and its watchpoint holds.
#pragma once

#include <optional>

#include "jit/link/contexts.h"
#include "jit/link/link.h"

namespace retrace::jit {

// A query is asked as soon as its inputs are bound. One that must wait until the code gets there has a demand as input.
// clang-format off
#define QUERIES(QUERY) /* name:        inputs; parameter -> result */                                                  \
  QUERY(RootContext)                                                                                                   \
  QUERY(StartContext)           /* demand; a context that a branch trace starts in -> context */                       \
  QUERY(Enter)                  /* code, caller's context; context -> context */                                       \
  QUERY(CodeOfContext)          /* context -> code */                                                                  \
  QUERY(Stack)                  /* context; offset -> what a stack trace is to show */                                 \
  QUERY(ParentTable)            /* -> the link table of the trace that this one branches from */                       \
  QUERY(Countdown)              /* ; a Countdown -> its address */                                                     \
  QUERY(Instruction)            /* context; offset -> its address */                                                   \
  QUERY(LoopEntry)              /* context; loop -> where its entry point is kept */                                   \
  QUERY(StringConstant)         /* context; index -> atom */                                                           \
  QUERY(InnerFunction)          /* context; index -> code */                                                           \
  QUERY(ClosureShape)           /* code -> shape */                                                                    \
  QUERY(LiteralShape)           /* ; expected properties -> shape */                                                   \
  QUERY(ArrayShape)                                                                                                    \
  QUERY(ArrayIteratorShape)                                                                                            \
  QUERY(InstanceShape)          /* constructor's context, prototype -> shape */                                        \
  QUERY(Header)                 /* shape; flags -> the first word of a new object */                                   \
  QUERY(Intrinsic)              /* ; which -> object */                                                                \
  QUERY(GlobalObject)                                                                                                  \
  QUERY(GlobalCell)             /* name, demand; a GlobalState -> cell */                                              \
  QUERY(GlobalValue)            /* a constant cell -> value */                                                         \
  QUERY(CodeOfClosure)          /* closure -> code */                                                                  \
  QUERY(ScopeOfClosure)         /* closure, the context that shows what it is a closure of -> scope */                 \
  QUERY(ParentScope)            /* scope -> scope */                                                                   \
  QUERY(ScopeConstant)          /* scope; slot -> value, once it has one */                                            \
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

enum class Countdown : uint8_t { Settle, Stress };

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

// What a unit belongs to.
class LinkOwner {
 public:
  virtual Contexts& contexts() = 0;
  virtual const void* loop_entry(Code& code, uint32_t loop) = 0;
  virtual int32_t* countdown(Countdown which) = 0;
  virtual void depend_on(Watchpoint* watchpoint) = 0;
  // A variable that was constant in one run has another value in this one.
  virtual void on_constant_changed() = 0;

 protected:
  ~LinkOwner() = default;
};

// Empty if there is no answer that code could rely on. Runs no user code.
std::optional<Reply> answer(Vm& vm, Links& links, QueryKind kind, const Binding& first, const Binding& second,
                            uint32_t parameter);

}  // namespace retrace::jit
