#include "program/input/text/assembly/spelling.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace cyclecast::input {
namespace {

/// Returns where the operand that holds `position` starts. Commas inside brackets are a name's own.
std::size_t operand_start(StringRef operands, std::size_t position) {
  int depth = 0;
  for (; position > 0; --position) {
    const char c = operands[position - 1];
    depth += StringRef(")>}").contains(c) - StringRef("(<{").contains(c);
    if (c == ',' && depth <= 0) break;
  }
  return position;
}

bool is_demangled(StringRef name) {
  name = name.trim();
  if (name.contains("::") || name.contains(" for ") || name.contains("[abi:")) return true;
  const std::size_t bracket = name.find_first_of("(<");
  return bracket != StringRef::npos && bracket > 0 && llvm::isAlnum(name[bracket - 1]) &&
         !name.substr(bracket).starts_with("<<") && !name.contains('%');
}

/// Compiler Explorer demangles the symbols in operands too. Any name assembles the same.
std::string without_demangled_name(StringRef operands, Dialect dialect) {
  constexpr std::size_t none = StringRef::npos;
  std::size_t begin = none;
  std::size_t end = operands.size();
  const auto after = [&](StringRef key) {
    const std::size_t found = operands.find(key);
    if (found != none) begin = found + key.size();
    return found != none;
  };
  if (dialect == Dialect::att) {
    const bool immediate = operands.starts_with("$") && !operands.contains("(%rip)");
    end = immediate ? operand_start(operands, end) - 1
                    : std::min(operands.rfind("(%"), operands.rfind("(,%"));
    if (end != none) begin = immediate ? 1 : operand_start(operands, end);
    if (begin == 0 && operands.starts_with("*")) ++begin;
  } else if (after("[rip + ")) {
    end = operands.rfind(']');
  } else if (!after("FLAT:") && !after("flat:") && !after("offset ")) {
    end = operands.rfind('[');
    if (end != none && !after("PTR ")) begin = operand_start(operands, end);
  }
  if (begin == none || end == none || !is_demangled(operands.slice(begin, end)))
    return operands.str();
  return (operands.take_front(begin) + " symbol" + operands.substr(end)).str();
}

/// Names that only a Windows assembler takes, such as ?x@@3HA, become a plain one.
std::string without_decorated_names(StringRef operands) {
  if (operands.find_first_of("@?") == StringRef::npos) return operands.str();
  return replace_words(operands, [](StringRef word) {
    const StringRef suffix = word.split('@').second;
    const bool relocation =
        suffix.starts_with_insensitive("got") || suffix.starts_with_insensitive("tls") ||
        suffix.starts_with_insensitive("plt") || suffix.ends_with_insensitive("tpoff");
    if (!word.contains('?') && (suffix.empty() || relocation)) return word.str();
    return std::string(word.starts_with("$") ? "$symbol" : "symbol");
  });
}

/// objdump spells out the fixed operands of string instructions, and LLVM would add a prefix.
void drop_default_segments(std::string& operands) {
  for (const std::string_view segment : {"%ds:(%rsi)", "ds:[rsi]", "%ds:(%rbx)", "ds:[rbx]"})
    if (const std::size_t found = operands.find(segment); found != std::string::npos)
      operands.erase(found, segment.find(':') + 1);
}

/// Whether LLVM would swap the sources to save a byte. The GNU assembler never does, and clang
/// has done so before it prints.
bool would_commute(StringRef mnemonic, StringRef operands, Dialect dialect) {
  if (!mnemonic.consume_front("v") || operands.find_first_of("([{kz") != StringRef::npos)
    return false;
  const bool real = mnemonic.consume_back("ps") || mnemonic.consume_back("pd") ||
                    mnemonic.consume_back("ss") || mnemonic.consume_back("sd");
  if (!has_word(
          real ? "add mul and or xor cmp cmpeq cmpneq cmpord cmpunord"
               : "paddb paddw paddd paddq paddsb paddsw paddusb paddusw pand por pxor pavgb pavgw "
                 "pcmpeqb pcmpeqw pcmpeqd pmaddwd pmaxsw pmaxub pminsw pminub pmullw pmulhw "
                 "pmulhuw pmuludq psadbw",
          mnemonic))
    return false;
  std::vector<unsigned> numbers;
  while (operands.contains("mm")) {
    operands = operands.split("mm").second;
    operands.consumeInteger(10, numbers.emplace_back());
  }
  return numbers.size() == 3 && std::ranges::max(numbers) < 16 &&
         numbers[dialect == Dialect::att ? 0 : 2] >= 8;
}

}  // namespace

std::string replace_words(StringRef text, const std::function<std::string(StringRef)>& replace) {
  std::string replaced;
  while (!text.empty()) {
    StringRef part = text.take_while(is_name_character);
    if (!part.empty()) {
      replaced += replace(part);
    } else {
      const bool quote = text[0] == '"' || text[0] == '\'';
      part = text.take_front(quote ? std::min(text.find(text[0], 1), text.size()) + 1 : 1);
      replaced += part;
    }
    text = text.drop_front(part.size());
  }
  return replaced;
}

std::string substitute(StringRef text, const Definitions& definitions) {
  constexpr int deepest = 8;
  constexpr std::size_t longest = 4096;
  std::string result = text.str();
  bool changed = !definitions.empty();
  for (int depth = 0; changed && depth < deepest; ++depth) {
    changed = false;
    std::size_t added = result.size();
    result = replace_words(result, [&](StringRef word) {
      const auto found = definitions.find(std::string_view(word));
      if (found == definitions.end()) return word.str();
      added += found->second.size();
      if (added > longest) return word.str();
      changed = true;
      return found->second;
    });
  }
  return result;
}

std::string respell_numbers(StringRef text, Dialect dialect) {
  if (dialect == Dialect::att) return text.str();
  return replace_words(text, [&](StringRef word) {
    if (!llvm::isDigit(word[0])) return word.str();
    std::string lower = word.lower();
    std::erase(lower, '_');
    StringRef digits = lower;
    const bool gnu = dialect == Dialect::intel;  // There 1b is a label and 010 is octal.
    unsigned radix = gnu ? 0 : 10;
    if (digits.consume_back("h") || digits.consume_front("0x") || digits.consume_front("0h"))
      radix = 16;
    else if ((!gnu || digits.size() > 3) &&
             (digits.consume_back("b") || digits.consume_front("0b")))
      radix = 2;
    else if (digits.consume_back("q") || digits.consume_back("o") || digits.consume_front("0o"))
      radix = 8;
    else if (digits.consume_back("d") || digits.consume_back("t"))
      radix = 10;
    std::uint64_t value = 0;
    return digits.getAsInteger(radix, value) ? word.str() : std::to_string(value);
  });
}

std::string respell_prefixes(StringRef prefixes) {
  std::string bytes;
  std::string named;
  while (!prefixes.empty()) {
    const std::string word = take_word(prefixes).lower();
    if (word.starts_with("data") || word == "bnd" || word == "addr32") {
      bytes += word == "bnd" ? ".byte 0xf2; " : word == "addr32" ? ".byte 0x67; " : ".byte 0x66; ";
    } else if (word == "rex" || word.starts_with("rex.")) {
      const auto bit = [&](char letter) { return word.find(letter, 3) != std::string::npos; };
      bytes +=
          fmt::format(".byte {}; ", 0x40 + 8 * bit('w') + 4 * bit('r') + 2 * bit('x') + bit('b'));
    } else {
      named += word + (word.size() == 2 || word == "rex64" ? "; " : " ");
    }
  }
  return bytes + named;
}

std::string respell(StringRef instruction, const Spelling& spelling) {
  InstructionText parts(instruction);
  std::string operands =
      without_decorated_names(without_demangled_name(parts.operands, spelling.dialect));
  drop_default_segments(operands);
  if (spelling.dialect != Dialect::att)
    operands = respell_intel(parts.mnemonic, operands, spelling);
  if (operands.empty() && is_prefix(parts.mnemonic)) return respell_prefixes(instruction);
  if (operands == "%ax,%ax" || operands == "ax, ax")
    if (parts.mnemonic.starts_with("xchg"))
      return respell_prefixes(parts.prefixes) + ".byte 0x66, 0x90";
  // The GNU assembler encodes the two registers of an exchange the other way round from LLVM.
  if (const auto [first, second] = StringRef(operands).split(',');
      parts.mnemonic.starts_with("xchg") && spelling.dialect <= Dialect::intel &&
      is_register(first.trim("% \t")) && is_register(second.trim("% \t")))
    operands = (second + "," + first).str();
  if (parts.prefixes.empty() && would_commute(parts.mnemonic, operands, spelling.dialect))
    parts.prefixes = "{vex3}";
  return fmt::format("{}{} {}", respell_prefixes(parts.prefixes), parts.mnemonic, operands);
}

}  // namespace cyclecast::input
