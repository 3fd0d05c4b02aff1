// The `eval` function, as an indirect call reaches it. A direct one is the CallEval op.
#include "builtins/spec.h"
#include "interpreter/evaluate.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-eval-x
Result<Value> eval(Vm& vm, const Call& call) { return indirect_eval(vm, call[0]); }

}  // namespace

constinit const ObjectSpec kEvalSpec{.name = "eval", .entry = eval, .length = 1, .id = NativeId::Eval};

}  // namespace retrace
