#include "regexp/analysis.h"

#include <algorithm>

namespace retrace::regexp {

Filter Program::filter_of(const Instruction& instruction) const {
  if (instruction.op != Op::Unit) return Filter::of(sets[instruction.a]);
  Filter filter;
  filter.wide = instruction.a > static_cast<int32_t>(kMaxLatin1);
  if (filter.wide) return filter;
  for (int32_t unit : {instruction.a, instruction.a & ~instruction.b}) {
    filter.latin1[unit >> 6] |= uint64_t{1} << (unit & 63);
  }
  return filter;
}

namespace {

// What holds of every successful path from one instruction onwards.
struct Outlook {
  Filter next = Filter::everything();
  bool needs_start = false;  // It passes InputStart before it consumes anything.
  bool needs_end = false;    // It passes InputEnd.

  Outlook operator|(const Outlook& other) const {
    return {next | other.next, needs_start && other.needs_start, needs_end && other.needs_end};
  }
};

Outlook outlook_at(const Program& program, const std::vector<Outlook>& outlooks, size_t pc) {
  const Instruction& instruction = program.code[pc];
  if (instruction.op == Op::Match) return {};
  const Outlook& after = outlooks[pc + 1];
  const Outlook& taken = outlooks[instruction.target];
  constexpr Filter kAtEnd{.end = true};
  switch (instruction.op) {
    case Op::Unit:
    case Op::Set:
    case Op::Run:
      return {program.filter_of(instruction), false, after.needs_end};
    case Op::Greedy:
      return {program.filter_of(instruction) | after.next, false, after.needs_end};
    case Op::InputStart:
      return {after.next, true, after.needs_end};
    case Op::InputEnd:
      return {kAtEnd & after.next, after.needs_start, true};
    case Op::LineEnd:
      return {(kAtEnd | program.filter_of(instruction)) & after.next, after.needs_start, after.needs_end};
    case Op::Fork:
    case Op::JumpIfBelow:
    case Op::JumpIfReached:
      return after | taken;
    case Op::Jump:
    case Op::Loop:
      return taken;
    case Op::LookBegin:
      if (instruction.has(kNegated)) return taken;
      return {after.next & taken.next, taken.needs_start, taken.needs_end};
    // A failure after LookEnd does not return into the lookaround, so nothing inside may be skipped on its account.
    case Op::LookEnd:
    case Op::SetBackward:
    case Op::Backreference:
    case Op::Fail:
      return {};
    default:
      return after;
  }
}

// Starts from knowing nothing, so that every round is sound. Each further round sees through one more level of loops.
std::vector<Outlook> find_outlooks(const Program& program) {
  auto loops = std::ranges::count(program.code, Op::Loop, &Instruction::op);
  std::vector<Outlook> outlooks(program.code.size());
  for (auto rounds = std::min<ptrdiff_t>(loops, 2) + 1; rounds > 0; --rounds) {
    for (size_t pc = outlooks.size(); pc-- > 0;) outlooks[pc] = outlook_at(program, outlooks, pc);
  }
  return outlooks;
}

// Whether matching from `pc` is sure to reach the end of the pattern or lookaround, so that it never backtracks.
bool cannot_fail(const Program& program, size_t pc) {
  constexpr int kMaxSteps = 16;
  for (int step = 0; step < kMaxSteps; ++step) {
    const Instruction& instruction = program.code[pc];
    switch (instruction.op) {
      case Op::Match:
      case Op::LookEnd:
        return true;
      case Op::Jump:
      case Op::Loop:
      case Op::Fork:
        pc = instruction.target;
        break;
      case Op::Greedy:
      case Op::Save:
      case Op::UnsetOnFailure:
        ++pc;
        break;
      default:
        return false;
    }
  }
  return false;
}

void attach_filters(Program& program, const std::vector<Outlook>& outlooks) {
  program.filters.clear();
  for (size_t pc = 0; pc < program.code.size(); ++pc) {
    Instruction& instruction = program.code[pc];
    if (instruction.op != Op::Fork && instruction.op != Op::Greedy) continue;
    const Filter& next = outlooks[pc + 1].next;
    instruction.c = static_cast<int32_t>(program.filters.size());
    program.filters.push_back(next);
    if (instruction.op == Op::Fork) {
      program.filters.push_back(outlooks[instruction.target].next);
    } else if ((next & program.filter_of(instruction)) == Filter{} || cannot_fail(program, pc + 1)) {
      instruction.modes |= kPossessive;
    }
  }
}

// An attempt at /\w+@/ has tried every end of the run of \w. Starting later in that run could only try them again.
void mark_leading_run(Program& program) {
  auto is_save = [](const Instruction& instruction) { return instruction.op == Op::Save; };
  auto run = std::ranges::find_if_not(program.code, is_save);
  int32_t set = run->a;
  while (run->op == Op::Set && run->a == set) ++run;
  if (run->op == Op::Greedy && run->a == set && run->b == kUnbounded) run->modes |= kLeads;
}

// Finds the units that can stand at each of the first offsets of a match, by following every path that far.
void plan_scan(Program& program) {
  int known = std::min<int>(program.min_length, Scanner::kMaxProbes);
  if (known == 0) return;
  std::array<Filter, Scanner::kMaxProbes> units{};
  std::vector<uint8_t> offsets(program.code.size());  // Bit n: some path arrives here having consumed n units.
  offsets[0] = 1;
  for (size_t pc = 0; pc < program.code.size(); ++pc) {
    const Instruction& instruction = program.code[pc];
    unsigned arriving = offsets[pc] & ((1U << known) - 1);
    if (arriving == 0) continue;
    int earliest = __builtin_ctz(arriving);
    auto consume = [&](unsigned at) {
      Filter filter = program.filter_of(instruction);
      for (at &= (1U << known) - 1; at != 0; at &= at - 1) units[__builtin_ctz(at)] = units[__builtin_ctz(at)] | filter;
      // What follows a character that may be a pair has no fixed offset.
      if (instruction.has(kCodePoints)) known = earliest + 1;
    };
    switch (instruction.op) {
      case Op::Unit:
      case Op::Set:
        consume(arriving);
        offsets[pc + 1] |= arriving << 1;
        break;
      case Op::Run:
      case Op::Greedy:
        for (int32_t count = 0; arriving != 0; ++count, arriving = (arriving << 1) & 0xFF) {
          if (instruction.op == Op::Greedy || count == instruction.b) offsets[pc + 1] |= arriving;
          if (count == instruction.b) break;
          consume(arriving);
        }
        break;
      case Op::Loop:
      case Op::Backreference:
        known = earliest;
        break;
      case Op::Jump:
      case Op::LookBegin:
        offsets[instruction.target] |= arriving;
        break;
      case Op::Match:
        break;
      default:
        offsets[pc + 1] |= arriving;
        if (instruction.has_target()) offsets[instruction.target] |= arriving;
    }
  }
  units[0] = program.first;
  program.scanner = Scanner({units.data(), static_cast<size_t>(std::max(known, 1))});
}

}  // namespace

void assume_nothing(Program& program) {
  program.filters.assign(2, Filter::everything());  // Every instruction's `c` is still zero.
  program.first = Filter::everything();
  program.tries_once = program.flags.has(kSticky) || program.code[0].op == Op::InputStart;
}

void analyze(Program& program) {
  program.is_analyzed = true;
  std::vector<Outlook> outlooks = find_outlooks(program);
  attach_filters(program, outlooks);
  program.first = outlooks[0].next;
  program.tries_once = program.flags.has(kSticky) || outlooks[0].needs_start;
  if (program.tries_once) return;
  if (outlooks[0].needs_end) program.max_distance_from_end = program.max_length;
  if (!program.has_backreferences) mark_leading_run(program);
  // A lookahead can need a unit that the match does not consume.
  if (!program.first.end) program.min_length = std::max(program.min_length, 1);
  plan_scan(program);
}

}  // namespace retrace::regexp
