#include "api/engine.h"

#include "builtins/spec.h"
#include "interpreter/interpreter.h"

namespace retrace {

namespace {

RuntimeHooks hooks_for(const Options&) {
  return {.interpret = interpret,
          .create_intrinsic = create_intrinsic,
          .define_globals = define_globals,
          .create_regexp = create_regexp_literal};
}

}  // namespace

Engine::Engine(const Options& options, const void* stack_base) : vm_(options, hooks_for(options), stack_base) {
  vm_.realm = Realm::create(vm_);
}

}  // namespace retrace
