// What `cargo asm --rust` prints: assembly, in which a comment that gives a place in the source is
// followed by that line of Rust, indented alike. The Rust is missing if its file was not found.
//
//       // src/lib.rs : 4
//       x = x.wrapping_mul(x);
//   imul eax, eax
#include "program/input/text/assembly/assembly.h"
#include "program/input/text/formats.h"

namespace cyclecast::input {
namespace {

std::optional<SourceLine> rust_place(StringRef line) {
  line = line.trim();
  if (!line.consume_front("// ")) return std::nullopt;
  const auto [file, number] = line.contains(" : ") ? line.rsplit(" : ") : line.rsplit(':');
  SourceLine place{file.str()};
  if (!file.contains('.') || (!line.contains(" : ") && !file.ends_with(".rs")) ||
      number.getAsInteger(10, place.line))
    return std::nullopt;
  return place;
}

StringRef indentation_of(const Line& line) { return line.text.drop_back(line.text.ltrim().size()); }

/// Cargo's progress, and the title of the constants, are often pasted along.
bool is_cargo_message(StringRef line) {
  return has_word("Compiling Finished", take_word(line)) || line.ends_with("=======");
}

/// Rust that is indented as the instructions are can only be recognised by its syntax.
bool is_rust(const Line& line, const Line& place, std::optional<StringRef> code_indentation) {
  if (rust_place(line.text) || indentation_of(line) != indentation_of(place)) return false;
  if (code_indentation && code_indentation != indentation_of(place)) return true;
  const StringRef text = line.text.trim();
  return !looks_like_instruction(text) && !text.starts_with(".cfi_") &&
         !(text.starts_with(".L") && text.ends_with(":"));
}

Program read_cargo_asm(const Text& text) {
  const Line* first = text.lines.data();
  const auto follows_place = [&](const Line& line) {
    return &line != first && rust_place((&line - 1)->text);
  };
  std::optional<StringRef> code_indentation;
  for (const Line& line : text.lines)
    if (!code_indentation && !follows_place(line) && looks_like_instruction(line.text))
      code_indentation = indentation_of(line);
  const auto is_assembly = [&](const Line& line) {
    return !is_cargo_message(line.text) &&
           !(follows_place(line) && is_rust(line, *(&line - 1), code_indentation));
  };
  Text assembly{text.name};
  std::ranges::copy_if(text.lines, std::back_inserter(assembly.lines), is_assembly);

  return read_assembly(text, dialect_of(assembly), [&](AssemblyState& state, const Line& line) {
    if (!is_assembly(line)) return true;
    const std::optional<SourceLine> place = rust_place(line.text);
    if (place) state.draft.sources.push_back(*place);
    return place.has_value();
  });
}

bool looks_like_cargo_asm(const Text& text) {
  return std::ranges::any_of(text.first_lines(200), [](const Line& line) {
    return (line.text.contains(".rs") && rust_place(line.text)) ||
           (line.text.ltrim().starts_with("Finished ") && line.text.contains("target(s)"));
  });
}

}  // namespace

extern const TextFormat cargo_asm_format{"cargo-asm", looks_like_cargo_asm, read_cargo_asm, true};

}  // namespace cyclecast::input
