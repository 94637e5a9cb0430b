#include "input/read.h"

#include <algorithm>

#include "input/bare_bytes.h"
#include "input/foreign.h"
#include "input/objects/formats.h"
#include "input/text/formats.h"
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

flow::CodeFile read_text(StringRef contents, const std::string& name,
                         std::string_view format_name) {
  const auto storage = std::make_shared<TextStorage>(plain_characters(to_utf8(contents, name)));
  const Text& text = storage->text = split_lines(storage->characters, name);
  if (text.lines.empty()) fail("{}: no instructions", name);
  const TextFormat* named = format_named(text_formats(), format_name);
  const TextFormat& format = named ? *named : recognise_text(text);
  flow::CodeFile file{.name = name, .storage = {storage}};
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
  flow::CodeFile file = read(source, input->contents());
  file.storage.push_back(input);
  return file;
}

flow::CodeFile read(const Source& source, std::string_view contents) {
  const std::string name = source.name();
  if (source.format == "raw") return {name, bare_program({contents.begin(), contents.end()}, name)};
  if (const ObjectFormat* format = source.format == "auto"
                                       ? recognise_object(contents)
                                       : format_named(object_formats(), source.format))
    return format->read(contents, name);
  refuse_binary(contents, name);
  return read_text(contents, name, source.format);
}

}  // namespace cyclecast::input
