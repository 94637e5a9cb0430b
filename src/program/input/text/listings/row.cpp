// All these tools print some of the same columns, in the same order:
//
//   percentages : │ address <function+offset>: arrows bytes instruction # comment
#include "program/input/text/listings/row.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

#include "program/flow/instruction.h"
#include "program/input/text/assembly/syntax.h"

namespace cyclecast::input {
namespace {

bool is_percentage(StringRef word) {
  const auto [whole, fraction] = word.rtrim('%').split(word.contains(',') ? ',' : '.');
  return is_decimal(whole) && is_decimal(fraction);
}

/// Skips box drawing and arrows, in Unicode or, as objdump --visualize-jumps has them, in ASCII.
StringRef skip_art(StringRef text) {
  const StringRef rest = text.drop_while(
      [](char c) { return !llvm::isASCII(c) || StringRef(" \t|/\\->+,'X").contains(c); });
  const bool in_mnemonic = rest.size() < text.size() && rest.data()[-1] == 'X';
  return text.take_back(rest.size() + in_mnemonic);
}

/// Removes perf's sample counts and the bar after them.
bool take_profile(StringRef& text) {
  StringRef rest = text.ltrim();
  bool percentages = false;
  for (StringRef after = rest;; rest = after) {
    const StringRef word = take_word(after);
    const bool count = is_decimal(word) && (after.starts_with(":") || after.starts_with("│"));
    if (!is_percentage(word) && !count) break;
    percentages = true;
  }
  if (!rest.consume_front(":") && !rest.consume_front("│") && !percentages) return false;
  text = rest;
  return true;
}

void take_address(StringRef& text, Row& row) {
  StringRef rest = text;
  const bool prefixed = rest.consume_front("0x");
  const StringRef digits = rest.take_while([](char c) { return llvm::isHexDigit(c) || c == '`'; });
  rest = rest.drop_front(digits.size());
  std::string number = digits.str();
  std::erase(number, '`');  // WinDbg separates the two halves.
  std::uint64_t address = 0;
  if (StringRef(number).getAsInteger(16, address)) return;

  StringRef annotation;
  if (rest.starts_with(" <")) {
    const std::size_t end = std::min({rest.find(">:"), rest.find(">\t"), rest.size()});
    annotation = end < rest.size() ? rest.slice(2, end) : rest.substr(2).split("> ").first;
    rest = rest.substr(annotation.size() + 3);
  }
  const bool colon = !rest.starts_with("::") && rest.consume_front(":");
  if (!colon) {
    // With no colon it could be bytes, if it is just the instruction that follows.
    Bytes bytes;
    const auto whole = read_plain_hex(digits, bytes) ? flow::decode(bytes) : std::nullopt;
    StringRef after = rest;
    const StringRef next = take_word(after);
    const bool only_bytes = whole && whole->length == bytes.size() && !is_hex(next) &&
                            digits.size() != 6 && !digits.starts_with("00");
    if (!prefixed && annotation.empty() && (digits.size() < 4 || only_bytes || is_mnemonic(digits)))
      return;
    if (!rest.empty() && !llvm::isSpace(rest[0])) return;
  }
  row.address = address;
  row.function = annotation.contains('+') && !annotation.ends_with(")")
                     ? annotation.rsplit('+').first
                     : annotation;
  text = rest;
}

void take_bytes(StringRef& text, Row& row) {
  Bytes group;
  for (StringRef rest = text;; text = rest) {
    const StringRef word = take_word(rest);
    // A tab ends the column, and fadd is no number.
    if (word.empty() || is_mnemonic(word) || !read_plain_hex(word, group)) return;
    row.bytes.insert(row.bytes.end(), group.begin(), group.end());
    if (!rest.empty() && (*word.end() == '\t' || *(rest.data() - 1) == '\t') && rest.size() > 2 &&
        rest[2] != ' ') {
      text = rest;
      return;
    }
  }
}

void split_comment(StringRef text, Row& row) {
  std::size_t end = text.size();
  for (const StringRef opener : {" #", "\t#", " ;", "\t;", " //", "\t//"})
    end = std::min(end, text.find(opener));
  if (const std::size_t relocation = find_relocation(text);
      relocation < end && relocation > 2 && text[relocation - 2] == ':')
    end = text.take_front(relocation - 2).find_last_of(" \t");
  row.instruction = text.take_front(end).trim();
  row.comment = text.substr(end).trim();
}

/// Source lines and titles come between the rows, but what is misspelt or too new must not vanish.
bool is_instruction_row(const Row& row, bool bytes_in_pairs) {
  if (find_relocation(row.instruction) != StringRef::npos) return false;
  const bool known = looks_like_instruction(row.instruction);
  if (!row.address) {
    // A number before an instruction may be that of a source line.
    if (!row.bytes.empty())
      return known && (flow::valid_length(row.bytes) > 0 || row.bytes.size() >= 7);
    return known || (row.profiled && !row.instruction.contains(';') &&
                     dialect_of_instruction(row.instruction) == Dialect::att);
  }
  if (known || row.rest.contains(":\t") || row.rest.contains(":  ") || row.rest.contains(": \t"))
    return true;
  return !row.bytes.empty() &&
         (bytes_in_pairs || is_mnemonic(InstructionText(row.instruction).mnemonic));
}

}  // namespace

std::size_t find_relocation(StringRef text) {
  if (!text.contains('_')) return StringRef::npos;
  return std::min(
      {text.find("R_X86_64_"), text.find("IMAGE_REL_AMD64_"), text.find("X86_64_RELOC_")});
}

Row parse_row(const Line& line) {
  Row row{line.number};
  StringRef text = line.text;
  row.profiled = take_profile(text);
  row.rest = text.trim();
  text = row.rest;
  // These mark the current instruction, and the bytes that ndisasm had no room for.
  if (!text.consume_front("=>") && !text.consume_front("->")) text.consume_front("-");
  text = text.ltrim();
  if (!row.rest.starts_with("-") || row.rest.starts_with("->")) take_address(text, row);
  if (row.address || row.profiled || !llvm::isASCII(text.take_front())) text = skip_art(text);
  const bool in_pairs = text.size() > 2 && llvm::isSpace(text[2]);
  // perf annotate --stdio gives every instruction an address.
  if (row.profiled && !row.address && line.text.ltrim().starts_with(":")) return row;
  take_bytes(text, row);
  split_comment(text, row);
  if (!text.trim().empty() && !is_instruction_row(row, in_pairs)) {
    row.doubtful = std::exchange(row.instruction, "");
    row.bytes.clear();
  }
  return row;
}

std::optional<std::uint64_t> target_address(StringRef target) {
  // Windows debuggers put the address last, in brackets.
  if (target.ends_with(")") && target.contains(" ("))
    target = target.rsplit(" (").second.drop_back();
  std::string number = target.take_until(llvm::isSpace).str();
  std::erase(number, '`');
  StringRef digits = number;
  if (!digits.consume_front("0x")) digits.consume_back_insensitive("h");
  std::uint64_t address = 0;
  if (digits.getAsInteger(16, address)) return std::nullopt;
  return address;
}

}  // namespace cyclecast::input
