#include "bytecode/emitter.h"

#include <algorithm>
#include <cstring>

#include "syntax/characters.h"
#include "syntax/wtf8.h"

namespace retrace::bytecode {

namespace {
constexpr size_t kInitialCodeSize = 256;
// Longer strings rarely repeat, and interning would keep a copy for as long as the source lives.
constexpr size_t kLongestSharedString = 40;
}  // namespace

Emitter::Emitter(syntax::NameTable& names)
    : names_(names), stamp_(names.new_stamp()), body_(std::make_unique<FunctionBody>()) {
  body_->positions.reserve(8);
  body_->strings.reserve(8);
  body_->string_bytes.reserve(64);
}

void Emitter::grow() { body_->code.resize(std::max(kInitialCodeSize, body_->code.size() * 2)); }

std::unique_ptr<FunctionBody> Emitter::finish() {
  body_->code.resize(size_);
  return std::move(body_);
}

void Emitter::bind(Label& label) {
  while (label.last_jump != Label::kUnused) {
    uint32_t jump = label.last_jump;
    uint8_t* target = body_->code.data() + jump + body_->at(jump)->info().size - sizeof(operand::Jump);
    uint32_t distance = size_ - jump;
    std::memcpy(&label.last_jump, target, sizeof(operand::Jump));
    std::memcpy(target, &distance, sizeof(operand::Jump));
    is_reachable_ = true;
  }
}

std::optional<uint32_t> Emitter::begin_loop(uint32_t position) {
  if (!is_reachable_) return std::nullopt;
  mark(position);
  auto index = static_cast<uint32_t>(body_->loops.size());
  body_->loops.push_back({size_, 0});
  emit<op::LoopHeader>(index);
  return index;
}

void Emitter::end_loop(std::optional<uint32_t> loop) {
  if (!loop) return;
  is_reachable_ = true;
  emit<op::JumpBack>(body_->loops[*loop].header - size_);
  body_->loops[*loop].end = size_;
}

void Emitter::begin_handler(uint32_t start, uint32_t end, Register result) {
  if (start == end) return;
  body_->handlers.push_back({start, end, size_});
  is_reachable_ = true;
  emit<op::Catch>(result);
}

void Emitter::mark(uint32_t position, uint32_t subject_start, uint32_t subject_end) {
  std::vector<PositionEntry>& positions = body_->positions;
  if (!positions.empty() && positions.back().offset == size_) positions.pop_back();
  positions.push_back({size_, position, subject_start, subject_end});
}

uint32_t Emitter::name(syntax::Name* name) {
  if (name->note.owner != stamp_) name->note = {stamp_, add_string(name->text())};
  return name->note.value;
}

uint32_t Emitter::string(std::string_view text) {
  return text.size() <= kLongestSharedString ? name(names_.intern(text)) : add_string(text);
}

uint32_t Emitter::add_string(std::string_view text) {
  std::vector<uint8_t>& bytes = body_->string_bytes;
  StringConstant constant{static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(text.size()), 0};
  char all_bits = 0;
  for (char byte : text) all_bits |= byte;
  if (syntax::is_ascii(all_bits)) {
    const auto* first = reinterpret_cast<const uint8_t*>(text.data());
    bytes.insert(bytes.end(), first, first + text.size());
  } else {
    std::u16string units = syntax::to_utf16(text);
    constant.length = static_cast<uint32_t>(units.size());
    constant.wide = std::any_of(units.begin(), units.end(), [](char16_t unit) { return unit > 0xFF; });
    if (constant.wide) {
      constant.offset += constant.offset % 2;
      bytes.resize(constant.offset + units.size() * sizeof(char16_t));
      std::memcpy(bytes.data() + constant.offset, units.data(), units.size() * sizeof(char16_t));
    } else {
      bytes.insert(bytes.end(), units.begin(), units.end());
    }
  }
  body_->strings.push_back(constant);
  return static_cast<uint32_t>(body_->strings.size() - 1);
}

uint32_t Emitter::number(double value) {
  body_->numbers.push_back(value);
  return static_cast<uint32_t>(body_->numbers.size() - 1);
}

}  // namespace retrace::bytecode
