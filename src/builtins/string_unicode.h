// The operations on strings that take Unicode's tables. ASCII text never touches those.
#pragma once

#include "runtime/string.h"

namespace retrace {

enum class LetterCase : bool { Lower, Upper };
enum class NormalForm : uint8_t { Nfc, Nfd, Nfkc, Nfkd };

Result<String*> convert_case(Vm& vm, String* text, LetterCase target);
Result<String*> normalize(Vm& vm, String* text, NormalForm form);
int collate(StringView left, StringView right);  // In the root locale's order: -1, 0 or 1.

}  // namespace retrace
