#include "jit/evidence/site.h"

namespace retrace::jit {

namespace {

template <typename Bits>
bool include(Bits& bits, Bits more) {
  bool is_new = (more & ~bits) != 0;
  bits |= more;
  return is_new;
}

}  // namespace

void Site::note_key(Cell* seen) {
  bool is_keyed = seen != nullptr;
  if ((has(kRan) && has(kKeyed) != is_keyed) || (key != nullptr && key != seen)) flags |= kManyKeys;
  if (is_keyed) flags |= kKeyed;
  key = has(kManyKeys) ? nullptr : seen;
}

bool Site::merge(const Site& other) {
  Flags before = flags;
  if (other.key != nullptr || !other.has(kKeyed)) note_key(other.key);
  if (other.has(kShaped)) {
    detail |= other.detail;
  } else if (other.key != nullptr && other.key->kind == CellKind::Scope) {
    detail = other.detail;
  }
  flags |= other.flags;
  bool changed = include(result, other.result) || flags != before;
  for (size_t index = 0; index < operands.size(); ++index) changed |= include(operands[index], other.operands[index]);
  for (Shape* shape : other.shapes.all()) changed |= shapes.add(shape);
  for (Cell* callee : other.callees.all()) changed |= callees.add(callee);
  return changed;
}

}  // namespace retrace::jit
