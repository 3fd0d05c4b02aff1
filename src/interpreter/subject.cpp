#include "interpreter/subject.h"

#include "runtime/errors.h"

namespace retrace {

namespace {

std::string_view subject_text(const Code& code, const void* instruction) {
  uint32_t offset = code.body->offset_of(static_cast<const bytecode::Instruction*>(instruction));
  bytecode::PositionEntry entry = code.body->position_of(offset);
  return {code.source->text.data() + entry.subject_start, entry.subject_end - entry.subject_start};
}

}  // namespace

bool has_subject(const Code& code, const void* instruction) { return !subject_text(code, instruction).empty(); }

std::string subject_of(Vm& vm, const Code& code, const void* instruction, Value value) {
  constexpr size_t kMaxLength = 120;
  // A chain of calls is often written over several lines.
  std::string subject;
  bool is_indentation = false;
  for (char byte : subject_text(code, instruction)) {
    is_indentation = byte == '\n' || byte == '\r' || (is_indentation && (byte == ' ' || byte == '\t'));
    if (!is_indentation) subject += byte;
    if (subject.size() > kMaxLength) return describe_value(vm, value);
  }
  return subject.empty() ? describe_value(vm, value) : subject;
}

}  // namespace retrace
