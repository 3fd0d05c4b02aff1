#pragma once

#include "runtime/array_buffer.h"
#include "runtime/typed_array.h"
#include "runtime/vm.h"

namespace retrace {

// Unlike a typed array it caches nothing, so its buffer need not know of it.
struct DataView : CellOf<CellKind::DataView, Object> {
  Result<size_t> byte_length(Vm& vm) const {
    bool tracks = declared_length == TypedArray::kTracksBuffer;
    if (buffer->is_detached() || byte_offset + (tracks ? 0 : declared_length) > buffer->byte_length) [[unlikely]] {
      TRY(buffer->require_attached(vm));
      return vm.type_error("The DataView is out of the bounds of its buffer");
    }
    return tracks ? buffer->byte_length - byte_offset : declared_length;
  }

  Result<uint8_t*> address_of(Vm& vm, uint64_t offset, size_t size) const {
    if (offset + size > TRY(byte_length(vm))) return vm.range_error("Offset is outside the bounds of the DataView");
    return buffer->data + byte_offset + offset;
  }

  Field<ArrayBuffer*> buffer;
  size_t byte_offset;
  size_t declared_length;
};

}  // namespace retrace
