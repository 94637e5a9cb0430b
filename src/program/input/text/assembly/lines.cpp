// Splits a line of assembly into its labels, statements and comments.
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/input/text/assembly/syntax.h"

namespace cyclecast::input {
namespace {

/// The # in a demangled {lambda(int)#1} starts no comment.
bool starts_comment(StringRef text) {
  if (text.starts_with("//")) return true;
  return text.consume_front("#") && !text.ltrim("0123456789").starts_with("}");
}

/// Whether what follows a semicolon could be a statement, though perhaps a misspelt one.
bool could_be_statement(StringRef text) {
  text = text.take_until([](char c) { return c == ';' || c == '#'; }).trim();
  while (take_label(text)) {
  }
  return text.empty() || text.starts_with(".") || text.starts_with("/*") || text.contains('\\') ||
         looks_like_instruction(text) || dialect_of_instruction(text) == Dialect::att;
}

}  // namespace

std::size_t literal_length(StringRef text) {
  if (text.size() >= 3 && text[0] == '\'' && text[2] == '\'') return 3;
  if (text[0] != '"') return 0;
  for (std::size_t end = 1; end < text.size(); end += text[end] == '\\' ? 2 : 1)
    if (text[end] == '"') return end + 1;
  return text.size();
}

SplitLine LineSplitter::split(StringRef line, bool semicolon_parts) {
  SplitLine parts;
  joined_ = line;
  const StringRef code = joined_;
  std::size_t start = 0;
  std::size_t at = 0;
  const auto finish_statement = [&] {
    if (const StringRef statement = code.slice(start, at).trim(); !statement.empty())
      parts.statements.push_back(statement);
    start = at + 1;
  };
  while (at < code.size()) {
    const StringRef rest = line.substr(at);
    if (in_comment_ || rest.starts_with("/*")) {
      const std::size_t close = rest.find("*/", in_comment_ ? 0 : 2);
      in_comment_ = close == StringRef::npos;
      const std::size_t length = in_comment_ ? rest.size() : close + 2;
      parts.comments.push_back(rest.take_front(length));
      std::fill_n(joined_.begin() + at, length, ' ');
      at += length;
    } else if (rest[0] == ';' && semicolon_parts && could_be_statement(rest.drop_front())) {
      finish_statement();
      ++at;
    } else if (rest[0] == ';' || starts_comment(rest)) {
      parts.comments.push_back(rest);
      break;
    } else {
      at += std::max<std::size_t>(literal_length(rest), 1);
    }
  }
  finish_statement();
  return parts;
}

std::optional<StringRef> take_label(StringRef& statement) {
  const StringRef text = statement.trim();
  if (text.empty()) return std::nullopt;
  const bool quoted = text[0] == '"';
  StringRef name = quoted ? text.take_front(literal_length(text)) : text.take_while([](char c) {
    return is_name_character(c) || c == '\\' || !llvm::isASCII(c);
  });
  StringRef rest = text.drop_front(name.size()).ltrim();
  if (name.empty() || !rest.consume_front(":") || (rest.starts_with(":") && rest != ":")) {
    // A demangled name can hold anything, but it has the line to itself.
    if (!text.ends_with(":") || text.size() == 1) return std::nullopt;
    name = text.drop_back();
    rest = "";
  } else if (quoted) {
    name = name.drop_front().drop_back();
  }
  statement = rest.ltrim(": \t");
  return name;
}

}  // namespace cyclecast::input
