#include "jit/x64/regexp_assembler.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace retrace::jit::x64 {

using regexp::CharRange;
using regexp::CharSet;
using regexp::kMaxLatin1;
using regexp::kMaxUnit;

namespace {

constexpr size_t kMaxInlineRanges = 10;
constexpr size_t kMaxVectorExceptions = 4;
constexpr int kVectorSize = 16;

int count_of(const CharSet::Bitmap& bitmap) {
  int count = 0;
  for (uint64_t word : bitmap) count += std::popcount(word);
  return count;
}

CharSet::Bitmap inverse_of(CharSet::Bitmap bitmap) {
  for (uint64_t& word : bitmap) word = ~word;
  return bitmap;
}

template <typename Visit>
void for_each_member(const CharSet::Bitmap& bitmap, Visit visit) {
  for (size_t word = 0; word < bitmap.size(); ++word) {
    for (uint64_t bits = bitmap[word]; bits != 0; bits &= bits - 1) visit(word * 64 + std::countr_zero(bits));
  }
}

std::optional<CharRange> as_range(const CharSet::Bitmap& bitmap) {
  CharRange range{kMaxLatin1, 0};
  for (char32_t word = 0; word < bitmap.size(); ++word) {
    if (bitmap[word] == 0) continue;
    range.first = std::min<char32_t>(range.first, word * 64 + std::countr_zero(bitmap[word]));
    range.last = word * 64 + 63 - std::countl_zero(bitmap[word]);
  }
  if (static_cast<int>(range.last - range.first) + 1 != count_of(bitmap)) return std::nullopt;
  return range;
}

}  // namespace

RegExpAssembler::RegExpAssembler(std::span<uint8_t> buffer, const regexp::Program& program, bool is_wide)
    : CodeGenerator(buffer.size(), buffer.data()), program_(program), is_wide_(is_wide), unit_size_(is_wide ? 2 : 1) {
  setDefaultJmpNEAR(true);
}

void RegExpAssembler::load_unit(const Xbyak::Reg32& into, int32_t offset) {
  movzx(into, is_wide_ ? word[unit_address(offset)] : byte[unit_address(offset)]);
}

void RegExpAssembler::branch_on_range(char32_t first, char32_t last, bool when, Label& target) {
  if (first == last) {
    cmp(eax, first);
    return when ? je(target) : jne(target);
  }
  lea(ecx, ptr[rax - first]);
  cmp(ecx, last - first);
  when ? jbe(target) : ja(target);
}

// A character above Latin-1 goes to `if_wide`, or is no member if that is null.
void RegExpAssembler::branch_on_bitmap(const CharSet::Bitmap& bitmap, Label* if_wide, bool when, Label& target) {
  int count = count_of(bitmap);
  std::optional<CharRange> range = as_range(bitmap);
  Label done;
  if (is_wide_ && (if_wide != nullptr || (!range && count > 0))) {
    cmp(eax, kMaxLatin1);
    ja(if_wide != nullptr ? *if_wide : when ? done : target);
  }
  if (count == 0 || (count == 256 && (!is_wide_ || if_wide != nullptr))) {
    if ((count != 0) == when) jmp(target);
  } else if (range) {
    branch_on_range(range->first, range->last, when, target);
  } else if (std::optional<CharRange> gap = as_range(inverse_of(bitmap))) {
    branch_on_range(gap->first, gap->last, !when, target);
  } else {
    auto [entry, is_new] = bitmaps_.try_emplace(bitmap);
    TableBit& bit = entry->second;
    if (is_new) {
      if (next_bit_.mask == 0) {
        next_bit_ = {static_cast<int32_t>(tables_.size()), 1};
        tables_.resize(tables_.size() + 256);
      }
      bit = next_bit_;
      next_bit_.mask <<= 1;
      for_each_member(bitmap, [&](size_t c) { tables_[bit.table + c] |= bit.mask; });
    }
    test(byte[kTables + rax + bit.table], bit.mask);
    when ? jnz(target) : jz(target);
  }
  L(done);
}

void RegExpAssembler::branch_on_filter(const regexp::Filter& filter, bool when, Label& target) {
  Label done;
  branch_on_bitmap(filter.latin1, !filter.wide ? nullptr : when ? &target : &done, when, target);
  L(done);
}

void RegExpAssembler::branch_on_set(int32_t set, bool code_points, bool when, Label& target) {
  const CharSet& members = program_.sets[set];
  char32_t limit = code_points ? regexp::kMaxCodePoint : kMaxUnit;
  std::span<const CharRange> wide = members.wide();
  bool has_none = !is_wide_ || wide.empty() || wide[0].first > limit;
  if (has_none || (wide[0].first == kMaxLatin1 + 1 && wide[0].last >= limit)) {
    return branch_on_filter({.latin1 = members.latin1(), .wide = !has_none}, when, target);
  }
  Label& entry = new_label();
  Label& done = new_label();
  wide_tests_.push_back({&entry, set, limit, when ? &target : &done, when ? &done : &target});
  branch_on_bitmap(members.latin1(), &entry, when, target);
  L(done);
}

void RegExpAssembler::emit_wide_test(const WideTest& wide_test) {
  L(*wide_test.entry);
  std::span<const CharRange> ranges = program_.sets[wide_test.set].wide();
  while (ranges.back().first > wide_test.limit) ranges = ranges.first(ranges.size() - 1);
  if (ranges.size() <= kMaxInlineRanges) {
    for (CharRange range : ranges) branch_on_range(range.first, range.last, true, *wide_test.member);
  } else {
    call_helper(offsetof(regexp::MatchState, set_contains), wide_test.set, eax);
    test(al, al);
    jnz(*wide_test.member);
  }
  jmp(*wide_test.other);
}

// Changes edx.
void RegExpAssembler::jump_unless_surrogate(const Xbyak::Reg32& unit, char16_t first, Label& target) {
  lea(edx, ptr[unit.cvt64() - first]);
  cmp(edx, 0x400);
  jae(target);
}

void RegExpAssembler::combine_surrogates(const Xbyak::Reg32& lead, const Xbyak::Reg32& trail) {
  shl(lead, 10);
  lea(eax, ptr[lead.cvt64() + trail.cvt64() + static_cast<int32_t>(regexp::join_surrogates(0, 0))]);
}

void RegExpAssembler::read_code_point() {
  Label done;
  load_unit(eax, 0);
  inc(kPosition);
  jump_unless_surrogate(eax, 0xD800, done);
  cmp(kPosition, kLength);
  jae(done);
  load_unit(ecx, 0);
  jump_unless_surrogate(ecx, 0xDC00, done);
  combine_surrogates(eax, ecx);
  inc(kPosition);
  L(done);
}

void RegExpAssembler::read_code_point_backward() {
  Label done;
  load_unit(eax, -1);
  dec(kPosition);
  jz(done);
  jump_unless_surrogate(eax, 0xDC00, done);
  load_unit(ecx, -1);
  jump_unless_surrogate(ecx, 0xD800, done);
  combine_surrogates(ecx, eax);
  dec(kPosition);
  L(done);
}

void RegExpAssembler::jump_if_splits_pair(Label& target) {
  Label done;
  cmp(kPosition, kLength);
  jae(done);
  load_unit(eax, 0);
  jump_unless_surrogate(eax, 0xDC00, done);
  test(kPosition, kPosition);
  jz(done);
  load_unit(eax, -1);
  jump_unless_surrogate(eax, 0xD800, done);
  jmp(target);
  L(done);
}

int32_t RegExpAssembler::vector_of(char32_t unit) {
  auto offset = static_cast<int32_t>(tables_.size());
  for (int i = 0; i < kVectorSize; ++i) tables_.push_back(static_cast<uint8_t>(unit >> (i % unit_size_ * 8)));
  return offset;
}

void RegExpAssembler::skip_by_vectors(const CharSet& set, Label& found) {
  if (count_of(set.latin1()) < static_cast<int>(256 - kMaxVectorExceptions)) return;
  std::vector<char32_t> exceptions;
  for_each_member(inverse_of(set.latin1()), [&](size_t c) { exceptions.push_back(c); });
  if (is_wide_) {
    CharSet outside = set;
    outside.invert();
    for (CharRange range : outside.wide()) {
      if (range.first > kMaxUnit || range.last - range.first >= kMaxVectorExceptions) return;
      for (char32_t c = range.first; c <= range.last; ++c) exceptions.push_back(c);
    }
    // Stepping over units is right for code points too, if every surrogate and pair is a member.
    if (outside.overlaps_wide(0xD800, 0xDFFF) || outside.overlaps_wide(kMaxUnit + 1, regexp::kMaxCodePoint)) return;
  }
  if (exceptions.size() > kMaxVectorExceptions) return;
  if (exceptions.empty()) return mov(kPosition, kLength);

  Label next;
  Label start;
  Label near_end;
  jmp(start, T_SHORT);
  L(next);
  mov(kPosition, rcx);
  L(start);
  lea(rcx, ptr[kPosition + kVectorSize / unit_size_]);
  cmp(rcx, kLength);
  ja(near_end);
  for (size_t i = 0; i < exceptions.size(); ++i) {
    const Xbyak::Xmm& equal = i == 0 ? xmm0 : xmm1;
    Xbyak::Address exception = ptr[kTables + vector_of(exceptions[i])];
    movdqu(equal, ptr[unit_address(0)]);
    is_wide_ ? pcmpeqw(equal, exception) : pcmpeqb(equal, exception);
    if (i > 0) por(xmm0, xmm1);
  }
  pmovmskb(eax, xmm0);
  test(eax, eax);
  jz(next);
  bsf(eax, eax);
  if (is_wide_) shr(eax, 1);
  add(kPosition, rax);
  jmp(found);
  L(near_end);
}

void RegExpAssembler::call_helper(size_t helper, int32_t first, const Xbyak::Reg32& second) {
  constexpr Xbyak::Reg64 kSaved[]{kFrom, kLast, kInterrupt, kTables, kFloor, kStop};
  for (const Xbyak::Reg64& saved : kSaved) push(saved);
  mov(edx, second);
  mov(esi, first);
  mov(rdi, kState);
  call(ptr[kState + helper]);
  for (size_t i = std::size(kSaved); i-- > 0;) pop(kSaved[i]);
}

void RegExpAssembler::emit_stubs_and_tables() {
  for (const WideTest& wide_test : wide_tests_) emit_wide_test(wide_test);
  for (size_t padding = -getSize() % kVectorSize; padding > 0; --padding) int3();
  L(tables_label_);
  db(tables_.data(), tables_.size());
}

}  // namespace retrace::jit::x64
