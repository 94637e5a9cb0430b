#include "support/stored_file.h"

namespace cyclecast {
namespace {

void append_lines(const Json& value, int depth, std::string& text) {
  const bool flat_array = value.is_array() && !value.empty() && value.front().is_number();
  if (depth == 2 || !value.is_structured() || value.empty() || flat_array) {
    text += json_text(value);
    return;
  }
  const char* separator = value.is_object() ? "{\n" : "[\n";
  for (const auto& member : value.items()) {
    text += std::exchange(separator, ",\n");
    text.append(depth + 1, ' ');
    if (value.is_object()) text += Json(member.key()).dump() + ": ";
    append_lines(member.value(), depth + 1, text);
  }
  text += '\n';
  text.append(depth, ' ');
  text += value.is_object() ? '}' : ']';
}

}  // namespace

Json json_number(float value) { return Json::parse(fmt::format("{}", value)); }

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string stored_text(StoredFormat format, const Json& body) {
  Json file = {{"format", format.name},
               {"version", format.version},
               {"written_by", "cyclecast " CYCLECAST_VERSION}};
  file.update(body);
  std::string text;
  append_lines(file, 0, text);
  return text + '\n';
}

Json parse_stored(StoredFormat format, std::string_view text, std::string_view path) {
  Json file;
  try {
    file = Json::parse(text);
  } catch (const Json::parse_error& error) {
    fail("{}: not a {} file, or a damaged one: {} at byte {}", path, format.name,
         error.byte > text.size() ? "it is cut off" : "invalid JSON", error.byte);
  } catch (const Json::exception& error) {
    fail("{}: damaged {} file: {}", path, format.name, error.what());
  }
  if (!file.is_object() || !file["format"].is_string() || !file["version"].is_number_unsigned())
    fail("{}: not a {} file: it states no format and version", path, format.name);
  if (const auto name = file["format"].get<std::string>(); name != format.name)
    fail("{}: this is a {} file, not a {} file", path, name, format.name);
  if (file["version"] > format.version)
    fail("{}: format version {} is newer than this cyclecast reads ({}); upgrade cyclecast", path,
         file["version"].dump(), format.version);
  return file;
}

}  // namespace cyclecast
