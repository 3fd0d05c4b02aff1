// One row per IR op. Passes never name an op to learn how it behaves: they ask about its effects.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "jit/ir/types.h"

namespace retrace::jit {

// Alias classes. The last three are split further, by offset or by cell, into kAliasBuckets parts.
enum class Memory : uint8_t {
  None,
  Frame,
  Shapes,
  Overflow,
  Storage,
  Elements,
  TypedHeader,
  TypedData,
  Fields,
  Properties,  // Any slot of any object.
  Slots = 16,
  Scopes = 32,
  Globals = 48
};
inline constexpr unsigned kAliasBuckets = 16;
inline constexpr unsigned kAliasClassCount = 64;

struct Effects {
  static constexpr uint16_t kFloatingBit = 1, kAliasBit = 2, kTestBit = 4, kExitBit = 8, kKeepBit = 16, kPinnedBit = 32,
                            kCollectBit = 64, kCallBit = 128, kUserCodeBit = 256, kOwnerBit = 512, kEndBit = 1024,
                            kWriteBit = 2048, kClobberBit = 4096;

  uint16_t bits = 0;
  Memory memory = Memory::None;  // What it reads or, with kWriteBit, writes.

  constexpr Effects operator|(Effects other) const {
    return {static_cast<uint16_t>(bits | other.bits), memory == Memory::None ? other.memory : memory};
  }
  constexpr bool has(Effects other) const { return (bits & other.bits) == other.bits; }
};

inline constexpr Effects kPure{};
inline constexpr Effects kFloating{Effects::kFloatingBit};  // In no block and no register: made wherever it is used.
inline constexpr Effects kAlias{Effects::kAliasBit};        // Its result is its last input, with more known about it.
inline constexpr Effects kTest{Effects::kTestBit};          // A guard or a branch on it evaluates it in place.
inline constexpr Effects kMayExit{Effects::kExitBit};       // Has a snapshot.
inline constexpr Effects kKeep{Effects::kKeepBit};          // Stays even if its result is unused.
inline constexpr Effects kPinned{Effects::kPinnedBit};      // Never moved or merged with another.
inline constexpr Effects kMayCollect{Effects::kCollectBit};
inline constexpr Effects kCalls{Effects::kCallBit};        // Clobbers registers, and takes its inputs anywhere.
inline constexpr Effects kHoldsOwner{Effects::kOwnerBit};  // Its last input is only kept alive, for its storage's sake.
inline constexpr Effects kGuard = kMayExit | kKeep;
inline constexpr Effects kEffect = kKeep | kPinned;
inline constexpr Effects kEndsBlock = kEffect | Effects{Effects::kEndBit};
inline constexpr Effects kRunsUserCode = kEffect | kCalls | kMayCollect | Effects{Effects::kUserCodeBit};
inline constexpr Effects kRunsMachineCode = kRunsUserCode | Effects{Effects::kClobberBit};  // No register survives.
inline constexpr Effects kWrites = kEffect | Effects{Effects::kWriteBit};
constexpr Effects reads(Memory memory) { return {0, memory}; }
constexpr Effects writes(Memory memory) { return kWrites | reads(memory); }

inline constexpr unsigned kLinkBits = 16;

// What a node's immediate means, for the printer.
enum class Immediate : uint8_t { None, Number, Offset, Condition, Types, Link, Bits };

// clang-format off
#define IR_OPS(OP) /* name, result, inputs, immediate, effects */                                                      \
  OP(Constant,        Varies, (),                   Bits,      kFloating)                                              \
  OP(Link,            Varies, (),                   Link,      kFloating) /* A slot of the link table. */              \
  OP(LinkOffset,      Word,   (),                   Link,      kFloating) /* Plus what is above kLinkBits. */          \
  OP(Sunk,            Varies, (),                   Number,    kFloating) /* In a snapshot: see SunkPlace. */          \
  OP(VmPointer,       Word,   (),                   None,      kFloating)                                              \
  OP(RootFrame,       Word,   (),                   None,      kFloating)                                              \
  OP(StackArea,       Word,   (),                   Offset,    kFloating) /* Scratch for a call's operands. */         \
  OP(Parameter,       Varies, (),                   Number,    kPinned)   /* What the parent's exit left somewhere. */ \
  OP(Phi,             Varies, (),                   None,      kPinned)                                                \
  OP(Alias,           Varies, (Varies),             None,      kAlias)                                                 \
  OP(Bound,           Varies, (Varies, Varies),     None,      kAlias) /* A link, below what makes sure it is bound. */ \
  OP(Pin,             Varies, (Varies),             None,      kAlias | kPinned) /* Ties uses to a branch. */          \
                                                                                                                       \
  /* These exit unless the exact result is an int32 other than -0. One that rules out NaN stays even if unused. */     \
  OP(AddInt32,        Int32,  (Int32, Int32),       None,      kMayExit)                                               \
  OP(SubInt32,        Int32,  (Int32, Int32),       None,      kMayExit)                                               \
  OP(MulInt32,        Int32,  (Int32, Int32),       None,      kMayExit)                                               \
  OP(DivInt32,        Int32,  (Int32, Int32),       None,      kGuard)                                                 \
  OP(ModInt32,        Int32,  (Int32, Int32),       None,      kGuard)                                                 \
  OP(AbsInt32,        Int32,  (Int32),              None,      kMayExit)                                               \
  OP(DoubleToInt32,   Int32,  (Double),             None,      kGuard)                                                 \
                                                                                                                       \
  OP(AddWrapping,     Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(SubWrapping,     Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(MulWrapping,     Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(And,             Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(Or,              Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(Xor,             Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(ShiftLeft,       Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(ShiftRight,      Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(ShiftLogical,    Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(MinInt32,        Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(MaxInt32,        Int32,  (Int32, Int32),       None,      kPure)                                                  \
  OP(LeadingZeros,    Int32,  (Int32),              None,      kPure)                                                  \
  OP(AddDouble,       Double, (Double, Double),     None,      kPure)                                                  \
  OP(SubDouble,       Double, (Double, Double),     None,      kPure)                                                  \
  OP(MulDouble,       Double, (Double, Double),     None,      kPure)                                                  \
  OP(DivDouble,       Double, (Double, Double),     None,      kPure)                                                  \
  OP(NegateDouble,    Double, (Double),             None,      kPure)                                                  \
  OP(AbsDouble,       Double, (Double),             None,      kPure)                                                  \
  OP(SqrtDouble,      Double, (Double),             None,      kPure)                                                  \
  OP(RoundDouble,     Double, (Double),             Number,    kPure) /* By a Rounding. */                             \
  OP(RoundToFloat,    Double, (Double),             None,      kPure)                                                  \
                                                                                                                       \
  OP(LowHalf,         Int32,  (Word),               None,      kPure)                                                  \
  OP(BoolToInt32,     Int32,  (Bool),               None,      kPure)                                                  \
  OP(Int32ToDouble,   Double, (Int32),              None,      kPure)                                                  \
  OP(Uint32ToDouble,  Double, (Int32),              None,      kPure)                                                  \
  OP(TruncateDouble,  Int32,  (Double),             None,      kPure) /* ToInt32. */                                   \
  OP(BoxInt32,        Tagged, (Int32),              None,      kPure)                                                  \
  OP(BoxDouble,       Tagged, (Double),             None,      kPure)                                                  \
  OP(BoxNumber,       Tagged, (Double),             None,      kPure) /* As an int32, if it is one. */                 \
  OP(BoxBool,         Tagged, (Bool),               None,      kPure)                                                  \
  OP(UnboxInt32,      Int32,  (Tagged),             None,      kPure)                                                  \
  OP(UnboxNumber,     Double, (Tagged),             None,      kPure) /* ToNumber of a number or an oddball. */        \
  OP(TruncateNumber,  Int32,  (Tagged),             None,      kPure) /* ToInt32 of the same. */                       \
                                                                                                                       \
  OP(CompareInt32,    Bool,   (Int32, Int32),       Condition, kTest)                                                  \
  OP(CompareDouble,   Bool,   (Double, Double),     Condition, kTest)                                                  \
  OP(SameWord,        Bool,   (Varies, Varies),     None,      kTest)                                                  \
  OP(IsLinked,        Bool,   (Varies, Varies),     None,      kTest) /* Equals the link; or can be bound to it. */    \
  OP(CanBind,         Bool,   (Varies, Varies),     None,      kTest) /* A link on demand; second, what that needs. */ \
  OP(HasType,         Bool,   (Tagged),             Types,     kTest)                                                  \
  OP(HasKind,         Bool,   (Tagged),             Number,    kTest) /* Of a cell. */                                 \
  OP(IsTrue,          Bool,   (Bool),               None,      kTest) /* How any other Bool is tested. */              \
  OP(IsTruthy,        Bool,   (Tagged),             None,      kTest)                                                  \
  OP(IsObjectOfType,  Bool,   (Tagged),             Number,    kTest) /* typeof gives "function" (1) or "object". */   \
  OP(StringsEqual,    Bool,   (Tagged, Tagged),     None,      kTest)                                                  \
  OP(StrictlyEqual,   Bool,   (Tagged, Tagged),     None,      kTest)                                                  \
  OP(Not,             Bool,   (Bool),               None,      kPure)                                                  \
                                                                                                                       \
  /* A guard exits unless its test gives its immediate. What relies on it uses its result, and so stays below it. */   \
  OP(Guard,           Varies, (Bool, Varies),       Number,    kGuard | kAlias)                                        \
  OP(GuardValid,      None,   (),                   None,      kGuard | kPinned) /* The unit was not invalidated. */   \
  OP(Poll,            None,   (),                   None,      kGuard | kPinned) /* Nobody asked the Vm to stop. */    \
  OP(GuardStack,      None,   (),                   None,      kGuard | kPinned) /* There is stack left. */            \
  OP(CountDown,       None,   (Word),               None,      kGuard | kPinned) /* Exits at zero. */                  \
  OP(GuardUnwatched,  None,   (Tagged, Word),       None,      kGuard | kPinned) /* A scope; its store's feedback. */  \
                                                                                                                       \
  /* A load takes an address and has an offset. A store also takes the value, second. */                               \
  OP(LoadFixed,       Varies, (Varies),             Offset,    kPure) /* What never changes. */                        \
  OP(LoadFresh,       Varies, (Varies),             Offset,    kPinned) /* What may change at any time. */             \
  OP(Initialize,      None,   (Varies, Varies),     Offset,    kEffect) /* What no load has read yet. */               \
  OP(Publish,         None,   (),                   Number,    kEffect) /* Where the root frame is. */                 \
  OP(LoadArgument,    Tagged, (Word, Int32),        Number,    kPure) /* A call's slots, and their count. */           \
  OP(LoadRegister,    Tagged, (Word),               Offset,    reads(Memory::Frame) | kPinned)                         \
  OP(StoreRegister,   None,   (Word, Tagged),       Offset,    writes(Memory::Frame))                                  \
  OP(LoadShape,       Int32,  (Tagged),             Offset,    reads(Memory::Shapes))                                  \
  OP(StoreShape,      None,   (Tagged, Int32),      Offset,    writes(Memory::Shapes))                                 \
  OP(LoadOverflow,    Word,   (Tagged),             Offset,    reads(Memory::Overflow))                                \
  OP(GrowOverflow,    None,   (Tagged),             None,      writes(Memory::Overflow) | kMayCollect)                 \
  OP(LoadSlot,        Tagged, (Varies, Tagged),     Offset,    reads(Memory::Slots) | kHoldsOwner)                     \
  OP(StoreSlot,       None,   (Varies, Tagged),     Offset,    writes(Memory::Slots))                                  \
  /* Through the AccessTable: an object, its shape, a tag. They give Empty or false if that is not plain data. */      \
  OP(LoadProperty,    Tagged, (Tagged, Int32, Word), None,     reads(Memory::Properties))                              \
  OP(StoreProperty,   Bool,   (Tagged, Int32, Word, Tagged), None, writes(Memory::Properties))                         \
  /* A value, a prototype, and where shape ids count from. Exits at a proxy. */                                        \
  OP(InheritsFrom,    Bool,   (Tagged, Tagged, Word), None,    reads(Memory::Shapes) | kGuard)                         \
  OP(LoadField,       Tagged, (Tagged),             Offset,    reads(Memory::Fields)) /* Of a built-in's struct. */    \
  OP(StoreField,      None,   (Tagged, Tagged),     Offset,    writes(Memory::Fields))                                 \
  OP(LoadScoped,      Tagged, (Tagged),             Offset,    reads(Memory::Scopes))                                  \
  OP(StoreScoped,     None,   (Tagged, Tagged),     Offset,    writes(Memory::Scopes))                                 \
  OP(LoadGlobal,      Tagged, (Tagged),             Offset,    reads(Memory::Globals))                                 \
  OP(StoreGlobal,     None,   (Tagged, Tagged),     Offset,    writes(Memory::Globals))                                \
  OP(LoadElements,    Word,   (Tagged),             Offset,    reads(Memory::Storage))                                 \
  OP(LoadLength,      Int32,  (Word),               Offset,    reads(Memory::Storage))                                 \
  OP(StoreLength,     None,   (Word, Int32),        Offset,    writes(Memory::Storage))                                \
  /* The elements, lengthened to include the index. Exits if that should make them sparse. */                          \
  OP(ExtendElements,  Word,   (Tagged, Int32),      None,      writes(Memory::Storage) | kMayExit | kMayCollect)       \
  OP(LoadElement,     Tagged, (Word, Int32, Tagged), None,     reads(Memory::Elements) | kHoldsOwner)                  \
  /* Elements, index, length, owner: undefined for a hole or beyond the length. */                                     \
  OP(LoadElementOrUndefined, Tagged, (Word, Int32, Int32, Tagged), None, reads(Memory::Elements) | kHoldsOwner)        \
  OP(StoreElement,    None,   (Word, Int32, Tagged), None,     writes(Memory::Elements))                               \
  OP(LoadTypedData,   Word,   (Tagged),             Offset,    reads(Memory::TypedHeader))                             \
  OP(LoadTypedLength, Int32,  (Tagged),             Offset,    reads(Memory::TypedHeader) | kMayExit)                  \
  OP(LoadTyped,       Varies, (Word, Int32, Tagged), Number,   reads(Memory::TypedData) | kHoldsOwner)                 \
  OP(StoreTyped,      None,   (Word, Int32, Varies, Tagged), Number, writes(Memory::TypedData) | kHoldsOwner)          \
  OP(WriteBarrier,    None,   (Tagged, Tagged),     None,      kEffect) /* Owner, value. */                            \
  OP(ElementBarrier,  None,   (Tagged, Tagged, Word, Int32), None, kEffect) /* The same, and where it went. */         \
  OP(AddOffset,       Word,   (Varies),             Offset,    kPure)                                                  \
  OP(Allocate,        Tagged, (Word, Int32),        Number,    kPinned | kMayCollect) /* Header, shape; size class. */ \
                                                                                                                       \
  OP(Flatten,         Tagged, (Tagged),             None,      kAlias | kMayCollect)                                   \
  OP(LoadCodeUnit,    Int32,  (Tagged, Int32),      None,      kPure) /* Of a flat string. */                          \
  OP(CharacterString, Tagged, (Word, Int32),        None,      kPure) /* From the table of Latin-1 strings. */         \
                                                                                                                       \
  /* The C function, then its arguments. */                                                                            \
  OP(CallPure,        Varies, (),                   None,      kCalls)                                                 \
  OP(CallQuiet,       Varies, (),                   None,      kCalls | kEffect | kMayCollect) /* Changes nothing that IR can load. */ \
  OP(CallGeneric,     Tagged, (),                   None,      kRunsUserCode)                                          \
  OP(CallTree,        Int32,  (Word, Word),         None,      kRunsMachineCode) /* Entry, frame: gives its offset. */ \
  /* A Code or any callee, and the Call. The offset is that of a Code's machine entry. */                              \
  OP(CallCode,        Tagged, (Word, Word),         Offset,    kRunsMachineCode)                                       \
  OP(CallValue,       Tagged, (Tagged, Word),       Offset,    kRunsMachineCode)                                       \
                                                                                                                       \
  OP(Jump,            None,   (),                   None,      kEndsBlock)                                             \
  OP(Branch,          None,   (Bool),               None,      kEndsBlock)                                             \
  OP(Switch,          None,   (Int32),              None,      kEndsBlock) /* Through its block's table. */            \
  OP(Exit,            None,   (),                   None,      kEndsBlock | kMayExit)                                  \
  OP(Return,          None,   (Int32),              None,      kEndsBlock) /* Where the frame goes on. */              \
  OP(ReturnValue,     None,   (Tagged),             None,      kEndsBlock) /* From a graph that is called. */          \
  OP(JumpToTree,      None,   (Word),               None,      kEndsBlock) /* On the same frame. */

enum class Op : uint8_t {
#define OP(name, ...) name,
  IR_OPS(OP)
#undef OP
};

struct OpInfo {
  std::string_view name;
  Rep result;
  std::array<Rep, 4> inputs;  // Padded with None. Phis and calls take any number.
  Immediate immediate;
  Effects effects;
};

inline constexpr auto kOpInfo = [] {
  using enum Rep;
#define INPUTS(...) {__VA_ARGS__}
#define OP(name, result, inputs, immediate, effects) OpInfo{#name, result, INPUTS inputs, Immediate::immediate, effects},
  return std::array{IR_OPS(OP)};
#undef OP
#undef INPUTS
}();
// clang-format on

constexpr const OpInfo& info_of(Op op) { return kOpInfo[static_cast<size_t>(op)]; }

}  // namespace retrace::jit
