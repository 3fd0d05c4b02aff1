#include "jit/link/unit.h"

#include <algorithm>

#include "jit/link/slow_paths.h"

namespace retrace::jit {

namespace {

void bind_link(Vm&, uint64_t table_and_link, uint64_t word) {
  const auto* table = reinterpret_cast<const uint64_t*>(table_and_link & ((uint64_t{1} << kLinkShift) - 1));
  auto* unit = reinterpret_cast<Unit*>(table[static_cast<size_t>(FixedSlot::Unit)]);
  unit->links.bind_lazily(static_cast<LinkId>(table_and_link >> kLinkShift), word);
}

}  // namespace

Unit::~Unit() {
  if (installed_.code != nullptr) space_.release(installed_);
}

bool Unit::install(MachineCode&& code, ExitHandler handler) {
  size_t first_literal = links.slot_count() + code.exits.size();
  std::optional<InstalledCode> installed = space_.install(code.bytes, first_literal + code.literals.size());
  if (!installed) return false;
  installed_ = *installed;
  code_ = std::move(code);
  code_.bytes = {installed_.code, code_.bytes.size()};

  slot(FixedSlot::Valid) = 1;
  slot(FixedSlot::Unit) = reinterpret_cast<uintptr_t>(this);
  slot(FixedSlot::HandleExit) = reinterpret_cast<uintptr_t>(handler);
  slot(FixedSlot::BindLink) = reinterpret_cast<uintptr_t>(bind_link);
  bind_slow_paths(installed_.table);
  links.attach(installed_.table);
  unlink_exits();
  std::ranges::copy(code_.literals, installed_.table + first_literal);
  return true;
}

void Unit::invalidate() {
  slot(FixedSlot::Valid) = 0;
  unlink_exits();
}

void Unit::unlink_exits() {
  for (uint32_t exit = 0; exit < code_.exits.size(); ++exit) set_exit(exit, installed_.code + code_.leave_offset);
}

Value Unit::read(const ExitValue& value, const MachineState& state) const {
  uint64_t bits = state.read(value, installed_.table);
  switch (value.rep) {
    case Rep::Int32:
      return Value::int32(static_cast<int32_t>(bits));
    case Rep::Bool:
      return Value::boolean(bits != 0);
    case Rep::Double:
      return Value::number(std::bit_cast<double>(bits));
    default:
      return Value::from_bits(bits);
  }
}

void Unit::save(Writer& writer) {
  links.save(writer);
  writer(code_.bytes, code_.leave_offset, code_.stack_slots, code_.exits, code_.exit_values, code_.literals);
}

MachineCode Unit::load(Reader& reader) {
  links.load(reader);
  MachineCode code;
  code.bytes = reader.take(reader.count());
  reader(code.leave_offset, code.stack_slots, code.exits, code.exit_values, code.literals);
  return code;
}

}  // namespace retrace::jit
