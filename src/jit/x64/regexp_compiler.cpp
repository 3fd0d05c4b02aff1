// Instructions are translated in order, with three things put off or remembered along straight-line code:
//
//   The position. Fixed-width instructions read at an offset from it, after one bounds check for all of them.
//   A choice point. While the position has not moved, a failure can simply jump to the other branch; the entry is
//     pushed only if the first branch gets further than that.
//   The top of the stack. If it is known, a failure is a direct jump.
//
// A stack entry starts with the address of its handler, which pops it. The bottom one starts the next attempt.
#include "jit/x64/regexp_compiler.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/assert.h"
#include "jit/x64/regexp_assembler.h"

namespace retrace::jit::x64 {

using regexp::BacktrackEntry;
using regexp::Filter;
using regexp::Instruction;
using regexp::MatchState;
using regexp::Op;
using regexp::Outcome;

namespace {

constexpr size_t kMaxInstructions = 1 << 15;
constexpr size_t kMaxBytesPerInstruction = 768;
constexpr int kEntrySize = sizeof(BacktrackEntry);

class RegExpCompiler : public RegExpAssembler {
 public:
  using RegExpAssembler::RegExpAssembler;

  void generate() {
    code_ = program_.code;
    joins_.resize(code_.size());
    for (const Instruction& instruction : code_) {
      if (!instruction.has_target() || instruction.op == Op::LookBegin) continue;
      Join& join = joins_[instruction.target];
      if (join.label == nullptr) join.label = &new_label();
      if (instruction.op == Op::Loop) join.knowledge = Knowledge{&backtrack_, 0};
    }
    emit_search();
    known_ = {&next_attempt_, program_.min_length};
    for (pc_ = 0; pc_ < code_.size(); ++pc_) {
      if (joins_[pc_].label != nullptr) enter_join();
      if (is_reachable_) emit_instruction(code_[pc_]);
    }
    emit_exits();
    for (const Handler& handler : handlers_) emit_handler(handler);
    emit_stubs_and_tables();
  }

 private:
  // What is sure at some point in the code.
  struct Knowledge {
    Label* failure;     // The handler of the top entry, or else the code that looks it up.
    int32_t available;  // Units from kPosition onwards.
  };

  struct Join {
    Label* label = nullptr;
    std::optional<Knowledge> knowledge;  // Empty until something jumps here.
  };

  struct Handler {
    Label* label;
    const Instruction* instruction;
    Label* resume;   // Of a Greedy: where it gives a character back.
    Label* failure;  // Of an undo entry: what lies beneath it.
  };

  Xbyak::Address register_at(int32_t index) const { return dword[kRegisters + index * sizeof(int32_t)]; }
  Xbyak::Address entry_first() const { return dword[kTop + offsetof(BacktrackEntry, first)]; }
  Xbyak::Address entry_second() const { return dword[kTop + offsetof(BacktrackEntry, second)]; }
  bool reads_pairs(const Instruction& instruction) const { return is_wide_ && instruction.has(regexp::kCodePoints); }
  bool is_one_unit(const Instruction& instruction) const {
    return instruction.op == Op::Unit || (instruction.op == Op::Set && !reads_pairs(instruction));
  }
  Label& failure() { return deferred_fork_ != nullptr ? *joins_[deferred_fork_->target].label : *known_.failure; }

  static constexpr Xbyak::Reg64 kCalleeSaved[]{kState, kRegisters, kText, kTop, kLength, kPosition};

  void emit_search() {
    for (const Xbyak::Reg64& saved : kCalleeSaved) push(saved);
    push(rax);  // Aligns the stack.
    mov(kState, rdi);
    mov(kFrom.cvt32(), esi);
    mov(kLast.cvt32(), edx);
    mov(kText, ptr[kState + offsetof(MatchState, text)]);
    mov(kLength.cvt32(), ptr[kState + offsetof(MatchState, length)]);
    mov(kRegisters, ptr[kState + offsetof(MatchState, registers)]);
    mov(kTop, ptr[kState + offsetof(MatchState, stack)]);
    load_constants();
    lea(rax, ptr[rip + next_attempt_]);
    mov(ptr[kTop], rax);
    for (int32_t group = 1; group < program_.group_count; ++group) mov(register_at(2 * group + 1), -1);

    if (!program_.tries_once) {
      L(attempt_);
      program_.scanner.is_useful() ? emit_scan() : emit_filter_loop();
      if (is_wide_ && program_.flags.reads_code_points()) jump_if_splits_pair(next_attempt_);
    } else {
      mov(kPosition, kFrom);
    }
    mov(register_at(0), kPosition.cvt32());
  }

  void load_constants() {
    mov(kInterrupt, ptr[kState + offsetof(MatchState, interrupt)]);
    load_tables();
  }

  // This and emit_filter_loop move kFrom and kPosition to the next place that is worth an attempt.
  void emit_scan() {
    Label found;
    if (is_wide_ && program_.first.wide) {
      // The scanner cannot tell such units apart, and would stop at each.
      mov(kPosition, kFrom);
      load_unit(eax, 0);
      cmp(eax, regexp::kMaxLatin1);
      ja(found);
    }
    mov(kPosition, kLast);
    mov(rdi, kState);
    mov(esi, kFrom.cvt32());
    mov(edx, kLast.cvt32());
    call(ptr[kState + offsetof(MatchState, scan) + sizeof(void*) * is_wide_]);
    test(eax, eax);
    js(no_match_);
    mov(kLast, kPosition);
    mov(kFrom.cvt32(), eax);
    mov(kPosition.cvt32(), eax);
    load_constants();
    L(found);
  }

  void emit_filter_loop() {
    if (program_.first == Filter::everything()) return mov(kPosition, kFrom);
    Label next;
    lea(kPosition, ptr[kFrom - 1]);
    L(next);
    inc(kPosition);
    cmp(kPosition, kLast);
    ja(no_match_);
    known_.available = program_.min_length;
    jump_unless_passes(program_.first, next);
    mov(kFrom, kPosition);
  }

  void emit_exits() {
    L(backtrack_);
    jmp(ptr[kTop]);
    L(next_attempt_);
    if (!program_.tries_once) {
      poll();
      inc(kFrom);
      cmp(kFrom, kLast);
      jbe(attempt_);
    }
    for (auto [label, outcome] : {std::pair{&no_match_, Outcome::NoMatch},
                                  {&overflow_, Outcome::StackOverflow},
                                  {&interrupted_, Outcome::Interrupted}}) {
      L(*label);
      emit_return(outcome);
    }
  }

  void emit_return(Outcome outcome) {
    mov(eax, static_cast<uint32_t>(outcome));
    pop(rcx);
    for (size_t i = std::size(kCalleeSaved); i-- > 0;) pop(kCalleeSaved[i]);
    ret();
  }

  void poll() {
    cmp(byte[kInterrupt], 0);
    jne(interrupted_);
  }

  // Tests what is at kPosition, with no offset.
  void jump_unless_passes(const Filter& filter, Label& target) {
    if (filter == Filter::everything()) return;
    Label passed;
    if (known_.available == 0) {
      cmp(kPosition, kLength);
      jae(filter.end ? passed : target);
    }
    load_unit(eax, 0);
    branch_on_filter(filter, false, target);
    L(passed);
  }

  void note_jump(int32_t target) {
    std::optional<Knowledge>& there = joins_[target].knowledge;
    if (!there) there = known_;
    if (there->failure != known_.failure) there->failure = &backtrack_;
    there->available = std::min(there->available, known_.available);
  }

  Label& jump_target(int32_t target) {
    note_jump(target);
    return *joins_[target].label;
  }

  void enter_join() {
    if (is_reachable_) {
      settle();
      note_jump(static_cast<int32_t>(pc_));
    }
    L(*joins_[pc_].label);
    is_reachable_ = joins_[pc_].knowledge.has_value();
    if (is_reachable_) known_ = *joins_[pc_].knowledge;
  }

  // Pushes an entry, whose two numbers the caller fills in.
  Label& push_entry(const Instruction& instruction, Label* resume = nullptr) {
    Label& label = new_label();
    handlers_.push_back({&label, &instruction, resume, known_.failure});
    lea(rcx, ptr[rip + label]);
    add(kTop, kEntrySize);
    mov(ptr[kTop], rcx);
    return label;
  }

  // Does what has been put off.
  void settle() {
    if (const Instruction* fork = std::exchange(deferred_fork_, nullptr)) {
      const Filter& other = program_.filters[fork->c + 1];
      Label skip;
      if ((program_.filters[fork->c] & other) != Filter{}) {
        jump_unless_passes(other, skip);
        Label& handler = push_entry(*fork);
        mov(entry_first(), kPosition.cvt32());
        known_.failure = other == Filter::everything() ? &handler : &backtrack_;
      }
      L(skip);
    }
    if (offset_ != 0) add(kPosition, offset_);
    known_.available -= std::exchange(offset_, 0);
  }

  void emit_handler(const Handler& handler) {
    const Instruction& instruction = *handler.instruction;
    L(*handler.label);
    Label* next = handler.failure;
    if (instruction.op == Op::Fork || instruction.op == Op::Greedy) {
      poll();
      mov(kPosition.cvt32(), entry_first());
      if (instruction.op == Op::Greedy) mov(kFloor.cvt32(), entry_second());
      next = instruction.op == Op::Greedy ? handler.resume : joins_[instruction.target].label;
    } else if (instruction.op == Op::UnsetOnFailure) {
      mov(register_at(2 * instruction.a + 1), -1);
    } else {
      bool is_group = instruction.op == Op::ClearGroup;
      mov(eax, entry_first());
      mov(register_at(is_group ? 2 * instruction.a : instruction.a), eax);
      if (is_group) {
        mov(eax, entry_second());
        mov(register_at(2 * instruction.a + 1), eax);
      }
    }
    sub(kTop, kEntrySize);
    next == &backtrack_ ? jmp(ptr[kTop]) : jmp(*next);
  }

  // Whether nothing but stores lies between `pc` and the end of a successful match.
  bool is_final(size_t pc) const {
    constexpr int kMaxSteps = 8;
    for (int step = 0; step < kMaxSteps; ++step) {
      const Instruction& instruction = code_[pc];
      if (instruction.op != Op::Jump && instruction.op != Op::Save && instruction.op != Op::UnsetOnFailure) break;
      pc = instruction.op == Op::Jump ? instruction.target : pc + 1;
    }
    return code_[pc].op == Op::Match;
  }

  void emit_instruction(const Instruction& instruction) {
    if (is_final(pc_)) {
      deferred_fork_ = nullptr;
      if (instruction.op == Op::UnsetOnFailure) return;
    }
    if (is_one_unit(instruction)) return emit_one_unit(instruction);
    switch (instruction.op) {
      case Op::Save:
        return store_position(instruction.a);
      case Op::InputStart:
      case Op::InputEnd:
      case Op::LineStart:
      case Op::LineEnd:
      case Op::WordBoundary:
        return emit_assertion(instruction);
      case Op::Match:
        store_position(1);
        emit_return(Outcome::Match);
        return end_path();
      default:
        settle();
        return emit_settled(instruction);
    }
  }

  void end_path() {
    is_reachable_ = false;
    offset_ = 0;
  }

  void store_position(int32_t index) {
    if (offset_ != 0) lea(eax, ptr[kPosition + offset_]);
    mov(register_at(index), offset_ != 0 ? eax : kPosition.cvt32());
  }

  // Compares the position, with its offset, to the length.
  void compare_with_length(int32_t offset) {
    if (offset != 0) lea(rax, ptr[kPosition + offset]);
    cmp(offset != 0 ? rax : kPosition, kLength);
  }

  void emit_one_unit(const Instruction& instruction) {
    if (known_.available <= offset_) {
      int32_t needed = offset_ + 1;
      for (size_t pc = pc_ + 1; joins_[pc].label == nullptr; ++pc) {
        if (!is_one_unit(code_[pc]) && code_[pc].op != Op::Save) break;
        needed += code_[pc].op == Op::Save ? 0 : 1;
      }
      compare_with_length(needed - 1);
      jae(failure());
      known_.available = needed;
    }
    if (instruction.op == Op::Unit) return emit_literal();
    load_unit(eax, offset_++);
    branch_on_set(instruction.a, false, false, failure());
  }

  // Compares as many Unit instructions at once as fit in four bytes.
  void emit_literal() {
    auto fits = [&](size_t pc) { return code_[pc].op == Op::Unit && code_[pc].a >> 8 * unit_size_ == 0; };
    if (!fits(pc_)) {
      ++offset_;
      return jmp(failure());
    }
    int count = 1;
    int most = std::min(4 / unit_size_, known_.available - offset_);
    while (count < most && joins_[pc_ + count].label == nullptr && fits(pc_ + count)) ++count;
    if (count == 3) count = 2;
    uint32_t expected = 0;
    uint32_t ignored = 0;
    for (int i = 0; i < count; ++i) {
      expected |= static_cast<uint32_t>(code_[pc_ + i].a) << 8 * unit_size_ * i;
      ignored |= static_cast<uint32_t>(code_[pc_ + i].b) << 8 * unit_size_ * i;
    }
    int size = count * unit_size_;
    Xbyak::RegExp address = unit_address(offset_);
    size == 4 ? mov(eax, dword[address]) : movzx(eax, size == 2 ? word[address] : byte[address]);
    if (ignored != 0) or_(eax, ignored);
    cmp(eax, expected);
    jne(failure());
    offset_ += count;
    pc_ += count - 1;
  }

  // Jumps to `edge` if there is no unit on that side of the position; else tests the unit as branch_on_set does.
  void branch_on_neighbour(bool before, int32_t set, Label& edge, bool when, Label& target) {
    if (before && offset_ == 0) {
      test(kPosition, kPosition);
      jz(edge);
    } else if (!before && known_.available <= offset_) {
      compare_with_length(offset_);
      jae(edge);
    }
    load_unit(eax, before ? offset_ - 1 : offset_);
    branch_on_set(set, false, when, target);
  }

  void emit_assertion(const Instruction& instruction) {
    if (instruction.op == Op::InputStart) {
      if (offset_ != 0) return jmp(failure());
      test(kPosition, kPosition);
      return jnz(failure());
    }
    if (instruction.op == Op::InputEnd) {
      compare_with_length(offset_);
      return jne(failure());
    }
    Label& holds = new_label();
    if (instruction.op != Op::WordBoundary) {
      branch_on_neighbour(instruction.op == Op::LineStart, instruction.a, holds, false, failure());
    } else {
      Label& after_other = new_label();
      auto require_word_next = [&](bool wanted) {
        branch_on_neighbour(false, instruction.a, wanted ? failure() : holds, !wanted, failure());
      };
      branch_on_neighbour(true, instruction.a, after_other, false, after_other);
      require_word_next(instruction.has(regexp::kNegated));
      jmp(holds);
      L(after_other);
      require_word_next(!instruction.has(regexp::kNegated));
    }
    L(holds);
  }

  // The instructions that need the real position, and the real stack.
  void emit_settled(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::Set:
        cmp(kPosition, kLength);
        jae(failure());
        read_code_point();
        known_.available = 0;
        return branch_on_set(instruction.a, true, false, failure());
      case Op::SetBackward:
        test(kPosition, kPosition);
        jz(failure());
        step_back(instruction, true);
        return branch_on_set(instruction.a, reads_pairs(instruction), false, failure());
      case Op::Run:
        emit_run(instruction);
        sub(kFloor, kPosition);
        cmp(kFloor, -instruction.b);
        return jne(failure());
      case Op::Greedy:
        return emit_greedy(instruction);
      case Op::Backreference:
        return emit_backreference(instruction);

      case Op::Fork:
        note_jump(instruction.target);
        deferred_fork_ = &instruction;
        // A unit that is about to be tested anyway is at least as strict as the filter.
        if (!is_one_unit(code_[pc_ + 1]) || joins_[pc_ + 1].label != nullptr) {
          jump_unless_passes(program_.filters[instruction.c], failure());
        }
        return;
      case Op::Loop:
        cmp(kTop, ptr[kState + offsetof(MatchState, stack_limit)]);
        ja(overflow_);
        poll();
        [[fallthrough]];
      case Op::Jump:
        jmp(jump_target(instruction.target));
        return end_path();
      case Op::JumpIfBelow:
        cmp(register_at(instruction.a), instruction.b);
        return jl(jump_target(instruction.target));
      case Op::JumpIfReached:
        cmp(register_at(instruction.a), instruction.b);
        return jge(jump_target(instruction.target));

      case Op::UnsetOnFailure:
      case Op::ClearGroup:
      case Op::Mark:
      case Op::ResetCounter:
      case Op::Increment:
        return emit_undoable(instruction);
      case Op::RequireProgress:
        cmp(register_at(instruction.a), kPosition.cvt32());
        return je(failure());

      case Op::LookBegin:
        store_position(instruction.a);
        mov(rax, kTop);
        sub(rax, ptr[kState + offsetof(MatchState, stack)]);
        return mov(register_at(instruction.a + 1), eax);
      case Op::LookEnd:
        mov(kPosition.cvt32(), register_at(instruction.a));
        mov(kTop.cvt32(), register_at(instruction.a + 1));
        add(kTop, ptr[kState + offsetof(MatchState, stack)]);
        known_ = {&backtrack_, 0};
        return;
      case Op::Fail:
        jmp(failure());
        return end_path();
      default:
        UNREACHABLE();
    }
  }

  void emit_undoable(const Instruction& instruction) {
    known_.failure = &push_entry(instruction);
    if (instruction.op == Op::UnsetOnFailure) return;
    bool is_group = instruction.op == Op::ClearGroup;
    Xbyak::Address written = register_at(is_group ? 2 * instruction.a + 1 : instruction.a);
    mov(eax, written);
    mov(is_group ? entry_second() : entry_first(), eax);
    if (is_group) {
      mov(eax, register_at(2 * instruction.a));
      mov(entry_first(), eax);
      mov(written, -1);
    } else if (instruction.op == Op::Mark) {
      store_position(instruction.a);
    } else if (instruction.op == Op::Increment) {
      inc(eax);
      mov(written, eax);
    } else {
      mov(written, 0);
    }
  }

  void step_back(const Instruction& instruction, bool loads) {
    if (reads_pairs(instruction)) return read_code_point_backward();
    dec(kPosition);
    if (loads) load_unit(eax, 0);
  }

  // Moves past up to b members of set a, leaving the old position in kFloor.
  void emit_run(const Instruction& instruction) {
    Label& next = new_label();
    Label& done = new_label();
    bool is_bounded = instruction.b != regexp::kUnbounded;
    known_.available = 0;
    mov(kFloor, kPosition);
    if (is_bounded) {
      lea(kStop, ptr[kPosition + instruction.b]);
      cmp(kStop, kLength);
      cmova(kStop, kLength);
    } else {
      skip_by_vectors(program_.sets[instruction.a], done);
    }
    if (reads_pairs(instruction)) {
      L(next);
      mov(kStop, kPosition);
      cmp(kPosition, kLength);
      jae(done);
      read_code_point();
      branch_on_set(instruction.a, true, true, next);
      mov(kPosition, kStop);
    } else {
      dec(kPosition);
      L(next);
      inc(kPosition);
      cmp(kPosition, is_bounded ? kStop : kLength);
      jae(done);
      load_unit(eax, 0);
      branch_on_set(instruction.a, false, true, next);
    }
    L(done);
  }

  void emit_greedy(const Instruction& instruction) {
    emit_run(instruction);
    if (instruction.has(regexp::kLeads)) mov(kFrom, kPosition);
    if (instruction.has(regexp::kPossessive)) return;
    Label& give_back = new_label();
    Label start;
    Label done;
    jmp(start);
    L(give_back);
    step_back(instruction, false);
    L(start);
    cmp(kPosition, kFloor);
    jbe(done);
    jump_unless_passes(program_.filters[instruction.c], give_back);
    push_entry(instruction, &give_back);
    mov(entry_first(), kPosition.cvt32());
    mov(entry_second(), kFloor.cvt32());
    L(done);
    known_.failure = &backtrack_;
  }

  void emit_backreference(const Instruction& instruction) {
    known_.available = 0;
    if (reads_pairs(instruction) || instruction.has(regexp::kBackward) || instruction.has(regexp::kFoldsCase)) {
      call_helper(offsetof(MatchState, backreference) + sizeof(void*) * is_wide_, static_cast<int32_t>(pc_),
                  kPosition.cvt32());
      test(eax, eax);
      js(failure());
      return mov(kPosition.cvt32(), eax);
    }
    Label next;
    Label done;
    mov(kFloor.cvt32(), register_at(2 * instruction.a));
    movsxd(kStop, register_at(2 * instruction.a + 1));
    L(next);
    cmp(kFloor, kStop);
    jge(done);  // At once, if the group is unset.
    cmp(kPosition, kLength);
    jae(failure());
    load_unit(eax, 0);
    is_wide_ ? cmp(ax, word[kText + kFloor * 2]) : cmp(al, byte[kText + kFloor]);
    jne(failure());
    inc(kFloor);
    inc(kPosition);
    jmp(next);
    L(done);
  }

  std::span<const Instruction> code_;
  std::vector<Join> joins_;  // By instruction.
  std::vector<Handler> handlers_;
  size_t pc_ = 0;
  bool is_reachable_ = true;
  Knowledge known_{};
  int32_t offset_ = 0;  // The real position is this far past kPosition.
  const Instruction* deferred_fork_ = nullptr;
  Label attempt_, next_attempt_, backtrack_, no_match_, overflow_, interrupted_;
};

}  // namespace

std::vector<uint8_t> generate_regexp(const regexp::Program& program, bool is_wide) {
  if (program.code.size() > kMaxInstructions) return {};
  size_t capacity = (program.code.size() + 4) * kMaxBytesPerInstruction + program.group_count * size_t{16};
  auto buffer = std::make_unique_for_overwrite<uint8_t[]>(capacity);
  Xbyak::ClearError();
  RegExpCompiler compiler({buffer.get(), capacity}, program, is_wide);
  compiler.generate();
  CHECK(Xbyak::GetError() == Xbyak::ERR_NONE && !compiler.hasUndefinedLabel());
  return {buffer.get(), buffer.get() + compiler.getSize()};
}

}  // namespace retrace::jit::x64
