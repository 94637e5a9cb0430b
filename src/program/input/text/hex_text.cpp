// Hex is read as a stream of digits in which blanks mean nothing, so it may be wrapped anywhere. An
// item with a prefix (0x8b, \x8b) or a suffix (8Bh) must be whole bytes by itself. Comments and
// the declaration around an array or a string are skipped.
#include "program/input/text/hex_text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

#include "program/input/bare_bytes.h"
#include "program/input/text/assembly/syntax.h"
#include "program/input/text/formats.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

constexpr StringRef separators = " \t\r\n,;:-+\"'`[]{}()\\";

/// A semicolon may separate bytes too, so it starts a comment only before a word, such as "add".
bool starts_with_word(StringRef text) {
  const StringRef word = text.ltrim(' ').take_while(llvm::isAlnum);
  if (word.size() < 3 || !llvm::isAlpha(word[0])) return false;
  return !is_hex(word) || (word.size() == 3 && std::ranges::all_of(word, llvm::isAlpha));
}

/// Drops from the front of `text` a comment, or what a language wants among the items of a list.
bool skip_comment(StringRef& text) {
  if (llvm::isHexDigit(text[0]) || text[0] == ' ') return false;
  if (text.consume_front("(byte)") || text.consume_front("u8,") || text.consume_front("u8]"))
    return true;
  if (text.starts_with("/*")) {
    text = text.split("*/").second;
  } else if (text[0] == '#' || text.starts_with("//") ||
             (text[0] == ';' && starts_with_word(text.substr(1)))) {
    text = text.substr(text.find('\n'));
  } else {  // The start of a line such as `code += b"…"`.
    StringRef rest =
        text[0] == '\n' ? text.substr(1).ltrim(' ').drop_while(llvm::isAlnum).ltrim(' ') : "";
    if (!rest.consume_front("+=")) return false;
    text = rest;
  }
  return true;
}

/// What follows the `=` of a declaration, up to the `;` that ends it; or all of `text`.
StringRef initializer(StringRef text) {
  const auto advance_to = [](StringRef rest, char wanted) {
    while (!rest.empty() && rest[0] != wanted)
      if (!skip_comment(rest)) rest = rest.drop_front();
    return rest;
  };
  if (text.starts_with("b'") || text.starts_with("b\"")) return text;
  StringRef value = advance_to(text, '=');
  if (!value.empty())
    value = value.drop_front().ltrim();
  else if (text.contains("fromhex("))
    value = text;
  else if (value = advance_to(text, '{');
           !value.ltrim("{ \t\n").starts_with("0x") || !value.rtrim().ends_with(";"))
    return text;
  // A constructor or a type before the list: bytes.fromhex(, new byte[] {, vec![, &[.
  const StringRef head = value.take_until([](char c) { return StringRef("([{\"'\n").contains(c); });
  if (!head.empty() && !llvm::isDigit(head[0]) && !is_hex(head.take_front(2)) && head[0] != '\\')
    value = value.drop_front(head.size());
  const StringRef after = advance_to(value, ';');
  // A second array is not part of the first: leave it for the reader to reject.
  return after.contains("0x") || after.contains("\\x") ? value : value.drop_back(after.size());
}

/// Reads the rest of a Python bytes literal, in which printable bytes stand for themselves.
bool read_bytes_literal(StringRef& text, char quote, Bytes& bytes) {
  while (!text.empty() && text[0] != quote) {
    std::uint8_t byte = text[0];
    if (text.consume_front("\\x")) {
      if (text.size() < 2 || text.take_front(2).getAsInteger(16, byte)) return false;
      text = text.drop_front();
    } else if (text.consume_front("\\")) {
      const std::size_t index =
          text.empty() ? StringRef::npos : StringRef("tnr\\'\"").find(text[0]);
      if (index == StringRef::npos) return false;
      byte = "\t\n\r\\'\""[index];
    }
    bytes.push_back(byte);
    text = text.drop_front();
  }
  return text.consume_front(StringRef(&quote, 1));
}

std::string joined(const Text& text) {
  std::string all;
  for (const Line& line : text.lines) (all += line.text) += '\n';
  return all;
}

}  // namespace

std::optional<HexError> parse_hex(StringRef text, Bytes& bytes) {
  bytes.clear();
  const auto error = [&](StringRef at, const std::string& cause) {
    return HexError{static_cast<std::size_t>(at.data() - text.data()), cause};
  };
  StringRef half;  // A digit that waits for its partner.
  const auto odd = [&] {
    return error(half, fmt::format("odd number of hex digits: the byte at offset {} has only one",
                                   bytes.size()));
  };
  for (StringRef rest = initializer(text); !rest.empty();) {
    if (skip_comment(rest)) continue;
    const StringRef start = rest;
    if (half.empty() && (rest.consume_front("b'") || rest.consume_front("b\""))) {
      if (read_bytes_literal(rest, start[1], bytes)) continue;
      return error(start, "malformed bytes literal");
    }
    const bool prefixed = rest.consume_front_insensitive("0x") || rest.consume_front("\\x");
    StringRef digits = rest.take_while(llvm::isHexDigit);
    rest = rest.drop_front(digits.size());
    if (digits.empty()) {
      if (prefixed) return error(start, "no hex digits after the prefix");
      if (!separators.contains(rest[0]))
        return error(rest,
                     fmt::format("'{}' is not a hex digit",
                                 excerpt(rest.take_front(llvm::getNumBytesForUTF8(rest[0])))));
      if (!half.empty() && !llvm::isSpace(rest[0])) return odd();
      rest = rest.drop_front();
      continue;
    }
    const bool suffixed = !prefixed && digits.size() <= 3 && rest.consume_front_insensitive("h");
    if (suffixed && digits.size() == 3) digits.consume_front("0");
    const bool whole = prefixed || suffixed;
    // Only a line break may split a byte: "8b f 48 3" has lost its zeros.
    if (!half.empty() &&
        (whole || !StringRef(half.end(), start.data() - half.end()).contains('\n')))
      return odd();
    if (whole && digits.size() == 1) {
      bytes.push_back(llvm::hexDigitValue(digits[0]));
      continue;
    }
    for (; !digits.empty(); digits = digits.drop_front()) {
      if (!half.empty()) bytes.push_back(llvm::hexFromNibbles(half[0], digits[0]));
      half = half.empty() ? digits.take_front() : "";
    }
  }
  if (!half.empty()) return odd();
  return std::nullopt;
}

bool looks_like_hex(const Text& text) {
  constexpr std::size_t enough = 4096;
  const std::string all = joined(text);
  StringRef rest = initializer(all).ltrim().take_front(enough);
  if (rest.starts_with("b'") || rest.starts_with("b\"")) return true;
  if (is_decimal(rest.take_front()) && std::ranges::all_of(rest.rtrim(), llvm::isAlnum))
    return true;
  std::size_t digits = 0;
  std::size_t others = 0;
  while (!rest.empty()) {
    if (skip_comment(rest) || rest.consume_front_insensitive("0x") || rest.consume_front("\\x"))
      continue;
    digits += llvm::isHexDigit(rest[0]);
    others += llvm::isAlpha(rest[0]) && !llvm::isHexDigit(rest[0]) && llvm::toLower(rest[0]) != 'h';
    rest = rest.drop_front();
  }
  return digits > 0 && digits >= 3 * others;
}

Bytes read_hex(const Text& text) {
  if (looks_like_dump(text)) return read_dump(text);
  const std::string all = joined(text);
  Bytes bytes;
  const std::optional<HexError> error = parse_hex(all, bytes);
  if (!error) return bytes;
  const StringRef before = StringRef(all).take_front(error->position);
  const std::size_t column = before.size() - (before.rfind('\n') + 1);
  text.fail_at(text.lines[before.count('\n')].number,
               fmt::format("column {}: {}", column + 1, error->cause));
}

extern const TextFormat hex_format{
    "hex", [](const Text& text) { return !looks_like_assembly(text) && looks_like_hex(text); },
    [](const Text& text) { return bare_program(read_hex(text), text.name); }};

}  // namespace cyclecast::input
