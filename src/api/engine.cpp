#include "api/engine.h"

#include <cerrno>

#include "builtins/spec.h"
#include "cache/disk_cache.h"
#include "interpreter/interpreter.h"
#ifdef RETRACE_JIT
#include "jit/tiering/jit.h"
#include "jit/x64/regexp_compiler.h"
#endif

namespace retrace {

namespace {

RuntimeHooks hooks_for([[maybe_unused]] const Options& options) {
  RuntimeHooks hooks{.interpret = interpret,
                     .create_intrinsic = create_intrinsic,
                     .define_globals = define_globals,
                     .create_regexp = create_regexp_literal};
#ifdef RETRACE_JIT
  if (options.jit != JitMode::Off) hooks.generate_regexp = jit::x64::generate_regexp;
#endif
  return hooks;
}

}  // namespace

Engine::Engine(const Options& options, const void* stack_base, std::optional<cache::Settings> cache)
    : vm_(options, hooks_for(options), stack_base) {
#ifdef RETRACE_JIT
  if (options.jit != JitMode::Off && jit::Backend::supports_this_machine()) compiler_ = std::make_unique<jit::Jit>(vm_);
#endif
  if (std::optional<cache::BuildId> build = cache ? cache::build_id() : std::nullopt) {
    // Traces need SSE4.1, or there is no compiler. Nothing else is beyond the x86-64 baseline.
    uint8_t cpu_features = compiler_ != nullptr ? 1 : 0;
    cache_ = std::make_unique<cache::DiskCache>(
        vm_, std::move(*cache),
        cache::EngineKey{*build, cpu_features, options.specializes, options.jit, options.stress});
  }
  vm_.realm = Realm::create(vm_);
}

Engine::~Engine() = default;

int Engine::save_cache() { return cache_ != nullptr ? cache_->save() : ENOTSUP; }

}  // namespace retrace
