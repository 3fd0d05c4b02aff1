#include "jit/function/function.h"

#include "interpreter/interpreter.h"
#include "jit/link/saved_function.h"

namespace retrace::jit {

Result<Value> enter_at(Vm& vm, const Call& call, const void* entry) {
  PhaseScope phase(vm.stats, Phase::Native);
  return std::bit_cast<Result<Value>>(retrace_enter(vm, &call, entry));
}

Result<Value> enter_compiled(Vm& vm, const Call& call) {
  if (vm.is_recording) [[unlikely]]
    return run_call(vm, call);
  return enter_at(vm, call, reinterpret_cast<const void*>(static_cast<Closure*>(call.callee())->code->machine_entry));
}

CodePosition EntryPoint::position() const { return {&function.code, offset == kCall ? 0 : offset}; }

Profile& Variant::profile() {
  if (!saved_profile_.empty()) {
    Reader reader(std::exchange(saved_profile_, {}));
    profile_.load(reader);
  }
  return profile_;
}

EntryPoint* Variant::find_entry(uint32_t offset) {
  auto entry = std::ranges::find(entries, offset, &EntryPoint::offset);
  return entry != entries.end() ? entry->get() : nullptr;
}

Function& Function::of(FunctionDriver& driver, Code& code) {
  if (Function* known = existing(code)) [[likely]]
    return *known;
  auto owned = std::make_unique<Function>(driver, code);
  Function& function = *owned;
  FunctionFacts::of(code).tiers = std::move(owned);
  PhaseScope phase(driver.vm.stats, Phase::Loading);
  SavedFunction saved = SavedFunction::of(driver.vm, code);
  function.is_in_cache = !saved.tiers.empty() || !saved.loops.empty();
  if (Reader reader(saved.tiers); !reader.is_at_end()) function.load(reader);
  return function;
}

Function::Function(FunctionDriver& owner, Code& function_code) : driver(owner), code(function_code) {
  variants_.push_back(std::make_unique<Variant>(*code.body));
}

EntryPoint& Function::entry(Variant& variant, uint32_t offset) {
  if (EntryPoint* known = variant.find_entry(offset)) return *known;
  return *variant.entries.emplace_back(new EntryPoint{*this, variant, offset});
}

void Function::recall_evidence() {
  for_each_entry([&](EntryPoint& entry) {
    if (entry.unit == nullptr) return;
    Region region = entry.unit->take_evidence();
    for (uint32_t context = 0; context < region.context_count(); ++context) {
      for (const Site& site : region.sites_in(context)) {
        if (Site* known = entry.unit->profile_at({context, site.offset}).visit(site.offset)) known->merge(site);
        driver.vm.write_barrier(entry.unit->contexts()[context].code);
      }
    }
  });
}

void Function::install(std::unique_ptr<FunctionUnit> unit) {
  EntryPoint& entry = unit->entry_point;
  unit->countdown(Countdown::OpenPoint) = driver.policy.point_interval;
  unit->countdown(Countdown::Settle) = driver.policy.hot_calls;
  unit->announce({.tier = unit->is_baseline ? Tier::Baseline : Tier::Function,
                  .is_from_cache = unit->is_from_cache,
                  .start = entry.position()});
  if (entry.unit != nullptr) retired_.push_back(std::move(entry.unit));
  entry.unit = std::move(unit);
  entry.dormant = entry.fallen = std::nullopt;
  driver.vm.write_barrier(&code);
  route_calls();
}

void Function::wake(EntryPoint& entry) {
  Vm& vm = driver.vm;
  PhaseScope phase(vm.stats, Phase::Loading);
  UnitImage image = std::exchange(entry.dormant, {}).value();
  auto unit = std::make_unique<FunctionUnit>(vm, entry, image.contexts);
  unit->is_from_cache = true;
  bool is_first = entry.stage == EntryPoint::Stage::Cold;
  vm.stats.count(is_first ? "units.loaded" : "units.revived");
  entry.was_loaded |= is_first;
  entry.stage = EntryPoint::Stage::Warm;
  // Nothing marks what the unit binds until it is installed.
  if (vm.without_collecting([&] { return unit->load(image); })) return install(std::move(unit));
  if (std::exchange(entry.was_loaded, false)) count_setback(vm, "units.rejected", entry.position());
}

// Calls that are running it go on.
void Function::retire(EntryPoint& entry) {
  retired_.push_back(std::move(entry.unit));
  route_calls();
}

void Function::on_invalidated(FunctionUnit& unit) {
  unit.invalidate();
  EntryPoint& entry = unit.entry_point;
  if (entry.unit.get() != &unit) return;
  count_setback(driver.vm, "invalidations", entry.position());
  recall_evidence();
  // Cached code runs from the first call, so it meets changes that came before it was first compiled. It may well fit
  // how things are now.
  bool may_fit = unit.is_from_cache && entry.revivals++ < FunctionPolicy::kMaxRevivals;
  (may_fit ? entry.dormant : entry.fallen) = unit.image();
  entry.watched_visits = 0;
  if (!may_fit) entry.countdown = driver.policy.wait_after_invalidation(unit.site_count, entry.recompilations++);
  retire(entry);
}

void Function::route_calls() {
  for (const auto& variant : variants_) {
    const EntryPoint* entry = variant->find_entry(EntryPoint::kCall);
    variant->call_entry = entry != nullptr && entry->unit != nullptr ? entry->unit->entry() : nullptr;
  }
  const uint8_t* entry =
      has_variants() && groups_.value()[*open_group_].is_invariant() ? retrace_select_variant : generic().call_entry;
  code.machine_entry = entry != nullptr ? std::bit_cast<Entry>(entry) : interpret;
  code.entry = entry != nullptr ? enter_compiled : interpret;
  code.call_countdown = 0;
}

void Function::save(Writer& writer) {
  CodeCache& cache = *driver.vm.cache;
  writer(open_group_);
  for (const auto& variant : variants_) {
    for (CalleeName* name : {&variant->callee, &variant->captured_callee}) {
      if (name->code != nullptr) name->id = cache.identify(*name->code);
    }
    bool is_named =
        variant->callee.id && variant->captured_callee.is_named() == variant->captured_callee.id.has_value();
    if (!is_named && variant != variants_.front()) continue;
    writer(variant->callee.id, variant->captured, variant->captured_callee.id);
    Writer profile;
    if (variant->saved_profile_.empty()) variant->profile_.save(profile);
    writer.nest(variant->saved_profile_.empty() ? profile.bytes() : variant->saved_profile_);
    writer.count(variant->entries.size());
    for (const auto& entry : variant->entries) {
      const std::optional<UnitImage>& kept = entry->dormant ? entry->dormant : entry->fallen;
      const UnitImage* image = entry->unit != nullptr ? &entry->unit->image() : kept ? &*kept : nullptr;
      Writer contexts;
      if (image != nullptr && !image->contexts->save(cache, contexts)) image = nullptr;
      writer(entry->offset, entry->lessons, image != nullptr);
      if (image == nullptr) continue;
      writer.nest(contexts.bytes());
      writer.nest(image->bytes);
    }
  }
}

void Function::load(Reader& reader) {
  reader(open_group_);
  if (open_group_) groups_ = find_callbacks(code);
  for (variants_.clear(); !reader.is_at_end();) {
    Variant& variant = *variants_.emplace_back(std::make_unique<Variant>(*code.body));
    reader(variant.callee.id, variant.captured, variant.captured_callee.id);
    variant.saved_profile_ = reader.nested();
    for (uint32_t count = reader.count(); count > 0; --count) {
      EntryPoint& loaded = entry(variant, reader.count());
      reader(loaded.lessons);
      loaded.was_warm = loaded.lessons.is_warm;
      if (!reader.read<bool>()) continue;
      auto contexts = std::make_shared<Contexts>(code);
      Reader context_reader(reader.nested());
      contexts->load(context_reader);
      loaded.dormant = {std::move(contexts), reader.nested()};
    }
  }
}

void Function::trace(gc::Marker& marker) {
  bool keeps_cells = !marker.is_full() || FunctionFacts::of(code).is_on_stack;
  auto trace_unit = [&](FunctionUnit* unit, bool is_strong) {
    if (unit == nullptr) return;
    unit->contexts().trace(marker);
    if (is_strong) unit->for_each_cell([&](const Cell* cell) { marker.mark(cell); });
  };
  for (const auto& variant : variants_) {
    marker.mark(variant->callee.code);
    marker.mark(variant->captured_callee.code);
    variant->profile_.trace(marker);
  }
  for_each_entry([&](EntryPoint& entry) {
    trace_unit(entry.unit.get(), keeps_cells);
    trace_unit(entry.pending.get(), keeps_cells);
    for (const auto* image : {&entry.dormant, &entry.fallen}) {
      if (*image) (*image)->contexts->trace(marker);
    }
  });
  for (const auto& unit : retired_) trace_unit(unit.get(), keeps_cells);
}

void Function::sweep_old(const gc::Marker& marker) {
  for (const auto& variant : variants_) variant->profile_.sweep_old(marker);
  if (FunctionFacts::of(code).is_on_stack) return;
  auto has_lost_a_cell = [&](const std::unique_ptr<FunctionUnit>& unit) {
    bool has_lost = false;
    if (unit != nullptr) unit->for_each_cell([&](const Cell* cell) { has_lost |= !marker.is_marked(cell); });
    return has_lost;
  };
  for_each_entry([&](EntryPoint& entry) {
    if (has_lost_a_cell(entry.pending)) entry.pending.reset();
    if (!has_lost_a_cell(entry.unit)) return;
    entry.dormant = entry.unit->image();
    retire(entry);
  });
  retired_.clear();
}

}  // namespace retrace::jit
