// Calls of the embedding program's numeric functions. The arguments go in registers, unboxed, and no Call is built.
//
//   scale(x, 2)   v1 = UnboxNumber x
//                 v2 = CallGeneric entry, context, v1, 2
//
// The signature and both pointers are answers to queries, so cached code fits whichever function a later run binds.
#include "jit/lowering/lowering.h"
#include "runtime/host_function.h"

namespace retrace::jit {

bool Lowering::lower_host_call(const Invocation& call) {
  HostSignature signature{static_cast<uint16_t>(ask(QueryKind::HostSignature, call.callee)->immediate)};
  std::array<Operand, HostSignature::kMaxParameters> arguments;
  size_t count = 0;
  for (; signature[count] != HostType::None; ++count) {
    if (count == call.arguments.size()) return false;
    HostType type = signature[count];
    TypeSet allowed = type == HostType::Boolean ? types::kBoolean : types::kNumber;
    // There is evidence about the first arguments only. The others are expected to be what the function takes.
    TypeSet likely = type == HostType::Int32 ? types::kInt32 : allowed;
    arguments[count] =
        expecting(call.arguments[count], count + 1 < site_->operands.size() ? site_->operands[count + 1] : likely);
    if (!arguments[count].is(allowed)) return false;
  }

  auto unbox = [&](HostType type, Operand argument) {
    if (type == HostType::Double) return as_double(argument);
    if (type == HostType::Int32) return as_index(argument);
    if (argument.node->rep == Rep::Bool) return as_int32(argument);
    return ir_.emit(Op::TruncateNumber, {guarded(argument, types::kBoolean)});
  };
  std::vector<Node*> inputs{ask(QueryKind::HostEntry, call.callee), ask(QueryKind::HostContext, call.callee)};
  for (size_t index = 0; index < count; ++index) inputs.push_back(unbox(signature[index], arguments[index]));
  return give(call_throwing(Op::CallGeneric, inputs, types::kValue));
}

}  // namespace retrace::jit
