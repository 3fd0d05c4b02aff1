#include "jit/link/unit.h"

#include <algorithm>

#include "jit/link/slow_paths.h"

namespace retrace::jit {

Unit::~Unit() {
  if (space_ != nullptr) space_->release(installed_);
}

bool Unit::install(CodeSpace& space, MachineCode&& code, Links& links, ExitHandler handler) {
  if (!links.assumptions_hold()) return false;
  size_t first_literal = links.slot_count() + code.exits.size();
  std::optional<InstalledCode> installed = space.install(code.bytes, first_literal + code.literals.size());
  if (!installed) return false;
  space_ = &space;
  installed_ = *installed;
  code_ = std::move(code);
  code_.bytes = {installed_.code, code_.bytes.size()};
  links_ = std::move(links.links_);
  watchpoints_ = std::move(links.watchpoints_);

  slot(FixedSlot::Valid) = 1;
  slot(FixedSlot::Unit) = reinterpret_cast<uintptr_t>(this);
  slot(FixedSlot::HandleExit) = reinterpret_cast<uintptr_t>(handler);
  bind_slow_paths(installed_.table);
  std::ranges::transform(links_, installed_.table + Links::kFirstSlot, &Link::word);
  unlink_exits();
  std::ranges::copy(code_.literals, installed_.table + first_literal);
  for (Watchpoint* watchpoint : watchpoints_) watchpoint->flags |= Watchpoint::kHasCompiledCode;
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

void Unit::trace(gc::Marker& marker) const {
  for (const Link& link : links_) marker.mark(link.referent);
  for (const Watchpoint* watchpoint : watchpoints_) marker.mark(watchpoint);
}

}  // namespace retrace::jit
