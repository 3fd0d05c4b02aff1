#include "api/engine.h"

#include "builtins/spec.h"
#include "interpreter/interpreter.h"
#ifdef RETRACE_JIT
#include "jit/tiering/tracing_jit.h"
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
  if (options.jit != JitMode::Off) hooks.compile_regexp = jit::x64::compile_regexp;
#endif
  return hooks;
}

}  // namespace

Engine::Engine(const Options& options, const void* stack_base) : vm_(options, hooks_for(options), stack_base) {
#ifdef RETRACE_JIT
  if (options.jit != JitMode::Off && jit::Backend::supports_this_machine())
    compiler_ = std::make_unique<jit::TracingJit>(vm_);
#endif
  vm_.realm = Realm::create(vm_);
}

}  // namespace retrace
