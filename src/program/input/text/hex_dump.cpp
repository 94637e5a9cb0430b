// A dump's line is an offset, groups of digits, and perhaps the same bytes as characters. The
// characters can look like digits, so the groups end where the rest of the line spells them. That
// also shows whether the groups are little-endian words, as those of `xxd -e` are.
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/input/bare_bytes.h"
#include "program/input/text/formats.h"
#include "program/input/text/hex_text.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

struct DumpLine {
  StringRef digits;  ///< Of the offset.
  bool colon = false;
  StringRef rest;
};

DumpLine split_offset(StringRef text) {
  text = text.ltrim();
  text.consume_front("0x");
  DumpLine line{text.take_while(llvm::isHexDigit)};
  text = text.drop_front(line.digits.size());
  if (text.starts_with(" <") && text.contains(">:")) text = text.substr(text.find(">:") + 1);
  line.colon = text.consume_front(":");
  if (!text.empty() && !llvm::isSpace(text[0])) return {};
  line.rest = text.ltrim();
  return line;
}

bool is_title(const Line& line) {
  return line.text.contains("file format ") || line.text.starts_with("Contents of section") ||
         line.text.starts_with("Hex dump of section") || line.text.starts_with("$ ") ||
         line.text.starts_with("(gdb) ");
}

bool spells(StringRef characters, const Bytes& bytes) {
  std::string expected;
  for (const char byte : bytes) expected += llvm::isPrint(byte) ? byte : '.';
  return characters == StringRef(expected).trim() || characters == "|" + expected + "|" ||
         characters == ">" + expected + "<";
}

/// Nothing if the line holds something other than groups and their characters.
std::optional<Bytes> read_groups(StringRef rest, bool little_endian) {
  Bytes as_written;
  Bytes swapped;
  Bytes group;
  while (!rest.empty()) {
    StringRef word = take_word(rest);
    const bool number = word.consume_front("0x");
    if (!read_plain_hex(word, group)) return std::nullopt;
    as_written.insert(as_written.end(), group.begin(), group.end());
    swapped.insert(swapped.end(), group.rbegin(), group.rend());
    little_endian |= number;
    if (rest.size() > as_written.size() + 2 || rest.empty()) continue;
    if (spells(rest, as_written)) return as_written;
    if (spells(rest, swapped)) return swapped;
  }
  return little_endian ? swapped : as_written;
}

}  // namespace

bool looks_like_dump(const Text& text) {
  const auto first = std::ranges::find_if_not(text.lines, is_title);
  if (first == text.lines.end()) return false;
  const DumpLine line = split_offset(first->text);
  if (line.digits.empty() || line.rest.empty() || !read_groups(line.rest, false)) return false;
  if (line.colon || first != text.lines.begin() || line.rest.ends_with("|")) return true;
  return line.digits.size() >= 6 && line.digits.ltrim('0').empty() &&
         line.rest.take_until(llvm::isSpace).size() < line.digits.size();
}

Bytes read_dump(const Text& text) {
  Bytes bytes;
  Bytes previous;
  std::optional<std::uint64_t> start;
  bool repeating = false;
  unsigned radix = 16;
  for (const Line& line : text.lines) {
    if (!start && is_title(line)) continue;
    if (line.text == "*" && !previous.empty()) {
      repeating = true;
      continue;
    }
    const DumpLine parts = split_offset(line.text);
    // od and hexdump write seven digits; od's are octal. Their groups are words.
    const bool unix_style = parts.digits.size() == 7 && !parts.colon;
    if (unix_style && parts.rest.take_until(llvm::isSpace).size() == 6)
      text.fail_at(line.number, "this dump is octal; make it with od -An -tx1");
    if (unix_style && bytes.size() == 16 && !repeating && parts.digits == "0000020") radix = 8;
    std::uint64_t offset = 0;
    const std::optional<Bytes> groups = read_groups(parts.rest, unix_style);
    if (parts.digits.getAsInteger(radix, offset) || !groups)
      text.fail_at(line.number, "expected an offset, pairs of hex digits and their characters");
    if (!start) start = offset;
    offset -= *start;
    if (unix_style && parts.rest.empty() && bytes.size() < 16 && offset > bytes.size() &&
        !repeating)
      parts.digits.getAsInteger(8, offset);
    while (repeating && bytes.size() < std::min<std::uint64_t>(offset, max_text_size))
      bytes.insert(bytes.end(), previous.begin(), previous.end());
    repeating = false;
    // The last offset is the length, which shows whether the last word was padded.
    if (unix_style && parts.rest.empty() && offset + 1 == bytes.size()) bytes.pop_back();
    if (offset != bytes.size())
      text.fail_at(line.number,
                   fmt::format("the offset does not follow from the {} bytes above", bytes.size()));
    bytes.insert(bytes.end(), groups->begin(), groups->end());
    previous = *groups;
  }
  return bytes;
}

extern const TextFormat hex_dump_format{"dump", looks_like_dump, [](const Text& text) {
                                          return bare_program(read_dump(text), text.name);
                                        }};

}  // namespace cyclecast::input
