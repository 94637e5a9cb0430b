// Gives each piece an address in an object, such that no two instructions conflict.
#pragma once

#include <memory>
#include <unordered_map>

#include "program/recording/counts.h"
#include "program/recording/object_code.h"

namespace cyclecast::recording {

/// An executable or library, or a layer of code that no file describes. Such code comes from a JIT,
/// or from a file that has since been changed or deleted. If it was overwritten during the run, the
/// new code is in a new layer.
struct MappedObject {
  /// Reads the file. Throws Failure.
  explicit MappedObject(const std::string& file) : path(file), code(file) {}
  MappedObject(std::string name, std::size_t number) : path(std::move(name)), layer(number) {}

  std::string path;
  std::size_t layer = 0;  ///< It is 0 for a file, and counts from 1 otherwise.
  ObjectCode code;

  /// Returns the function's symbol, or a name like "gzip+0x3a40".
  std::string name_function_at(std::uint64_t address) const;
};

struct Address {
  MappedObject* object;
  std::uint64_t offset;

  bool operator==(const Address& other) const = default;
  std::strong_ordering operator<=>(const Address& other) const {
    if (object == other.object) return offset <=> other.offset;
    return std::tie(object->path, object->layer) <=>
           std::tie(other.object->path, other.object->layer);
  }
};

class CodeMap {
 public:
  /// Pieces should come in the order in which they first ran.
  Address place(const Piece& piece);

  /// Sorted by path.
  std::vector<MappedObject*> files() const;

 private:
  struct Layer : MappedObject {
    using MappedObject::MappedObject;
    std::unordered_map<std::uint64_t, std::uint8_t> bytes;
  };
  struct Source {
    std::unique_ptr<MappedObject> file;  ///< It is null if the file cannot be read.
    std::vector<std::unique_ptr<Layer>> layers;
    std::map<std::uint64_t, std::size_t> newest_layer;  ///< By page.
  };

  static Address place_in_layer(const Piece& piece, Source& source);

  std::map<std::string, Source> sources_;
};

}  // namespace cyclecast::recording
