// Distinguishes instructions from other text, and one dialect from another.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>

#include "program/input/text/assembly/syntax.h"
#include "x86/zydis.h"

namespace cyclecast::input {
namespace {

const llvm::StringSet<>& mnemonics() {
  static const llvm::StringSet<> all = [] {
    llvm::StringSet<> names;
    for (int mnemonic = 1; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; ++mnemonic)
      names.insert(ZydisMnemonicGetString(static_cast<ZydisMnemonic>(mnemonic)));
    for (const x86::NewerInstruction& newer : x86::newer_instructions())
      names.insert(newer.mnemonic);
    for (const StringRef condition : llvm::split("a ae c e g ge na nae nc ne ng nge pe po", ' '))
      for (const char* stem : {"j", "set", "cmov"}) names.insert(stem + condition.str());
    for (const StringRef name :
         llvm::split("sal movabs movs movz movsb movzb movsl movzw cltq cltd "
                     "cqto cwtl cbtw cwtd stos lods scas cmps wait retn",
                     ' '))
      names.insert(name);
    return names;
  }();
  return all;
}

template <class Test>
bool any_name(StringRef text, Test test) {
  while (!(text = text.drop_until(is_name_character)).empty()) {
    const StringRef name = text.take_while(is_name_character);
    if (test(name)) return true;
    text = text.drop_front(name.size());
  }
  return false;
}

/// Returns NASM or MASM, if the line is one that only it has.
std::optional<Dialect> assembler_of(StringRef line) {
  line = line.split(';').first;
  take_label(line);
  const StringRef first = take_word(line);
  const StringRef rest = line;
  const StringRef second = take_word(line);
  if (has_word(".code .model includelib option extrn", first) ||
      has_word("proc endp segment", second) || line.ends_with("PROC"))
    return Dialect::masm;
  if (has_word("bits [bits use64 default section [section global times %define %macro", first) &&
      !rest.contains(':') && !rest.contains('('))
    return Dialect::nasm;
  return std::nullopt;
}

}  // namespace

bool is_name_character(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$' || c == '@' || c == '?';
}

bool is_prefix(StringRef word) {
  static const llvm::StringSet<> prefixes = {
      "lock", "rep",    "repe",   "repz",     "repne",    "repnz", "notrack",
      "bnd",  "data16", "addr32", "xacquire", "xrelease", "cs",    "ds",
      "es",   "ss",     "fs",     "gs",       "rex",      "rex64", "data32"};
  return prefixes.contains(word.lower()) || word.starts_with("rex.") ||
         (word.starts_with("{") && word.size() > 2 && word.ends_with("}"));
}

bool is_mnemonic(StringRef word) {
  const std::string lower = word.lower();
  const StringRef name = lower;
  if (mnemonics().contains(name) || is_prefix(name)) return true;
  if (name.size() > 2 && StringRef("bwlqstxyz").contains(name.back()) &&
      mnemonics().contains(name.drop_back()))
    return true;
  // The predicate of a comparison is spelt inside its name.
  return name.size() > 6 &&
         std::ranges::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }) &&
         (name.starts_with("vcmp") || name.starts_with("vpcmp") || name.contains("pclmul") ||
          (name.starts_with("cmp") && StringRef("sd").contains(name.back())));
}

ZydisRegister register_named(StringRef word) {
  static const llvm::StringMap<ZydisRegister> all = [] {
    llvm::StringMap<ZydisRegister> names = {{"st", ZYDIS_REGISTER_ST0}};
    for (int number = 1; number <= ZYDIS_REGISTER_MAX_VALUE; ++number) {
      const auto one = static_cast<ZydisRegister>(number);
      const ZydisRegisterClass kind = ZydisRegisterGetClass(one);
      if (kind != ZYDIS_REGCLASS_INVALID && kind != ZYDIS_REGCLASS_FLAGS &&
          kind != ZYDIS_REGCLASS_TABLE)
        names[ZydisRegisterGetString(one)] = one;
    }
    return names;
  }();
  return word.size() <= 5 ? all.lookup(word.lower()) : ZYDIS_REGISTER_NONE;
}

bool is_register(StringRef word) {
  // Disassemblers print these two for an address that has room for an index, and has none.
  return register_named(word) != ZYDIS_REGISTER_NONE || word.equals_insensitive("riz") ||
         word.equals_insensitive("eiz");
}

std::string low_half(StringRef name) {
  if (!is_register(name) || !name.starts_with("r") || name == "rip") return "";
  if (is_decimal(name.drop_front())) return name.str() + "d";
  return llvm::isDigit(name[1]) ? "" : "e" + name.drop_front().str();
}

InstructionText::InstructionText(StringRef text) {
  text = text.trim();
  StringRef rest = text;
  StringRef word = take_word(rest);
  while (is_prefix(word) && !rest.empty()) word = take_word(rest);
  prefixes = text.take_front(word.data() - text.data());
  mnemonic = word.lower();
  operands = rest;
}

bool InstructionText::is_jump() const {
  const StringRef name = StringRef(mnemonic).split(',').first;  // A hint, as in jne,pt.
  return (name.starts_with("j") || name.starts_with("loop") || name == "xbegin") &&
         is_mnemonic(name);
}

StringRef InstructionText::direct_target() const {
  if (!is_call() && !is_jump()) return "";
  StringRef target = operands;
  for (StringRef rest = target;
       has_word("short near ptr strict", take_word(rest)) && !rest.empty();)
    target = rest;
  if (target.consume_front("\"")) return target.rsplit('"').first;
  const bool demangled = target.contains('(') && !target.contains_insensitive("ptr ") &&
                         !target.contains("(%") && !target.starts_with("[");
  if (target.starts_with("*") || target.starts_with("%") || is_register(target)) return "";
  if (!demangled && (target.contains('[') || target.contains_insensitive("word ptr "))) return "";
  return target;
}

std::optional<Dialect> dialect_of_instruction(StringRef text) {
  const InstructionText instruction(text);
  const StringRef operands = instruction.operands;
  if (instruction.mnemonic.starts_with('.') || !instruction.direct_target().empty())
    return std::nullopt;
  for (StringRef rest = operands; rest.contains('%');) {
    rest = rest.split('%').second;
    if (is_register(rest.take_while(llvm::isAlnum))) return Dialect::att;
  }
  if (operands.starts_with("$") || operands.starts_with("*")) return Dialect::att;
  if (operands.contains('[') || any_name(operands, is_register)) return Dialect::intel;
  return std::nullopt;
}

bool looks_like_instruction(StringRef text) {
  const InstructionText instruction(text);
  if (!is_mnemonic(instruction.mnemonic)) return false;
  const StringRef operands = instruction.operands;
  if (operands.empty()) return true;
  if (operands.starts_with("=") || operands.starts_with("+=") ||
      StringRef(";{,").contains(operands.back()))
    return false;
  if (const StringRef target = instruction.direct_target(); !target.empty())
    return !target.contains(' ') || target.contains('(') || target.contains('<');
  return dialect_of_instruction(text) || llvm::isDigit(operands[0]);
}

bool looks_like_assembly(const Text& text) {
  LineSplitter splitter;
  return std::ranges::any_of(text.first_lines(100), [&](const Line& line) {
    return std::ranges::any_of(
        splitter.split(line.text.take_front(200), false).statements, [](StringRef statement) {
          take_label(statement);
          const InstructionText parts(statement);
          // db is a byte in hex too.
          const bool list =
              parts.mnemonic == "db" && parts.operands.find_first_of(",xhH") != StringRef::npos;
          return list || has_word(".byte .long .quad .text .section .globl", parts.mnemonic) ||
                 looks_like_instruction(statement);
        });
  });
}

Dialect dialect_of(const Text& text) {
  LineSplitter splitter;
  long att_lead = 0;
  for (const Line& line : text.lines) {
    for (StringRef statement : splitter.split(line.text, false).statements) {
      if (const auto assembler = assembler_of(statement)) return *assembler;
      while (take_label(statement)) {
      }
      if (statement.starts_with(".intel_syntax") || statement.starts_with(".att_syntax"))
        return att_lead < 0 ? Dialect::intel : Dialect::att;
      if (const auto dialect = dialect_of_instruction(statement))
        att_lead += dialect == Dialect::att ? 1 : -1;
    }
    if (std::abs(att_lead) > 1000) break;
  }
  return att_lead < 0 ? Dialect::intel : Dialect::att;
}

std::string dialect_directive(Dialect dialect) {
  return dialect == Dialect::att ? ".att_syntax" : ".intel_syntax noprefix";
}

}  // namespace cyclecast::input
