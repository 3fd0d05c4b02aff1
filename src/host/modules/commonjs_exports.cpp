#include "host/modules/commonjs_exports.h"

#include <optional>
#include <unordered_map>

#include "syntax/lexer.h"

namespace retrace::host {

namespace {

using syntax::TokenKind;
using enum TokenKind;

// A form that breaks off leaves the rest of its tokens to the main loop, so nothing is read twice.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : lexer_(text, names_, literals_, false) { lexer_.start(); }

  CommonJsExports scan() && {
    while (kind() != End) {
      if (previous_ == Dot || !is_identifier_name(kind())) {
        if (!scan_star_helper()) advance();
      } else if (eat_word("exports")) {
        scan_member();
      } else if (eat_word("module")) {
        if (eat(Dot) && eat_word("exports")) eat(Assign) ? scan_replacement() : scan_member();
      } else if (eat_word("Object")) {
        if (eat(Dot)) eat_word("keys") ? scan_copying_loop() : scan_definition();
      } else if (eat(Var)) {
        scan_declaration();
      } else if (!scan_star_helper()) {
        advance();
      }
    }
    return std::move(found_);
  }

 private:
  enum class Opening : uint8_t { Other, Condition, Substitution };

  TokenKind kind() const { return lexer_.token().kind; }

  // Without a parser, whether a slash divides is judged by the token before it.
  void advance() {
    TokenKind passed = previous_ == Dot && is_identifier_name(kind()) ? Identifier : kind();
    bool ends_operand = is_identifier(passed) || (passed >= Number && passed <= PrivateName) || passed == TemplateEnd ||
                        passed == RightBracket || passed == This || passed == Increment || passed == Decrement;
    if (passed == LeftParen || passed == LeftBrace || passed == TemplatePart) {
      bool is_condition = previous_ == If || previous_ == While || previous_ == For;
      openings_.push_back(passed == TemplatePart ? Opening::Substitution
                          : is_condition         ? Opening::Condition
                                                 : Opening::Other);
    } else if ((passed == RightParen || passed == RightBrace) && !openings_.empty()) {
      ends_operand = passed == RightParen && openings_.back() != Opening::Condition;
      openings_.pop_back();
    }
    previous_ = passed;
    lexer_.advance();
    if (kind() == RightBrace && !openings_.empty() && openings_.back() == Opening::Substitution) {
      openings_.pop_back();
      lexer_.rescan_as_template();
    } else if (!ends_operand && (kind() == Slash || (kind() == CompoundAssign && lexer_.token().operation == Slash))) {
      lexer_.rescan_as_regexp();
    }
  }

  bool eat(TokenKind expected) {
    if (kind() != expected) return false;
    advance();
    return true;
  }
  bool eat_word(std::string_view word) {
    if (!is_identifier_name(kind()) || lexer_.token().name->text() != word) return false;
    advance();
    return true;
  }
  std::optional<std::string> eat_name() {
    if (!is_identifier_name(kind())) return std::nullopt;
    std::string name(lexer_.token().name->text());
    advance();
    return name;
  }
  std::optional<std::string> eat_string() {
    if (kind() != String) return std::nullopt;
    std::string text(lexer_.token().text);
    advance();
    return text;
  }
  // .name or ['name']
  std::optional<std::string> eat_member() {
    if (eat(Dot)) return eat_name();
    std::optional<std::string> name = eat(LeftBracket) ? eat_string() : std::nullopt;
    return name && eat(RightBracket) ? name : std::nullopt;
  }
  // require('specifier')
  std::optional<std::string> eat_require() {
    std::optional<std::string> specifier = eat_word("require") && eat(LeftParen) ? eat_string() : std::nullopt;
    return specifier && eat(RightParen) ? specifier : std::nullopt;
  }
  bool eat_reexport() {
    std::optional<std::string> specifier = eat_require();
    if (specifier) found_.reexports.push_back(*specifier);
    return specifier.has_value();
  }

  // exports.name =
  void scan_member() {
    std::optional<std::string> name = eat_member();
    if (name && kind() == Assign) found_.names.push_back(*name);
  }

  // module.exports = require('other'), or an object literal for as long as its values are names.
  void scan_replacement() {
    found_.reexports.clear();
    if (eat_reexport() || !eat(LeftBrace)) return;
    do {
      if (eat(Ellipsis)) {
        if (!eat_reexport() && !eat_name()) return;
        continue;
      }
      bool is_quoted = kind() == String;
      std::optional<std::string> name = is_quoted ? eat_string() : eat_name();
      if (!name || (eat(Colon) ? !eat_name() : is_quoted)) return;
      found_.names.push_back(*name);
    } while (eat(Comma));
  }

  // Object.defineProperty(exports, 'name', ...), with a value or with a getter that can have no effect.
  void scan_definition() {
    if (!eat_word("defineProperty") || !eat(LeftParen) || (eat_word("module") && !eat(Dot))) return;
    std::optional<std::string> name = eat_word("exports") && eat(Comma) ? eat_string() : std::nullopt;
    if (!name || !eat(Comma) || !eat(LeftBrace)) return;
    if (eat_word("enumerable") && !(eat(Colon) && eat(True) && eat(Comma))) return;
    if (eat_word("value") || eat_plain_getter()) found_.names.push_back(*name);
  }

  bool eat_plain_getter() {
    if (!eat(Get)) return false;
    if (eat(Colon) && eat(Function)) eat_name();
    if (!eat(LeftParen) || !eat(RightParen) || !eat(LeftBrace) || !eat(Return) || !eat_name()) return false;
    eat_member();
    eat(Semicolon);
    return eat(RightBrace);
  }

  // TypeScript's __exportStar(require('other'), exports), perhaps as a member of tslib.
  bool scan_star_helper() {
    if (!openings_.empty() || (!eat_word("__exportStar") && !eat_word("__export"))) return false;
    if (eat(LeftParen)) eat_reexport();
    return true;
  }

  // Babel's two steps: var _other = require('other'); Object.keys(_other).forEach(...)
  void scan_declaration() {
    std::optional<std::string> name = openings_.empty() ? eat_name() : std::nullopt;
    if (!name || !eat(Assign) || (eat_word("_interopRequireWildcard") && !eat(LeftParen))) return;
    if (std::optional<std::string> specifier = eat_require()) required_[*name] = *specifier;
  }

  void scan_copying_loop() {
    auto source = required_.find(openings_.empty() && eat(LeftParen) ? eat_name().value_or("") : "");
    if (source != required_.end() && eat(RightParen) && eat(Dot) && eat_word("forEach"))
      found_.reexports.push_back(source->second);
  }

  Arena literals_;
  syntax::NameTable names_;
  syntax::Lexer lexer_;
  TokenKind previous_ = Semicolon;
  std::vector<Opening> openings_;
  std::unordered_map<std::string, std::string> required_;
  CommonJsExports found_;
};

}  // namespace

CommonJsExports scan_commonjs_exports(std::string_view text) { return Scanner(text).scan(); }

}  // namespace retrace::host
