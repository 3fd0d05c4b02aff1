#include "jit/function/function_unit.h"

#include "jit/function/function.h"

namespace retrace::jit {

bool FunctionUnit::load(const UnitImage& image) {
  image_ = image;
  Reader reader(image.bytes);
  reader(site_count, is_baseline);
  saved_evidence_ = reader.nested();
  return Unit::load(reader) && links.bind_on_load() && is_valid();
}

const UnitImage& FunctionUnit::image() {
  if (image_) return *image_;
  auto writer = std::make_shared<Writer>();
  (*writer)(site_count, is_baseline);
  Writer evidence_writer;
  evidence.save(evidence_writer);
  writer->nest(evidence_writer.bytes());
  save(*writer);
  return image_.emplace(UnitImage{contexts_, writer->bytes(), writer});
}

void FunctionUnit::invalidate() {
  renounce();
  Unit::invalidate();
}

Region FunctionUnit::take_evidence() {
  if (!is_from_cache) return {};
  if (!saved_evidence_.empty()) {
    Reader reader(std::exchange(saved_evidence_, {}));
    evidence.load(reader, [](uint32_t only) { return only; });
  }
  return evidence.take_bound(std::array<const Links*, 1>{&links}, *contexts_);
}

Profile& FunctionUnit::profile_at(Position position) {
  Profile& own = entry_point.variant.profile();
  if (position.context == kRootContext && own.find(position.offset) != nullptr) return own;
  return Function::of(entry_point.function.driver, *contexts()[position.context].code).generic().profile();
}

void FunctionUnit::for_each_cell(const CellVisitor& visit) const {
  links.for_each_cell(visit);
  for_each_watchpoint(visit);
}

void FunctionUnit::on_constant_changed() { entry_point.lessons.trusts_constants = false; }

void FunctionUnit::on_assumption_broken() { entry_point.function.on_invalidated(*this); }

uint64_t FunctionUnit::on_exit(uint32_t exit, const MachineState& state, void* argument) {
  return entry_point.function.driver.on_exit(*this, exit, state, argument);
}

}  // namespace retrace::jit
