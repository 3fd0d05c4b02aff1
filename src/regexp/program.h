// A compiled pattern: instructions for a backtracking machine, which the interpreter and the native compiler share.
//
// The machine has a position in the subject, integer registers, and a stack. An instruction that fails pops the stack:
// an entry either undoes a write to a register, or is a choice point at which matching resumes. No instruction pushes
// more than one entry and only Loop jumps backwards, so only Loop has to check that the stack has room.
//
// Registers 2n and 2n + 1 are the bounds of group n, which is unset while its end is negative.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/code_space.h"
#include "regexp/char_set.h"
#include "regexp/match_state.h"
#include "regexp/regexp.h"
#include "regexp/scanner.h"
#include "regexp/tree.h"

namespace retrace::regexp {

enum class Op : uint8_t {
  Unit,           // Consume a unit u for which (u | b) == a.
  Set,            // Consume a character of set a.
  SetBackward,    // The same, leftwards.
  Run,            // Consume exactly b units of set a.
  Greedy,         // Consume up to b characters of set a; give them back one by one, stopping where filter c passes.
  Backreference,  // Consume the text of group a.

  InputStart,
  InputEnd,
  LineStart,     // Set a has the line terminators.
  LineEnd,       // Likewise.
  WordBoundary,  // Set a has the word characters.

  Fork,           // Go on if filter c passes, leaving a choice point for `target` if filter c + 1 does.
  Jump,           // To `target`, ahead.
  Loop,           // To `target`, behind.
  JumpIfBelow,    // To `target` if register a < b.
  JumpIfReached,  // To `target` if register a >= b.

  Save,             // Register a = the position. Not undone.
  UnsetOnFailure,   // Backtracking past here unsets group a.
  ClearGroup,       // Unset group a, undoably.
  Mark,             // Register a = the position, undoably.
  ResetCounter,     // Register a = 0, undoably.
  Increment,        // Register a += 1, undoably.
  RequireProgress,  // Fail if the position equals register a.

  LookBegin,  // Keep the position and the stack's height in registers a and a + 1. The lookaround ends before `target`.
  LookEnd,    // Go back to both.
  Fail,
  Match,
};

enum Mode : uint8_t {
  kCodePoints = 1 << 0,  // Set, SetBackward, Greedy, Backreference: a surrogate pair is one character.
  kNegated = 1 << 1,     // WordBoundary, LookBegin
  kBackward = 1 << 2,    // Backreference
  kFoldsCase = 1 << 3,   // Backreference
  kPossessive = 1 << 4,  // Greedy: giving characters back cannot help.
  kLeads = 1 << 5,       // Greedy: if this attempt fails, so does each that starts inside the run.
};

struct Instruction {
  Op op = Op::Fail;
  uint8_t modes = 0;
  int32_t a = 0;
  int32_t b = 0;
  int32_t c = 0;
  int32_t target = 0;  // Zero if the instruction has none; a Loop may also target zero.

  bool has(Mode mode) const { return (modes & mode) != 0; }
  bool has_target() const { return target != 0 || op == Op::Loop; }
};

// What may come next in the subject if matching is to succeed from some instruction. It errs towards passing.
struct Filter {
  CharSet::Bitmap latin1{};
  bool wide = false;  // Any unit above Latin-1.
  bool end = false;   // The end of the subject.

  bool passes(char32_t unit) const { return unit <= kMaxLatin1 ? (latin1[unit >> 6] >> (unit & 63) & 1) != 0 : wide; }

  static Filter everything() { return {{~uint64_t{0}, ~uint64_t{0}, ~uint64_t{0}, ~uint64_t{0}}, true, true}; }
  static Filter of(const CharSet& set) { return {set.latin1(), !set.wide().empty(), false}; }

  bool operator==(const Filter&) const = default;
  Filter operator|(Filter other) const {
    for (size_t i = 0; i < latin1.size(); ++i) other.latin1[i] |= latin1[i];
    return {other.latin1, wide || other.wide, end || other.end};
  }
  Filter operator&(Filter other) const {
    for (size_t i = 0; i < latin1.size(); ++i) other.latin1[i] &= latin1[i];
    return {other.latin1, wide && other.wide, end && other.end};
  }
};

class Program {
 public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() {
    for (const Tier& tier : tiers) {
      if (tier.space != nullptr) tier.space->release(tier.installed);
    }
  }

  Flags flags;
  int32_t group_count = 1;  // With group 0.
  int32_t register_count = 2;
  std::vector<Instruction> code;
  std::vector<CharSet> sets;
  std::vector<Filter> filters;
  std::vector<GroupName> names;
  int32_t max_length = kUnbounded;
  bool has_backreferences = false;
  bool is_analyzed = false;  // See analysis.h. Native code is made only afterwards.

  // Where a match can start.
  int32_t min_length = 0;  // Units that must remain.
  int32_t max_distance_from_end = kUnbounded;
  bool tries_once = false;  // Sticky, or anchored to the start.
  Filter first;
  Scanner scanner;

  // How subjects of one width are searched. This alone changes after the analysis.
  struct Tier {
    int64_t work = 0;  // Done by the interpreter so far.
    NativeSearch native = nullptr;
    CodeSpace* space = nullptr;  // Outlives the program.
    InstalledCode installed;
  };
  std::array<Tier, 2> tiers;  // Latin-1, then UTF-16.

  // Makes this the native code for subjects of one width. False if it is empty, or there is no executable memory.
  bool install(CodeSpace& space, std::span<const uint8_t> native_code, bool is_wide) {
    std::optional<InstalledCode> installed = native_code.empty() ? std::nullopt : space.install(native_code, 0);
    if (!installed) return false;
    Tier& tier = tiers[is_wide];
    tier.space = &space;
    tier.installed = *installed;
    tier.native = reinterpret_cast<NativeSearch>(const_cast<uint8_t*>(installed->code));
    return true;
  }

  // The units that a Unit or Set instruction consumes first.
  Filter filter_of(const Instruction& instruction) const;
};

// Fills in `program`, or returns the syntax error. The same source and flags always give the same program.
std::optional<std::string_view> compile(std::u16string_view source, Flags flags, StackLimit limit, Program& program);

}  // namespace retrace::regexp
