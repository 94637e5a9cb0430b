#include "program/input/read.h"

#include <algorithm>

#include "program/input/bare_bytes.h"
#include "program/input/foreign.h"
#include "program/input/objects/formats.h"
#include "program/input/text/assembly/real_assembler.h"
#include "program/input/text/formats.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

/// Returns the format that the user named, or null.
template <class Format>
const Format* format_named(std::span<const Format* const> formats, std::string_view name) {
  const auto found = std::ranges::find(formats, name, &Format::name);
  return found == formats.end() ? nullptr : *found;
}

/// A program that was read from text points into that text, for its messages.
struct TextStorage {
  std::string characters;
  Text text;
};

/// `source` is null if no other program may be run.
flow::CodeFile read_text(StringRef contents, const std::string& name, std::string_view format_name,
                         const Source* source = nullptr) {
  const auto storage = std::make_shared<TextStorage>(plain_characters(to_utf8(contents, name)));
  const Text& text = storage->text = split_lines(storage->characters, name);
  if (text.lines.empty()) fail("{}: no instructions", name);
  const TextFormat* named = format_named(text_formats(), format_name);
  const TextFormat& format = named ? *named : recognise_text(text);
  flow::CodeFile file{.name = name, .storage = {storage}};
  const bool is_source = source && has_word("asm att intel nasm", format.name);
  if (const auto assembler =
          is_source ? real_assembler_for(text, !source->assembler_flags.empty()) : std::nullopt) {
    // C and Go's assembly have #include lines too, but no other language has NASM's directives.
    if (!named && assembler == RealAssembler::c_compiler) refuse_foreign_text(text, true);
    file.append(run_real_assembler(*assembler, text, source->path, source->assembler_flags));
    return file;
  }
  try {
    file.program = format.read(text);
  } catch (const Failure&) {
    if (!named) refuse_foreign_text(text, !format.shows_source);
    throw;
  }
  if (std::ranges::all_of(file.program, [](const Section& one) { return one.bytes.empty(); }))
    refuse_foreign_text(text, true);
  return file;
}

flow::CodeFile read_contents(const Source& source, std::string_view contents, bool may_run) {
  const std::string name = source.name();
  if (source.format == "raw") return {name, bare_program({contents.begin(), contents.end()}, name)};
  if (const ObjectFormat* format = source.format == "auto"
                                       ? recognise_object(contents)
                                       : format_named(object_formats(), source.format))
    return format->read(contents, name);
  refuse_binary(contents, name);
  return read_text(contents, name, source.format, may_run ? &source : nullptr);
}

}  // namespace

std::string Source::name() const { return hex ? "--hex" : name_of_file(path); }

std::vector<std::string> format_names() {
  std::vector<std::string> names = {"auto", "raw"};
  for (const TextFormat* format : text_formats()) names.emplace_back(format->name);
  for (const ObjectFormat* format : object_formats()) names.emplace_back(format->name);
  return names;
}

flow::CodeFile read(const Source& source) {
  if (source.hex) return read_text(*source.hex, source.name(), "hex");
  if (source.path.empty())
    throw UsageFailure("no input: give a FILE, - for standard input, or --hex");
  const auto input = std::make_shared<const InputFile>(source.path);
  flow::CodeFile file = read_contents(source, input->contents(), /*may_run=*/true);
  file.storage.push_back(input);
  return file;
}

flow::CodeFile read(const Source& source, std::string_view contents) {
  return read_contents(source, contents, /*may_run=*/false);
}

}  // namespace cyclecast::input
