#include "regexp/interpreter.h"

#include <algorithm>

#include "base/assert.h"
#include "regexp/program.h"
#include "regexp/unicode.h"

namespace retrace::regexp {

namespace {

template <typename Char>
struct Subject {
  const Char* text;
  int32_t length;

  explicit Subject(const MatchState& state) : text(static_cast<const Char*>(state.text)), length(state.length) {}

  bool splits(int32_t position) const { return splits_pair(text, length, position); }

  char32_t read(int32_t& position, bool code_points) const {
    char32_t c = text[position++];
    return code_points && splits(position) ? join_surrogates(c, text[position++]) : c;
  }

  char32_t read_backward(int32_t& position, bool code_points) const {
    char32_t c = text[--position];
    return code_points && splits(position) ? join_surrogates(text[--position], c) : c;
  }

  bool passes(const Filter& filter, int32_t position) const {
    return position < length ? filter.passes(text[position]) : filter.end;
  }

  bool is_in(const CharSet& set, int32_t position) const {
    return position >= 0 && position < length && set.contains(text[position]);
  }

  // Where a run of at most `max` units of the set ends.
  int32_t skip(const CharSet& set, int32_t position, int32_t max, bool code_points) const {
    int32_t stop = position + std::min(max, length - position);
    for (int32_t next = position; position < stop && set.contains(read(next, code_points));) position = next;
    return position;
  }
};

}  // namespace

template <typename Char>
int32_t match_backreference(const MatchState* state, int32_t pc, int32_t position) {
  const Instruction& instruction = state->program->code[pc];
  Subject<Char> subject(*state);
  int32_t start = state->registers[2 * instruction.a];
  int32_t end = state->registers[2 * instruction.a + 1];
  if (end < 0) return position;
  int32_t size = end - start;
  bool backward = instruction.has(kBackward);
  if (size > (backward ? position : subject.length - position)) return -1;
  int32_t at = backward ? position - size : position;
  int32_t result = backward ? at : at + size;
  bool code_points = instruction.has(kCodePoints);
  if (code_points && subject.splits(result)) return -1;
  if (!instruction.has(kFoldsCase)) {
    return std::equal(subject.text + start, subject.text + end, subject.text + at) ? result : -1;
  }
  // Case variants are equally long, so the two cursors stay in step.
  while (start < end) {
    char32_t expected = subject.read(start, code_points);
    char32_t actual = subject.read(at, code_points);
    if (expected != actual && canonicalize(expected, code_points) != canonicalize(actual, code_points)) return -1;
  }
  return result;
}

template <typename Char>
Outcome interpret(MatchState& state, int32_t from, int32_t last, int64_t& budget) {
  const Program& program = *state.program;
  const Subject<Char> subject(state);
  const Instruction* const code = program.code.data();
  const CharSet* const sets = program.sets.data();
  const Filter* const filters = program.filters.data();
  int32_t* const registers = state.registers;
  BacktrackEntry* top = state.stack;
  const Instruction* pc = nullptr;
  int32_t position = 0;
  int32_t floor = 0;  // Where the run of the current Greedy began.

  auto is_interrupted = [&] { return state.interrupt->load(std::memory_order_relaxed) != 0; };
  auto push = [&](int32_t first, int32_t second) { *top++ = {reinterpret_cast<uintptr_t>(pc), first, second}; };
  auto write_undoably = [&](int32_t value) {
    push(registers[pc->a], 0);
    registers[pc->a] = value;
  };

  for (int32_t group = 1; group < program.group_count; ++group) registers[2 * group + 1] = -1;

attempt:
  if (program.scanner.is_useful()) {
    from = program.scanner.find(subject.text, from, last);
    if (from < 0) return Outcome::NoMatch;
  }
  while (!subject.passes(program.first, from) || (program.flags.reads_code_points() && subject.splits(from))) {
    if (++from > last) return Outcome::NoMatch;
  }
  registers[0] = position = from;
  pc = code;

  // In the switch, `break` goes on to the next instruction.
  for (;; ++pc) {
  dispatch:
    switch (pc->op) {
      case Op::Unit:
        if (position == subject.length || (subject.text[position++] | pc->b) != pc->a) goto fail;
        break;
      case Op::Set:
        if (position == subject.length || !sets[pc->a].contains(subject.read(position, pc->has(kCodePoints))))
          goto fail;
        break;
      case Op::SetBackward:
        if (position == 0 || !sets[pc->a].contains(subject.read_backward(position, pc->has(kCodePoints)))) goto fail;
        break;
      case Op::Run:
        floor = position;
        position = subject.skip(sets[pc->a], position, pc->b, false);
        if (position - floor < pc->b) goto fail;
        break;
      case Op::Greedy:
        floor = position;
        position = subject.skip(sets[pc->a], position, pc->b, pc->has(kCodePoints));
        if (pc->has(kLeads)) from = position;
        if (pc->has(kPossessive)) break;
      give_back:
        while (position > floor && !subject.passes(filters[pc->c], position)) {
          subject.read_backward(position, pc->has(kCodePoints));
        }
        if (position > floor) push(position, floor);
        break;
      case Op::Backreference:
        position = match_backreference<Char>(&state, static_cast<int32_t>(pc - code), position);
        if (position < 0) goto fail;
        break;

      case Op::InputStart:
        if (position != 0) goto fail;
        break;
      case Op::InputEnd:
        if (position != subject.length) goto fail;
        break;
      case Op::LineStart:
        if (position != 0 && !subject.is_in(sets[pc->a], position - 1)) goto fail;
        break;
      case Op::LineEnd:
        if (position != subject.length && !subject.is_in(sets[pc->a], position)) goto fail;
        break;
      case Op::WordBoundary: {
        bool is_boundary = subject.is_in(sets[pc->a], position - 1) != subject.is_in(sets[pc->a], position);
        if (is_boundary == pc->has(kNegated)) goto fail;
        break;
      }

      case Op::Fork:
        if (!subject.passes(filters[pc->c], position)) goto jump;
        if (subject.passes(filters[pc->c + 1], position)) push(position, 0);
        break;
      case Op::Loop:
        if (top > state.stack_limit) return Outcome::StackOverflow;
        if (is_interrupted()) return Outcome::Interrupted;
        [[fallthrough]];
      case Op::Jump:
      jump:
        pc = code + pc->target;
        goto dispatch;
      case Op::JumpIfBelow:
        if (registers[pc->a] < pc->b) goto jump;
        break;
      case Op::JumpIfReached:
        if (registers[pc->a] >= pc->b) goto jump;
        break;

      case Op::Save:
        registers[pc->a] = position;
        break;
      case Op::UnsetOnFailure:
        push(0, 0);
        break;
      case Op::ClearGroup:
        push(registers[2 * pc->a], registers[2 * pc->a + 1]);
        registers[2 * pc->a + 1] = -1;
        break;
      case Op::Mark:
        write_undoably(position);
        break;
      case Op::ResetCounter:
        write_undoably(0);
        break;
      case Op::Increment:
        write_undoably(registers[pc->a] + 1);
        break;
      case Op::RequireProgress:
        if (position == registers[pc->a]) goto fail;
        break;

      case Op::LookBegin:
        registers[pc->a] = position;
        registers[pc->a + 1] = static_cast<int32_t>(top - state.stack);
        break;
      case Op::LookEnd:
        position = registers[pc->a];
        top = state.stack + registers[pc->a + 1];
        break;
      case Op::Fail:
        goto fail;
      case Op::Match:
        registers[1] = position;
        return Outcome::Match;
      default:
        UNREACHABLE();
    }
  }

fail:
  if (--budget < 0) return Outcome::OverBudget;
  if (is_interrupted()) return Outcome::Interrupted;
  while (top != state.stack) {
    const BacktrackEntry& entry = *--top;
    pc = reinterpret_cast<const Instruction*>(entry.resume);
    switch (pc->op) {
      case Op::Fork:
        position = entry.first;
        goto jump;
      case Op::Greedy:
        position = entry.first;
        floor = entry.second;
        subject.read_backward(position, pc->has(kCodePoints));
        goto give_back;
      case Op::UnsetOnFailure:
        registers[2 * pc->a + 1] = -1;
        break;
      case Op::ClearGroup:
        registers[2 * pc->a] = entry.first;
        registers[2 * pc->a + 1] = entry.second;
        break;
      default:
        registers[pc->a] = entry.first;
    }
  }
  if (++from <= last) goto attempt;
  return Outcome::NoMatch;
}

template Outcome interpret<uint8_t>(MatchState&, int32_t, int32_t, int64_t&);
template Outcome interpret<char16_t>(MatchState&, int32_t, int32_t, int64_t&);
template int32_t match_backreference<uint8_t>(const MatchState*, int32_t, int32_t);
template int32_t match_backreference<char16_t>(const MatchState*, int32_t, int32_t);

}  // namespace retrace::regexp
