#include "jit/link/unit.h"

#include <algorithm>

#include "jit/evidence/site.h"
#include "jit/link/slow_paths.h"

namespace retrace::jit {

namespace {

void bind_link(Vm&, uint64_t table_and_link, uint64_t word) {
  const auto* table = reinterpret_cast<const uint64_t*>(table_and_link & ((uint64_t{1} << kLinkShift) - 1));
  auto* unit = reinterpret_cast<Unit*>(table[static_cast<size_t>(FixedSlot::Unit)]);
  unit->links.bind_lazily(static_cast<LinkId>(table_and_link >> kLinkShift), word);
}

uint64_t handle_exit(Vm&, Unit& unit, uint32_t exit, const MachineState& state, void* argument) {
  unit.announce_exit(exit, true);
  return unit.on_exit(exit, state, argument);
}

ExitCause cause_of(const ExitPoint& point) {
  switch (point.kind) {
    case ExitKind::Guard:
      if (point.lesson == 0) return ExitCause::WrongGuess;
      return point.lesson == Site::kThrew ? ExitCause::Exception : ExitCause::NewPath;
    case ExitKind::Hoisted:
      return ExitCause::Hoisted;
    case ExitKind::Mismatch:
      return ExitCause::Mismatch;
    case ExitKind::InnerExit:
      return ExitCause::InnerLoop;
    default:
      return ExitCause::Routine;
  }
}

}  // namespace

Unit::~Unit() {
  if (installed_.code != nullptr) vm_.code_space.release(installed_);
  if (counter_.code != nullptr) vm_.code_space.release(counter_);
}

void Unit::announce(CompiledCode description) {
  if (vm_.observer == nullptr) return;
  description.bytes = {installed_.code, layout_.size};
  description.sites = &links.owner().contexts();
  description.site_at = [this](size_t offset) { return find_site(exits().site_map, offset); };
  description.pushes_frame = pushes_frame();
  vm_.observer->on_installed(description);
}

void Unit::announce_exit(uint32_t exit, bool is_taken) const {
  if (vm_.observer == nullptr) return;
  const ExitPoint& point = point_of(exit);
  uint32_t site = links.owner().contexts().site_of(point.lesson != 0 ? point.cause : point.resume);
  vm_.observer->on_exit(entry(), exit, cause_of(point), site, is_taken);
}

void Unit::withdraw() {
  if (vm_.observer != nullptr && entry() != nullptr) vm_.observer->on_released(entry());
}

const uint64_t* Unit::link_branch(uint32_t exit, Unit& branch) {
  link_exit(exit, branch.entry());
  if (vm_.observer == nullptr || !vm_.observer->counts_exits()) return nullptr;
  branch.counter_ = vm_.code_space.install(counting_jump(), 2).value_or(InstalledCode());
  if (branch.counter_.code == nullptr) return nullptr;
  branch.counter_.table[1] = reinterpret_cast<uintptr_t>(branch.entry() + kJumpEntryOffset);
  set_exit(exit, branch.counter_.code);
  return branch.counter_.table;
}

bool Unit::install(MachineCode&& code, std::span<const ExitPoint> points) {
  layout_ = {static_cast<uint32_t>(code.bytes.size()), code.leave_offset, code.stack_slots, code.exit_slots,
             code.pushes_frame ? 1U : 0U};
  literals_ = std::move(code.literals);
  exits_ = {
      std::move(code.exits), {}, std::move(code.exit_values), std::move(code.constants), pack_site_map(code.site_runs)};
  for (ExitLayout& exit : exits_.layouts)
    exits_.points.push_back(points[std::exchange(exit.point, static_cast<uint32_t>(exits_.points.size()))]);
  vm_.note_external(4 * code.bytes.size());
  vm_.stats.count("code_bytes", code.bytes.size());
  return install(code.bytes);
}

bool Unit::install(ByteSpan bytes) {
  size_t first_literal = links.slot_count() + layout_.exit_slots;
  std::optional<InstalledCode> installed = vm_.code_space.install(bytes, first_literal + literals_.size());
  if (!installed) return false;
  installed_ = *installed;

  auto set = [&](FixedSlot which, const auto* address) { slot(which) = reinterpret_cast<uintptr_t>(address); };
  const Contexts& contexts = links.owner().contexts();
  slot(FixedSlot::Valid) = 1;
  set(FixedSlot::Unit, this);
  set(FixedSlot::HandleExit, reinterpret_cast<const void*>(handle_exit));
  set(FixedSlot::BindLink, reinterpret_cast<const void*>(bind_link));
  set(FixedSlot::Code, contexts[kRootContext].code);
  set(FixedSlot::Sites, static_cast<const CompiledSites*>(&contexts));
  set(FixedSlot::Realm, contexts[kRootContext].code->realm);
  if (links.asks(QueryKind::AccessTag)) set(FixedSlot::Accesses, Linker::of(vm_).accesses.entries());
  bind_slow_paths(installed_.table);
  links.attach(installed_.table);
  unlink_exits();
  std::ranges::copy(literals_, installed_.table + first_literal);
  return true;
}

void Unit::invalidate() {
  if (installed_.code == nullptr) return;
  slot(FixedSlot::Valid) = 0;
  unlink_exits();
}

void Unit::unlink_exits() {
  for (uint32_t exit = 0; exit < layout_.exit_slots; ++exit) set_exit(exit, installed_.code + layout_.leave_offset);
}

const ExitTable& Unit::exits() const {
  if (!saved_exits_.empty()) exits_ = ExitTable::unpack(std::exchange(saved_exits_, {}));
  return exits_;
}

void Unit::save(Writer& writer) {
  links.save(writer);
  writer(layout_, literals_);
  writer.append({installed_.code, layout_.size});
  writer.nest(exits().pack());
}

bool Unit::load(Reader& reader) {
  links.load(reader);
  reader(layout_, literals_);
  ByteSpan bytes = reader.take(layout_.size);
  saved_exits_ = reader.nested();
  return install(bytes);
}

}  // namespace retrace::jit
