#include "program/recording/code_map.h"

#include <filesystem>

namespace cyclecast::recording {
namespace {

constexpr const char* generated_code = "[generated]";

std::unique_ptr<MappedObject> open_object(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return nullptr;
  try {
    return std::make_unique<MappedObject>(path);
  } catch (const Failure&) {
    return nullptr;  // The log has the code, so only its names and lines are lost.
  }
}

}  // namespace

std::string MappedObject::name_function_at(std::uint64_t address) const {
  const auto [start, symbol] = code.function_at(address);
  if (!symbol.empty()) return std::string(symbol);
  return fmt::format("{}+{:#x}{}", std::filesystem::path(path).filename().string(), start,
                     layer > 1 ? fmt::format(".{}", layer) : "");
}

Address CodeMap::place(const Piece& piece) {
  const auto [entry, is_new] = sources_.try_emplace(piece.object);
  Source& source = entry->second;
  if (is_new) source.file = open_object(piece.object);
  if (source.file)
    if (const auto address = source.file->code.address_of(piece.offset, piece.code))
      return {source.file.get(), *address};
  return place_in_layer(piece, source);
}

Address CodeMap::place_in_layer(const Piece& piece, Source& source) {
  const auto conflicts_with = [&](const Layer& layer) {
    for (std::size_t i = 0; i < piece.code.size(); ++i)
      if (const auto found = layer.bytes.find(piece.offset + i);
          found != layer.bytes.end() && found->second != piece.code[i])
        return true;
    return false;
  };
  // Code near a piece that was overwritten is likely to be new too, and should stay together.
  constexpr std::uint64_t page_size = 4096;
  std::size_t& index = source.newest_layer[piece.offset / page_size];
  while (index < source.layers.size() && conflicts_with(*source.layers[index])) ++index;
  if (index == source.layers.size())
    source.layers.push_back(
        std::make_unique<Layer>(piece.object.empty() ? generated_code : piece.object, index + 1));
  Layer& layer = *source.layers[index];
  for (std::size_t i = 0; i < piece.code.size(); ++i) layer.bytes[piece.offset + i] = piece.code[i];
  return {&layer, piece.offset};
}

std::vector<MappedObject*> CodeMap::files() const {
  std::vector<MappedObject*> files;
  for (const auto& [path, source] : sources_)
    if (source.file) files.push_back(source.file.get());
  return files;
}

}  // namespace cyclecast::recording
