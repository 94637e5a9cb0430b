// Intel syntax as GCC, objdump, NASM and MASM write it, operand by operand.
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/input/text/assembly/spelling.h"

namespace cyclecast::input {
namespace {

struct Operand {
  std::string size;  ///< A word such as "dword", or empty.
  bool broadcast = false;
  bool pointer = false;  ///< It was marked PTR.
  std::string text;

  bool is_memory() const { return pointer || StringRef(text).contains('['); }
};

/// Returns LLVM's name for a size, or "".
std::string size_named(StringRef word) {
  if (has_word("byte word dword fword qword mmword tbyte xword xmmword ymmword zmmword", word))
    return word.lower();
  if (has_word("oword", word)) return "xmmword";
  if (has_word("yword zword", word)) return word.take_front().lower() + "mmword";
  return has_word("tword", word) ? "tbyte" : "";
}

bool names_symbol(StringRef text, bool& names_register) {
  bool symbol = false;
  replace_words(text, [&](StringRef word) {
    names_register |= is_register(word);
    symbol |= !is_register(word) && !llvm::isDigit(word[0]);
    return "";
  });
  return symbol;
}

/// NASM puts the segment, and whether the address is relative, inside the brackets.
void respell_address(Operand& operand, const Spelling& spelling) {
  const auto [before, rest] = StringRef(operand.text).split('[');
  auto [inside, after] = rest.rsplit(']');
  if (!rest.contains(']')) return;
  bool relative = false;
  bool absolute = !spelling.relative;
  for (StringRef words = inside;; inside = words) {
    const StringRef word = take_word(words);
    if (words.empty() || !has_word("rel abs byte dword nosplit", word)) break;
    relative |= has_word("rel", word);
    absolute |= has_word("abs", word);
  }
  inside = inside.split(" wrt ").first.trim();
  StringRef segment;
  if (inside.size() > 3 && inside[2] == ':' && is_register(inside.take_front(2)))
    std::tie(segment, inside) = std::pair(inside.take_front(3), inside.drop_front(3));
  bool registers = !segment.empty();
  relative |= names_symbol(inside, registers) && !absolute && !registers && before.empty();
  operand.text = (segment + before + "[" + (relative ? "rip+" : "") + inside + "]" + after).str();
}

Operand parse_operand(StringRef text, const Spelling& spelling) {
  Operand operand;
  text = text.trim();
  // GCC's `call [QWORD PTR [rax]]`.
  if (text.starts_with("[QWORD PTR") && text.ends_with("]")) text = text.drop_front().drop_back();
  for (;;) {
    const StringRef word = text.take_while(is_name_character);
    if (word.size() == text.size()) break;
    if (!size_named(word).empty())
      operand.size = size_named(word);
    else if (has_word("ptr bcst", word))
      (has_word("ptr", word) ? operand.pointer : operand.broadcast) = true;
    else if (!has_word("strict near", word))
      break;
    text = text.drop_front(word.size()).ltrim();
  }
  operand.text = replace_words(respell_numbers(text, spelling.dialect), [&](StringRef word) {
    if (word.size() == 3 && word.starts_with_insensitive("st") && llvm::isDigit(word[2]))
      return fmt::format("st({})", word[2]);
    if (has_word("r8l r9l r10l r11l r12l r13l r14l r15l", word))
      return word.drop_back().lower() + "b";
    const bool decoration = text.contains('{') && has_word("z sae rn rd ru rz", word);
    return is_register(word) || decoration ? word.lower() : word.str();
  });
  if (const std::size_t flat = StringRef(operand.text).find_insensitive("flat:");
      flat != std::string::npos)
    operand.text.erase(flat, 5);
  // objdump and GCC write an absolute address as ds:1234, which has no prefix byte.
  if (StringRef address = operand.text; address.consume_front("ds:") && !address.contains('['))
    operand.text = "[" + address.str() + "]";

  bool registers = false;
  if (StringRef(operand.text).contains('[')) {
    respell_address(operand, spelling);
  } else if (names_symbol(operand.text, registers) && !registers && !text.starts_with("{") &&
             !text.starts_with_insensitive("offset ")) {
    if (spelling.dialect == Dialect::nasm) operand.text.insert(0, "offset ");
    if (spelling.dialect == Dialect::masm && operand.pointer)
      operand.text = "[rip+" + operand.text + "]";
  }
  return operand;
}

/// objdump leaves the count of a broadcast to follow from the sizes.
void spell_broadcast(Operand& operand, const std::vector<Operand>& operands) {
  if (!operand.broadcast || StringRef(operand.text).contains("{1to")) return;
  std::size_t vector = 16;
  for (const Operand& other : operands) {
    if (other.text.starts_with("ymm")) vector = std::max<std::size_t>(vector, 32);
    if (other.text.starts_with("zmm")) vector = 64;
  }
  const std::size_t element = operand.size == "qword" ? 8 : operand.size == "dword" ? 4 : 2;
  operand.text += fmt::format("{{1to{}}}", vector / element);
}

void choose_mnemonic(std::string& mnemonic, std::vector<Operand>& operands, Dialect dialect) {
  if (mnemonic == "retn") mnemonic = "ret";
  if (mnemonic == "ret" && dialect != Dialect::nasm && operands.size() == 1 &&
      operands[0].text == "0")
    operands.clear();  // Visual C++ writes this for a plain return.
  if (operands.size() != 2) return;
  const StringRef source = operands[1].text;
  const bool double_word = operands[1].size == "dword" ||
                           (is_register(source) && (source[0] == 'e' || source.back() == 'd'));
  // Visual C++ writes an address that is relative to rip as a constant.
  if (mnemonic == "lea" && source.starts_with_insensitive("offset ")) {
    operands[1].text = "[rip]";
    return;
  }
  if (mnemonic == "movsx" && double_word) mnemonic = "movsxd";
  // NASM shortens a move of a small constant.
  std::uint32_t small = 0;
  if (dialect == Dialect::nasm && mnemonic == "mov" && !source.getAsInteger(10, small) &&
      !low_half(operands[0].text).empty())
    operands[0].text = low_half(operands[0].text);
}

}  // namespace

std::string respell_intel(std::string& mnemonic, StringRef text, const Spelling& spelling) {
  std::vector<Operand> operands;
  for (StringRef rest = text; !rest.empty();) {
    const std::size_t comma =
        rest.find(',', rest.ltrim().starts_with("','") ? rest.find(',') + 1 : 0);
    operands.push_back(parse_operand(rest.take_front(comma), spelling));
    rest = rest.substr(comma).substr(1);
    // GCC and objdump attach the rounding mode to the last register.
    const auto [head, braces] = StringRef(operands.back().text).rsplit('{');
    if (braces.ends_with("sae}") && !head.empty()) {
      Operand rounding{.text = "{" + braces.str()};
      operands.back().text.resize(head.size());
      operands.push_back(std::move(rounding));
    }
  }
  if (text.ends_with(",")) operands.emplace_back();
  choose_mnemonic(mnemonic, operands, spelling.dialect);
  // NASM may give the size on the constant: mov [rdi], dword 5.
  if (operands.size() == 2 && operands[0].is_memory() && operands[0].size.empty())
    operands[0].size = operands[1].size;

  // LLVM's own sizes for these differ from GCC's, and the registers leave no doubt.
  const bool sizeless = mnemonic.find("gather") != std::string::npos ||
                        mnemonic.find("scatter") != std::string::npos || mnemonic == "lea";
  std::vector<std::string> texts;
  for (Operand& operand : operands) {
    spell_broadcast(operand, operands);
    const bool sized =
        (operand.is_memory() || operand.broadcast) && !operand.size.empty() && !sizeless;
    texts.push_back(sized ? operand.size + " ptr " + operand.text : operand.text);
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace cyclecast::input
