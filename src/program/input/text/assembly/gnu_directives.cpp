// The GNU assembler's directives, as GCC and clang write them for ELF, Mach-O and COFF.
#include <fmt/core.h>

#include <algorithm>

#include "program/flow/source_files.h"
#include "program/input/text/assembly/assembly.h"

namespace cyclecast::input {
namespace {

constexpr StringRef data_directives =
    ".byte .short .word .value .2byte .long .int .4byte .quad .8byte .octa .ascii .asciz .string "
    ".float .single .double .uleb128 .sleb128";
constexpr StringRef passed_on =
    ".endm .exitm .purgem .else .elseif .endif .altmacro .noaltmacro .error .err";
constexpr StringRef ignored =
    ".size .hidden .protected .internal .local .comm .lcomm .extern .symver .weakref .code64 .arch "
    ".def .scl .endef .linkonce .secrel32 .secidx .rva .build_version .macosx_version_min "
    ".zerofill "
    ".tbss .subsections_via_symbols .private_extern .no_dead_strip .data_region .end_data_region "
    ".alt_entry .indirect_symbol .linker_option .cg_profile .reloc .title .list .nolist .stabs "
    ".stabn "
    ".stabd .pseudoprobe .gnu_attribute .lto_discard .warning .print .line .ln .prefalign";

StringRef first_argument(StringRef arguments) {
  return arguments.split(',').first.trim().trim('"');
}

bool read_section(AssemblyState& state, StringRef name, StringRef arguments) {
  if (name == ".pushsection") state.pushed_sections.push_back(state.section);
  if (name == ".section" || name == ".pushsection") {
    const StringRef section = first_argument(arguments);
    const StringRef flags = first_argument(arguments.split(',').second);
    const bool mach_o = section.starts_with("__") && flags.starts_with("__");
    const bool code = mach_o ? flags == "__text" || arguments.contains("pure_instructions")
                             : section.starts_with(".text") || section.starts_with(".ltext") ||
                                   has_word(".init .fini", section) || flags.contains('x');
    state.draft.has_leading_underscores |= mach_o;
    state.enter_section(mach_o ? flags.str() : section.str(), code);
  } else if (has_word(".text .data .bss .rodata .cstring .const .const_data .tdata", name) ||
             name.starts_with(".literal")) {
    state.enter_section(name.str(), name == ".text");
  } else if (name == ".previous") {
    if (!state.previous_section.empty()) state.enter_section(state.previous_section, false);
  } else if (name == ".popsection") {
    if (state.pushed_sections.empty()) state.fail("no section was pushed");
    state.enter_section(state.pushed_sections.back(), false);
    state.pushed_sections.pop_back();
  } else {
    return false;
  }
  return true;
}

bool read_description(AssemblyState& state, StringRef name, StringRef arguments) {
  unsigned file = 0;
  unsigned line = 0;
  if (has_word(".globl .global .weak .weak_definition .weak_def_can_be_hidden", name)) {
    for (; !arguments.empty(); arguments = arguments.split(',').second)
      state.globals.insert(first_argument(arguments).str());
  } else if (name == ".type") {
    const auto [symbol, type] = arguments.rsplit(',');
    state.declared[symbol.trim().trim('"').str()] =
        type.contains_insensitive("func") ? SymbolKind::function : SymbolKind::data;
  } else if (name == ".file" || name == ".cv_file") {
    // The form is .file 1 "folder" "name" md5 …, in which the folder is optional.
    if (take_word(arguments).getAsInteger(10, file)) return true;
    const auto [first, rest] = arguments.split('"').second.split('"');
    const StringRef second =
        rest.ltrim().starts_with("\"") ? rest.split('"').second.split('"').first : "";
    std::string& path = state.source_files[file];
    path = second.empty() || name == ".cv_file" ? first : second;
    // The folder is kept only where it shows that the file is a library's.
    if (path == second && !second.starts_with("/") && flow::is_library_source(first.str() + "/"))
      path = (first + "/" + second).str();
  } else if (name == ".loc" || name == ".cv_loc") {
    if (name == ".cv_loc") take_word(arguments);
    if (!take_word(arguments).getAsInteger(10, file) &&
        !take_word(arguments).getAsInteger(10, line))
      state.draft.sources.push_back({state.source_files[file], line});
  } else if (name == ".ident" || name.starts_with(".addrsig")) {
    if (name != ".ident" || arguments.contains("clang")) state.draft.toolchain = Toolchain::llvm;
  } else {
    return false;
  }
  return true;
}

bool read_repetition(AssemblyState& state, StringRef name, StringRef arguments, StringRef whole) {
  if (state.bytes_given) return false;
  if (has_word(".rept .rep .irp .irpc", name)) {
    ++state.open_repeats;
    state.emit(Role::other, ".repeats " + (name.starts_with(".irp") ? "1" : arguments.str()));
    state.emit(Role::other, name.str() + " " + arguments.str());
  } else if (name == ".endr") {
    if (state.open_repeats-- == 0) state.fail("no repetition is open");
    state.emit(Role::other, ".endr");
  } else if (name == ".macro") {
    state.macros.insert(take_word(arguments).split(',').first.lower());
    state.emit(Role::other, whole.str());
  } else {
    return false;
  }
  return true;
}

/// Reads NAME = VALUE or .set NAME, VALUE. A distance between labels is left to the linker.
bool read_assignment(AssemblyState& state, StringRef name, StringRef arguments, StringRef whole) {
  const bool directive = has_word(".set .equ .equiv .eqv", name);
  const auto [symbol, value] = directive ? arguments.split(',') : whole.split('=');
  // The name may be demangled, as cargo asm prints it.
  const auto is_part_of_name = [](char c) { return is_name_character(c) || c == ':' || c == '"'; };
  if (!directive && (value.empty() || !std::ranges::all_of(symbol.trim(), is_part_of_name)))
    return false;
  bool constant = !value.contains_insensitive(" ptr ");
  const std::string number = respell_numbers(value, state.spelling.dialect);
  replace_words(number, [&](StringRef word) {
    constant &= is_decimal(word.take_front()) || state.constants.contains(word.str()) ||
                value.contains('\\');
    return "";
  });
  if (constant && state.spelling.dialect == Dialect::masm) {
    state.definitions[symbol.trim().str()] = StringRef(number).trim();
  } else if (constant) {
    state.constants.insert(symbol.trim().str());
    state.emit(Role::other, fmt::format(".set {}, {}", std::string_view(symbol), number));
  } else if (!directive && value.contains_insensitive(" ptr ")) {  // IDA writes x = qword ptr -8.
    state.definitions[symbol.trim().str()] = value.rsplit(' ').second;
  } else if (is_register(value.trim().ltrim('%'))) {
    state.definitions[symbol.trim().str()] = value.trim();
  } else {
    state.draft.aliases.emplace_back(symbol.trim().trim('"'), value.trim().trim('"'));
  }
  return true;
}

}  // namespace

bool read_gnu_directive(AssemblyState& state, StringRef statement) {
  StringRef arguments = statement;
  const std::string lower = take_word(arguments).lower();
  const StringRef name = lower;
  if (read_assignment(state, name, arguments, statement)) return true;
  if (!name.starts_with(".") || state.macros.contains(lower)) return false;
  if (has_word(data_directives, name)) {
    if (state.in_code())
      state.emit(Role::data, lower + " " + respell_numbers(arguments, state.spelling.dialect));
  } else if (read_description(state, name, arguments) || read_section(state, name, arguments) ||
             read_repetition(state, name, arguments, statement)) {
    return true;
  } else if (has_word(".zero .skip .space .fill .nops", name)) {
    state.emit(name == ".nops" ? Role::instruction : Role::data, statement.str());
  } else if (has_word(".p2align .balign .align", name)) {
    state.emit(Role::alignment, statement.str());
  } else if (name == ".intel_syntax" || name == ".att_syntax") {
    state.syntax_declared = true;
    state.spelling.dialect = name == ".att_syntax" ? Dialect::att : Dialect::intel;
    state.emit(Role::other, dialect_directive(state.spelling.dialect));
  } else if (has_word(passed_on, name) || name.starts_with(".if")) {
    state.emit(Role::other, statement.str());
  } else if (name == ".end") {
    state.ended = true;
  } else if (name.starts_with(".code") && name != ".code64") {
    state.fail("this is 16- or 32-bit x86, not x86-64");
  } else if (state.in_code() && !state.bytes_given && !name.starts_with(".cfi_") &&
             !name.starts_with(".seh_") && !name.starts_with(".cv_") && !has_word(ignored, name)) {
    state.fail("this directive is not supported; assemble the file and pass the object file");
  }
  return true;
}

}  // namespace cyclecast::input
