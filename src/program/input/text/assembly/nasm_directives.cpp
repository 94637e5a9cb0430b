// The directives of NASM and MASM. Plain definitions are substituted; macros are refused.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "program/input/text/assembly/assembly.h"

namespace cyclecast::input {
namespace {

constexpr StringRef ignored_by_nasm =
    "extern extrn externdef include includelib option title cpu use64 org static common ends endp "
    "assume %use %pragma %line .model .x64 .686 .686p .xmm .pushreg .allocstack .setframe .savereg "
    ".savexmm128 .endprolog";

[[noreturn]] void refuse_macro(const AssemblyState& state, StringRef name) {
  state.fail(fmt::format(
      "the macro {} is not expanded here; pass the object file that {} makes", excerpt(name),
      name.starts_with("%") || state.spelling.dialect == Dialect::nasm ? "nasm" : "the assembler"));
}

/// Returns the GNU name of db, dw, dd or dq, or "".
std::string data_directive(StringRef word) {
  if (!has_word("db dw dd dq", word)) return "";
  return std::array{".byte ", ".short ", ".long ",
                    ".quad "}[StringRef("bwdq").find(llvm::toLower(word[1]))];
}

void read_data(AssemblyState& state, StringRef name, StringRef values) {
  state.emit(Role::data,
             data_directive(name) +
                 respell_numbers(substitute(values, state.definitions), state.spelling.dialect));
}

bool read_section(AssemblyState& state, StringRef first, StringRef second, StringRef rest) {
  if (has_word("section segment", first))
    state.enter_section(second.str(), second.contains_insensitive("text") ||
                                          second.contains_insensitive("code") ||
                                          has_word(rest, "exec") || has_word(rest, "code"));
  else if (has_word("segment", second))
    state.enter_section(first.str(), first.contains_insensitive("text") ||
                                         first.contains_insensitive("code") ||
                                         rest.contains_insensitive("code"));
  else if (has_word("struc absolute", first) && state.bytes_given)
    state.enter_section(first.str(), false);
  else if (has_word("endstruc", first) && state.bytes_given)
    state.enter_section(state.previous_section, false);
  else if (has_word(".code .data?", first))
    state.enter_section(has_word(".code", first) ? ".text" : ".bss", false);
  else
    return false;
  return true;
}

void read_times(AssemblyState& state, StringRef arguments) {
  const std::string count =
      respell_numbers(substitute(take_word(arguments), state.definitions), state.spelling.dialect);
  if (!state.in_code() || state.bytes_given) return;
  if (arguments.contains_insensitive("times")) refuse_macro(state, "times");
  read_gnu_directive(state, ".rept " + count);
  read_statement(state, arguments);
  read_gnu_directive(state, ".endr");
}

}  // namespace

bool read_definition(AssemblyState& state, StringRef statement) {
  if (state.spelling.dialect == Dialect::att) return false;
  const StringRef first = take_word(statement);
  const StringRef second = take_word(statement);
  if (has_word("%define %xdefine", first)) {
    if (second.contains('(') && !state.bytes_given) refuse_macro(state, second.split('(').first);
    state.definitions[second.str()] = statement;
  } else if (has_word("equ textequ", second)) {
    const StringRef value = statement.trim().ltrim('<').rtrim('>');
    const bool compound =
        value.find_first_of("+-*/|&<>^") != StringRef::npos && !value.contains('[');
    if (!value.contains('$'))
      state.definitions[first.rtrim(':').str()] = compound ? "(" + value.str() + ")" : value.str();
  } else {
    return false;
  }
  return true;
}

bool read_nasm_or_masm_directive(AssemblyState& state, StringRef statement) {
  const Dialect dialect = state.spelling.dialect;
  if (dialect == Dialect::att && !data_directive(statement.take_until(llvm::isSpace)).empty()) {
    const StringRef name = take_word(statement);
    state.emit(Role::data, data_directive(name) + respell_numbers(statement, Dialect::nasm));
    return true;
  }
  if (dialect == Dialect::att || state.syntax_declared) return false;
  if (statement.starts_with("[")) statement = statement.drop_front().rtrim(']');
  StringRef first = take_word(statement);
  // Compiler Explorer demangles the name before these.
  if (statement.ends_with(" PROC") || statement.ends_with(" ENDP")) {
    first = StringRef(first.begin(), statement.end() - first.begin()).drop_back(5).rtrim();
    statement = statement.take_back(4);
  }
  const StringRef arguments = statement;
  const StringRef second = take_word(statement);
  if (is_mnemonic(first) && !has_word("proc endp", second)) return false;

  if (read_section(state, first, second, statement) || has_word(ignored_by_nasm, first) ||
      has_word("ends endp", second))
    return true;
  if (has_word("proc", second)) {
    state.declared[first.str()] = SymbolKind::function;
    state.add_label(first);
  } else if (has_word("global public", first)) {
    for (const StringRef name : llvm::split(arguments, ','))
      state.globals.insert(name.split(':').first.trim().str());
  } else if (has_word("bits", first)) {
    if (second != "64") state.fail("this is 16- or 32-bit x86, not x86-64");
  } else if (has_word("default", first)) {
    state.spelling.relative = has_word("rel", second);
  } else if (has_word("align npad", first)) {
    const std::string size = respell_numbers(second.rtrim(','), dialect);
    state.emit(Role::alignment, (has_word("npad", first) ? ".nops " : ".balign ") + size);
  } else if (!data_directive(first).empty()) {
    read_data(state, first, arguments);
  } else if (!data_directive(second).empty()) {
    state.add_label(first);
    read_data(state, second, statement);
  } else if (has_word("times", first)) {
    read_times(state, arguments);
  } else if (has_word("end", first)) {
    state.ended = true;
  } else if (first.starts_with("%") || has_word("macro", second) || has_word("rept struc", first)) {
    if (!state.bytes_given) refuse_macro(state, has_word("%macro %imacro", first) ? second : first);
  } else if (dialect == Dialect::nasm && first.starts_with(".") &&
             (second.empty() || is_mnemonic(second))) {
    state.add_label(first);  // NASM needs no colon.
    if (!second.empty()) read_statement(state, arguments);
  } else {
    return false;
  }
  return true;
}

}  // namespace cyclecast::input
