#include "program/input/text/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

#include "support/error.h"

namespace cyclecast::input {
namespace {

bool is_fence(const Line& line) {
  const StringRef text = line.text.ltrim();
  return text.starts_with("```") || (text.starts_with("~~~") && !text.starts_with("~~~~~"));
}

}  // namespace

bool is_utf16(StringRef contents) {
  return llvm::hasUTF16ByteOrderMark({contents.data(), contents.size()});
}

std::string to_utf8(StringRef contents, const std::string& name) {
  contents.consume_front("\xef\xbb\xbf");
  if (!is_utf16(contents)) return contents.str();
  std::string converted;
  if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef(contents.data(), contents.size()), converted))
    fail("{}: damaged UTF-16 text", name);
  return converted;
}

std::string plain_characters(StringRef text) {
  static constexpr std::pair<StringRef, StringRef> replacements[] = {
      {"\u00a0", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "}, {"\u2009", " "},
      {"\u202f", " "}, {"\u3000", " "}, {"\u200b", ""},  {"\ufeff", ""},  {"\u2212", "-"},
      {"\u2013", "-"}, {"\u2011", "-"}, {"\r\n", "\n"},  {"\r", "\n"},    {"\x1a", ""}};
  std::string plain;
  plain.reserve(text.size());
  const auto replace = [&](const auto& pair) {
    if (!text.consume_front(pair.first)) return false;
    plain += pair.second;
    return true;
  };
  while (!text.empty()) {
    if (text.consume_front("\x1b[")) {
      text = text.ltrim("0123456789;").substr(1);
    } else if (llvm::isPrint(text[0]) || std::ranges::none_of(replacements, replace)) {
      plain += text[0];
      text = text.drop_front();
    }
  }
  return plain;
}

std::string Text::message(unsigned line, std::string_view cause) const {
  const auto found = std::ranges::lower_bound(lines, line, {}, &Line::number);
  return fmt::format("{}:{}: {}: '{}'", name, line, cause,
                     found == lines.end() ? "" : excerpt(found->text));
}

void Text::fail_at(unsigned line, std::string_view cause) const {
  throw Failure(message(line, cause));
}

Text split_lines(StringRef contents, const std::string& name) {
  Text text{name};
  for (unsigned number = 1; !contents.empty(); ++number) {
    const auto [line, rest] = contents.split('\n');
    if (!line.trim().empty()) text.lines.push_back({number, line.rtrim()});
    contents = rest;
  }
  // A lone fence comes from a partial copy and paste, and could be either end.
  const bool fenced = std::ranges::count_if(text.lines, is_fence) > 1;
  bool inside = false;
  std::vector<Line> kept;
  for (const Line& line : text.lines) {
    if (is_fence(line))
      inside = !inside;
    else if (inside || !fenced)
      kept.push_back(line);
  }
  text.lines = std::move(kept);
  return text;
}

std::string excerpt(StringRef text) {
  constexpr std::size_t longest = 100;
  text = text.trim();
  std::size_t length = std::min(longest, text.size());
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  const unsigned char* start = text.bytes_begin();
  const bool unicode = llvm::isLegalUTF8String(&start, start + length);
  std::string shown;
  for (const char c : text.take_front(length)) {
    if (!llvm::isSpace(c))
      shown += llvm::isPrint(c) || (unicode && !llvm::isASCII(c)) ? c : '?';
    else if (!shown.ends_with(' '))
      shown += ' ';
  }
  return text.size() > longest ? shown + "..." : shown;
}

StringRef take_word(StringRef& text) {
  const auto is_space = [](char c) { return llvm::isSpace(c); };
  const char* begin = std::ranges::find_if_not(text, is_space);
  const char* end = std::find_if(begin, text.end(), is_space);
  text = text.drop_front(std::find_if_not(end, text.end(), is_space) - text.begin());
  return {begin, static_cast<std::size_t>(end - begin)};
}

bool has_word(StringRef list, StringRef word) {
  while (!list.empty())
    if (take_word(list).equals_insensitive(word)) return true;
  return false;
}

bool is_hex(StringRef text) { return !text.empty() && std::ranges::all_of(text, llvm::isHexDigit); }

bool is_decimal(StringRef text) {
  return !text.empty() && std::ranges::all_of(text, llvm::isDigit);
}

}  // namespace cyclecast::input
