// A session of Julia's, in which only what follows a call of code_native is assembly:
//
//   julia> @code_native total(v)
//   ; │ @ REPL[1]:4 within `total'
//     vaddsd  (%rcx,%rdx,8), %xmm0, %xmm0
#include "program/input/text/assembly/assembly.h"
#include "program/input/text/formats.h"

namespace cyclecast::input {
namespace {

bool is_julia_prompt(const Line& line) { return line.text.ltrim().starts_with("julia>"); }

/// Each further bar stands for a function that was inlined, whose lines are not the user's.
void read_julia_place(AssemblyState& state, StringRef text) {
  if (!text.consume_front("; │ @ ") && !text.consume_front("; ┌ @ ")) return;
  const auto [file, number] = text.split(" within").first.rsplit(':');
  if (unsigned line = 0; !number.getAsInteger(10, line))
    state.draft.sources.push_back({file.str(), line});
}

Program read_julia(const Text& text) {
  Text assembly{text.name};
  const auto first_prompt = std::ranges::find_if(text.lines, is_julia_prompt);
  // A paste may start below its call, and end with the next prompt.
  bool is_native = std::none_of(first_prompt, text.lines.end(),
                                [](const Line& line) { return line.text.contains("code_native"); });
  for (const Line& line : text.lines) {
    if (is_julia_prompt(line)) is_native = line.text.contains("code_native");
    if (is_native && !line.text.starts_with("Filename: ") && !line.text.starts_with("Source line"))
      assembly.lines.push_back(line);
  }
  return read_assembly(text, dialect_of(assembly), [&](AssemblyState& state, const Line& line) {
    if (!std::ranges::binary_search(assembly.lines, line.number, {}, &Line::number)) return true;
    read_julia_place(state, line.text.ltrim());
    if (!is_julia_prompt(line)) return false;
    // Every answer has the same labels, so each must be a function, which the call names.
    StringRef call = line.text.split("code_native").second.ltrim();
    for (StringRef rest = call; take_word(rest).contains("=") && !rest.empty();) call = rest;
    state.enter_section(".text", true);
    state.draft.sources.emplace_back();
    state.declared[call.str()] = SymbolKind::function;
    state.add_label(call);
    return true;
  });
}

bool looks_like_julia(const Text& text) {
  return std::ranges::any_of(text.first_lines(2000), [](const Line& line) {
    return is_julia_prompt(line) || line.text.starts_with("; ┌ @ ");
  });
}

}  // namespace

extern const TextFormat julia_format{"julia", looks_like_julia, read_julia, true};

}  // namespace cyclecast::input
