#include "cli/report/profiler.h"

#include <algorithm>

#include "cli/text.h"

namespace retrace::cli::report {

namespace {

uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

bool is_users(const CodePosition& position) { return position.code->source->load_built_body == nullptr; }

const bytecode::Loop* innermost_loop(CodePosition position) {
  const bytecode::Loop* innermost = nullptr;
  for (const bytecode::Loop& loop : position.code->body->loops) {
    if (loop.header <= position.offset && position.offset < loop.end) innermost = &loop;
  }
  return innermost;
}

}  // namespace

bool Profiler::start() {
  vm_.stats.enable();
  return sampler_.start();
}

const Profile& Profiler::finish() {
  sampler_.stop();
  for (size_t phase = 0; phase < profile_.phases.size(); ++phase) {
    double time = vm_.stats.milliseconds(static_cast<Phase>(phase));
    double waiting = std::clamp(sampler_.waiting()[phase], 0.0, time);
    profile_.phases[phase] = time - waiting;
    profile_.waiting += waiting;
  }
  drain();
  for (const auto& [address, unit] : units_) settle(unit);
  return profile_;
}

const File& Profiler::file_of(const Source& source) {
  const File*& file = sources_[&source];
  if (file != nullptr) return *file;
  if (auto same = files_.find({source.name, source.text}); same != files_.end()) return *(file = same->second);
  file = &profile_.files.emplace_back(File{source.name, std::string(source.text), source.line_offset,
                                           source.load_built_body != nullptr, profile_.files.size()});
  files_[{file->name, file->text}] = file;
  return *file;
}

Place Profiler::place_of(CodePosition position) {
  return {&file_of(*position.code->source), source_position(position)};
}

FunctionProfile& Profiler::function_of(Code& code) {
  FunctionProfile*& function = codes_[&code];
  if (function != nullptr) return *function;
  Place start{&file_of(*code.source), code.info->source_start};
  auto [entry, is_new] = profile_.functions.try_emplace({start, code.info->id});
  bool is_top_level = code.info == code.source->top_level.get();
  auto end = is_top_level ? static_cast<uint32_t>(code.source->text.size()) : code.info->source_end;
  if (is_new) entry->second = {{display_name(code), start, end}};
  return *(function = &entry->second);
}

LoopProfile& Profiler::loop_of(Code& code, const bytecode::Loop& loop) {
  FunctionProfile& function = function_of(code);
  auto [entry, is_new] = function.loops.try_emplace(loop.header);
  LoopProfile& profile = entry->second;
  if (!is_new) return profile;
  Place start = place_of({&code, loop.header});
  profile = {{function.name, start, start.position}};
  const auto& positions = code.body->positions;
  for (auto inside = std::ranges::lower_bound(positions, loop.header, {}, &bytecode::PositionEntry::offset);
       inside != positions.end() && inside->offset < loop.end; ++inside)
    profile.end = std::max(profile.end, inside->position);
  return profile;
}

void Profiler::on_prepared(Code& code) {
  if (codes_.emplace(&code, nullptr).second) young_codes_.push_back(&code);
}

void Profiler::on_sweep(const gc::Marker& marker) {
  drain();
  auto is_dead = [&](const auto& entry) { return !marker.is_marked(entry.first); };
  std::erase_if(young_codes_, [&](const Code* code) { return marker.is_marked(code); });
  if (marker.is_full() || std::ranges::any_of(young_codes_, [&](Code* code) { return codes_[code] != nullptr; })) {
    for (const auto& [address, unit] : units_) {
      if (unit.profile != nullptr && !marker.is_marked(unit.code.start.code)) settle(unit);
    }
  }
  if (marker.is_full()) std::erase_if(codes_, is_dead);
  for (Code* code : std::exchange(young_codes_, {})) codes_.erase(code);
  std::erase_if(sources_, is_dead);
}

void Profiler::on_installed(const CompiledCode& code) {
  drain();
  // Only now do we learn that the regular expressions which were here are gone.
  uintptr_t start = address_of(code.bytes.data());
  if (const LiveUnit* stale = unit_at(start)) units_.erase(address_of(stale->code.bytes.data()));
  units_.erase(units_.lower_bound(start), units_.lower_bound(start + code.bytes.size()));
  LiveUnit& unit = units_.emplace(start, LiveUnit{code}).first->second;
  sampler_.add_code(code.bytes);
  if (code.tier == Tier::RegExp) {
    constexpr size_t kLongestPattern = 160;
    unit.regexp_time = &profile_.regexps[Excerpt(code.pattern, 0, kLongestPattern).after];
    return;
  }

  ++sites_.try_emplace(code.sites, LiveSites{code.tier}).first->second.units;
  unit.profile =
      &profile_.units.emplace_back(UnitProfile{code.tier, code.bytes.size(), code.is_from_cache, code.is_merged});
  FunctionProfile& function = function_of(*code.start.code);
  if (code.tier != Tier::Trace) {
    ++(code.is_from_cache ? function.loads : function.compilations);
  } else if (code.parent != nullptr) {
    units_.at(address_of(code.parent)).profile->exits[code.parent_exit].branch = unit.profile;
  } else {
    loop_of(*code.start.code, *innermost_loop(code.start)).trees.push_back(unit.profile);
  }
}

void Profiler::on_released(const uint8_t* code) {
  auto unit = units_.find(address_of(code));
  if (unit == units_.end() || unit->second.profile == nullptr) return;  // It was rejected before it could run.
  drain();
  settle(unit->second);
  if (auto sites = sites_.find(unit->second.code.sites); --sites->second.units == 0) sites_.erase(sites);
  units_.erase(unit);
}

void Profiler::on_exit(const uint8_t* code, uint32_t exit, ExitCause cause, uint32_t site, bool is_taken) {
  const LiveUnit& unit = units_.at(address_of(code));
  ExitProfile& profile = unit.profile->exits.try_emplace(exit, ExitProfile{cause, site}).first->second;
  if (!is_taken) return;
  ++profile.taken;
  place_exit(unit, profile);
  if (unit.code.tier != Tier::Trace && cause != ExitCause::Routine)
    ++profile_.setbacks[profile.explanation][{profile.place}];
}

void Profiler::place_exit(const LiveUnit& unit, ExitProfile& exit) {
  if (exit.explanation != nullptr) return;
  stack_.clear();
  append_positions(*unit.code.sites, exit.site);
  // A site in a function that has not turned up in this run is given as the start of the outermost.
  if (stack_.empty() || (stack_.size() == 1 && stack_[0].offset != exit.site)) return;
  CodePosition position = stack_[0];
  // Guards that were moved out of a loop exit to its header, or to just after it.
  const bytecode::Loop* loop = innermost_loop(position);
  bool is_at_start = loop != nullptr && position.offset <= loop->header + sizeof(bytecode::op::LoopHeader);
  if (is_at_start) position.offset = loop->header;
  exit.place = place_of(position);
  exit.explanation = &explain_exit(is_at_start && exit.cause == ExitCause::WrongGuess ? ExitCause::Hoisted : exit.cause,
                                   position.code->body->at(position.offset)->opcode);
}

// Takes what can be had only while the code is there.
void Profiler::settle(const LiveUnit& unit) {
  if (unit.profile == nullptr) return;
  if (unit.code.entries != nullptr) unit.profile->entries = *unit.code.entries;
  for (auto& [number, exit] : unit.profile->exits) place_exit(unit, exit);
}

void Profiler::on_setback(std::string_view reason, CodePosition position) {
  Place place{&file_of(*position.code->source), entry_position(position)};
  ++profile_.setbacks[&explain_setback(reason)][{place, reason == "invalidations" ? running_place() : Place()}];
}

void Profiler::on_pack_rejected(std::string_view reason, const Source& source) {
  ++profile_.setbacks[&explain_setback(reason)][{{&file_of(source), 0}}];
}

Place Profiler::running_place() {
  stack_.clear();
  for (const Frame* frame = vm_.top_frame; frame != nullptr; frame = frame->caller) {
    append_positions({frame->code, frame->compiled, address_of(frame->pc)}, {});
    if (auto own = std::ranges::find_if(stack_, is_users); own != stack_.end()) return place_of(*own);
    stack_.clear();
  }
  return {};
}

void Profiler::drain() {
  sampler_.drain([this](const Sample& sample) { charge(sample); });
}

Profiler::LiveUnit* Profiler::unit_at(uintptr_t address) {
  auto after = units_.upper_bound(address);
  if (after == units_.begin()) return nullptr;
  auto& [start, unit] = *--after;
  return address - start < unit.code.bytes.size() ? &unit : nullptr;
}

void Profiler::append_positions(const CompiledSites& sites, uint32_t site) {
  auto first = std::ssize(stack_);
  sites.append_positions(site, stack_);
  stack_.erase(std::remove_if(stack_.begin() + first, stack_.end(),
                              [&](const CodePosition& position) { return !codes_.contains(position.code); }),
               stack_.end());
}

void Profiler::append_positions(const Sample::FrameWords& frame, std::span<const uintptr_t> registers) {
  if (!codes_.contains(frame.code)) return;
  if (sites_.contains(frame.compiled)) return append_positions(*frame.compiled, static_cast<uint32_t>(frame.place));
  const std::vector<uint8_t>& bytecode = frame.code->body->code;
  auto is_pc = [&](uintptr_t word) { return word - address_of(bytecode.data()) < bytecode.size(); };
  auto live = std::ranges::find_if(registers, is_pc);
  uintptr_t pc = live != registers.end() ? *live : frame.place;
  stack_.push_back({frame.code, is_pc(pc) ? static_cast<uint32_t>(pc - address_of(bytecode.data())) : 0});
}

void Profiler::charge(const Sample& sample) {
  ++profile_.sample_count;
  stack_.clear();
  std::span frames = std::span(sample.frames).first(sample.depth);
  Tier tier = Tier::Interpreter;
  size_t inlined_depth = 0;
  if (LiveUnit* unit = unit_at(sample.machine_code)) {
    tier = unit->code.tier;
    (unit->profile != nullptr ? unit->profile->time : *unit->regexp_time) += sample.time;
    if (unit->profile != nullptr) {
      // The time went to the instruction before: a call, or one that has just finished.
      size_t offset = sample.machine_code - address_of(unit->code.bytes.data());
      append_positions(*unit->code.sites, unit->code.site_at(std::max<size_t>(offset, 1) - 1));
      inlined_depth = stack_.size();
      if (!frames.empty() && frames[0].code == unit->code.start.code) frames = frames.subspan(1);
    }
  } else if (sample.is_native && !frames.empty()) {
    auto sites = sites_.find(frames[0].compiled);
    if (sites != sites_.end()) tier = sites->second.tier;
  }
  for (const Sample::FrameWords& frame : frames) {
    bool is_interpreting = !sample.is_native && &frame == sample.frames.data();
    append_positions(frame, is_interpreting ? std::span(sample.callee_saved) : std::span<const uintptr_t>());
  }

  if (auto own = std::ranges::find_if(stack_, is_users); own == stack_.end()) {
    profile_.library_time += sample.time;
  } else {
    FunctionProfile& function = function_of(*own->code);
    function.charge(tier, source_position(*own), sample.time);
    if (own - stack_.begin() + 1 < static_cast<ptrdiff_t>(inlined_depth)) function.inlined_time += sample.time;
    if (own != stack_.begin() || (sample.is_native && sample.is_in_runtime)) function.runtime_time += sample.time;
  }
  charge_loop(tier, sample.time);
}

// A loop of Node's modules, such as the one that runs timers, would only hide the program's own.
void Profiler::charge_loop(Tier tier, double time) {
  for (auto level = stack_.begin(); level != stack_.end(); ++level) {
    const bytecode::Loop* loop = innermost_loop(*level);
    if (loop == nullptr || !(is_users(*level) || level->code->info->is_built_in())) continue;
    LoopProfile& profile = loop_of(*level->code, *loop);
    profile.charge(tier, source_position(*level), time);
    auto own = std::find_if(level, stack_.end(), is_users);
    if (own != level && own != stack_.end()) profile.callers[place_of(*own)] += time;
    return;
  }
}

}  // namespace retrace::cli::report
