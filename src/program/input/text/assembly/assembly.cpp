// Only what shapes the code reaches LLVM: data sections, debug information and the directives of
// other object formats are read here or dropped, so no dialect of theirs can get in the way.
#include "program/input/text/assembly/assembly.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

#include "program/flow/instruction.h"
#include "program/input/text/formats.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

void read_instruction(AssemblyState& state, StringRef written) {
  const std::string statement = substitute(written, state.definitions);
  const InstructionText instruction(statement);
  if (state.macros.contains(instruction.mnemonic)) return state.emit(Role::instruction, statement);
  // Past the limit, do not wait for the assembler.
  if (instruction.is_jump() || instruction.mnemonic.starts_with("ret")) state.run_length = 0;
  if (++state.run_length > max_block_instructions) state.fail(flow::block_too_long());
  const StringRef target = instruction.direct_target();
  if (target.empty()) return state.emit(Role::instruction, respell(statement, state.spelling));
  state.draft.add(state.line, Role::instruction,
                  respell_prefixes(instruction.prefixes) + instruction.mnemonic, target.str());
}

/// In NASM, a $ before a name only says that it is one.
std::string without_escapes(StringRef statement, Dialect dialect) {
  if (dialect != Dialect::nasm || !statement.contains('$')) return statement.str();
  return replace_words(statement, [](StringRef word) {
    const bool is_escaped = word.size() > 1 && word[0] == '$' && llvm::isAlpha(word[1]);
    return word.drop_front(is_escaped && !is_register(word.drop_front()) ? 1 : 0).str();
  });
}

/// In Intel syntax with no directive, `a; b` may be two instructions or one with a comment. It is
/// two if every semicolon is followed by an instruction and, in a file of several lines, none is
/// spaced like a comment.
bool semicolons_part_instructions(const Text& text) {
  return std::ranges::all_of(text.lines, [&](const Line& line) {
    const auto [before, after] = line.text.split(';');
    if (after.empty() || before.contains('#') || before.contains("//")) return true;
    return looks_like_instruction(after.split(';').first) && !before.trim().empty() &&
           (text.lines.size() == 1 || before.rtrim() == before);
  });
}

}  // namespace

void AssemblyState::enter_section(std::string name, bool code) {
  previous_section = std::exchange(section, std::move(name));
  if (code) code_sections.emplace(section, code_sections.size());
  if (in_code()) draft.switch_section(line, code_sections[section]);
}

void AssemblyState::emit(Role role, std::string statement) {
  if (!bytes_given && (in_code() || role == Role::other))
    draft.add(line, role, std::move(statement));
}

void AssemblyState::add_label(StringRef name) {
  run_length = 0;
  if (in_code()) draft.add(line, Role::label, "", name.str());
}

void read_statement(AssemblyState& state, StringRef written) {
  const std::string plain = without_escapes(written, state.spelling.dialect);
  StringRef statement = plain;
  if (read_definition(state, statement)) return;
  while (const auto label = take_label(statement)) state.add_label(*label);
  if (statement.empty() || read_nasm_or_masm_directive(state, statement) ||
      read_gnu_directive(state, statement) || state.bytes_given)
    return;
  if (state.in_code())
    read_instruction(state, statement);
  else if (looks_like_instruction(statement))
    state.fail(fmt::format("an instruction in {}, which is not a section of code", state.section));
}

Program read_assembly(const Text& text, std::optional<Dialect> dialect, const LineFilter& filter) {
  AssemblyState state{text, {dialect ? *dialect : dialect_of(text)}};
  const Dialect first = state.spelling.dialect;
  state.spelling.relative = first == Dialect::masm;
  state.draft.switch_section(0, 0);
  state.emit(Role::other, dialect_directive(first));
  const bool one_liners = first == Dialect::intel && semicolons_part_instructions(text);

  // A constant may be used above its definition.
  if (first != Dialect::att)
    for (const Line& line : text.lines)
      if (line.text.contains_insensitive("equ")) read_definition(state, line.text.split(';').first);

  LineSplitter splitter;
  for (const Line& line : text.lines) {
    if (state.ended) break;
    state.line = line.number;
    if (filter && filter(state, line)) continue;
    const bool gnu = state.syntax_declared || first == Dialect::att;
    const SplitLine parts = splitter.split(line.text, gnu || one_liners);
    for (const StringRef statement : parts.statements) read_statement(state, statement);
    for (const StringRef comment : parts.comments) {
      if (comment.contains("-BEGIN") || comment.contains("-END")) state.run_length = 0;
      if (state.in_code()) state.draft.add_marker(line.number, comment);
      if (comment.starts_with("# %bb.") || comment.starts_with("# @"))
        state.draft.toolchain = Toolchain::llvm;
    }
  }
  resolve_labels(state);
  return assemble_draft(std::move(state.draft), text);
}

template <Dialect dialect>
Program read_dialect(const Text& text) {
  return read_assembly(text, dialect);
}

extern const TextFormat assembly_format{
    "asm", [](const Text&) { return true; },
    [](const Text& text) { return read_assembly(text, std::nullopt); }};
extern const TextFormat att_format{"att", nullptr, read_dialect<Dialect::att>};
extern const TextFormat intel_format{"intel", nullptr, read_dialect<Dialect::intel>};
extern const TextFormat nasm_format{"nasm", nullptr, read_dialect<Dialect::nasm>};
extern const TextFormat masm_format{"masm", nullptr, read_dialect<Dialect::masm>};

}  // namespace cyclecast::input
