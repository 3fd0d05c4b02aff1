// Makes a Profile of the engine's events and of a timer's samples. It keeps nothing in the heap alive: it only knows
// which functions and which machine code are, and believes of a sample no more than agrees with that.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "cli/report/profile.h"
#include "cli/report/sampler.h"
#include "runtime/code.h"
#include "runtime/observer.h"

namespace retrace::cli::report {

class Profiler final : public Observer {
 public:
  Profiler(Vm& vm, const void* stack_base) : vm_(vm), sampler_(vm, stack_base) {}

  bool start();  // Gives false, with errno set, on failure.
  const Profile& finish();

  void on_prepared(Code& code) override;
  void on_sweep(const gc::Marker& marker) override;
  void on_installed(const CompiledCode& code) override;
  void on_released(const uint8_t* code) override;
  void on_exit(const uint8_t* code, uint32_t exit, ExitCause cause, uint32_t site, bool is_taken) override;
  void on_setback(std::string_view reason, CodePosition position) override;
  void on_pack_rejected(std::string_view reason, const Source& source) override;

 private:
  struct LiveUnit {
    CompiledCode code;
    UnitProfile* profile = nullptr;
    double* regexp_time = nullptr;  // In place of that.
  };
  struct LiveSites {
    Tier tier;
    size_t units = 0;
  };

  const File& file_of(const Source& source);
  Place place_of(CodePosition position);
  FunctionProfile& function_of(Code& code);
  LoopProfile& loop_of(Code& code, const bytecode::Loop& loop);

  void drain();
  void charge(const Sample& sample);
  void charge_loop(Tier tier, double time);
  LiveUnit* unit_at(uintptr_t address);
  void append_positions(const Sample::FrameWords& frame, std::span<const uintptr_t> registers);
  void append_positions(const CompiledSites& sites, uint32_t site);
  Place running_place();

  void place_exit(const LiveUnit& unit, ExitProfile& exit);
  void settle(const LiveUnit& unit);

  Vm& vm_;
  Sampler sampler_;
  Profile profile_;
  std::map<std::pair<std::string_view, std::string_view>, const File*> files_;  // By name and text.

  std::unordered_map<const Source*, const File*> sources_;
  std::unordered_map<Code*, FunctionProfile*> codes_;  // All that are prepared. Null until there is something to say.
  std::vector<Code*> young_codes_;
  std::map<uintptr_t, LiveUnit> units_;
  std::unordered_map<const CompiledSites*, LiveSites> sites_;
  std::vector<CodePosition> stack_;  // Scratch.
};

}  // namespace retrace::cli::report
