// The operations on strings that take Unicode's tables. ASCII text never touches those.
#pragma once

#include "runtime/string.h"

namespace retrace {

enum class LetterCase : bool { Lower, Upper };
enum class NormalForm : uint8_t { Nfc, Nfd, Nfkc, Nfkd };

// `language` is empty, or one with rules of its own.
Result<String*> convert_case(Vm& vm, String* text, LetterCase target, const char* language = "");
Result<String*> normalize(Vm& vm, String* text, NormalForm form);

}  // namespace retrace
